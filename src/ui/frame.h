/* What surrounds every view: the header, the title, the status line and the hints. */
#pragma once

#include "ui/view.h"

/* Lays out the whole screen; canvas_show sends it. */
void frame_draw(App *app);
/* The topmost view that is not a dialog. */
View *frame_screen(const App *app);
/* Whether the window is large enough to be used. */
bool frame_fits(void);
