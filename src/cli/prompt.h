/* Questions to the operator, and their Ctrl-C. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Whether there is a terminal to ask on. */
bool prompt_is_possible(void);

/* The answer less the spaces around it, or NULL on Ctrl-C or at the end of input. The caller frees it. */
char *prompt_line(const char *question);
/* The same with no echo, and with its spaces. */
char *prompt_secret(const char *question);

/* From now on Ctrl-C and SIGTERM end a prompt and wake the main loop, in place of ending the program. */
void interrupt_catch(void);
bool interrupt_came(void);
