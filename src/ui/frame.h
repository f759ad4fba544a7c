/* What surrounds every view: the header, the title, the status line and the hints. */
#pragma once

#include "ui/view.h"

/* The age of the data moves in steps of this many seconds, so that an idle screen stays quiet. */
enum { FRAME_AGE_STEP = 10 };

/* Lays out the whole screen; canvas_show sends it. */
void frame_draw(App *app);
/* The topmost view that is not a dialog. */
View *frame_screen(const App *app);
/* Whether the window is large enough to be used. */
bool frame_fits(void);
