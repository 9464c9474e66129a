/* Lets a command that makes checks finish its report after Ctrl+C, SIGTERM or a lost terminal. */
#pragma once

#include <stdbool.h>

#define INTERRUPTED "it was interrupted"

/* In case the GPU hangs, a signal that comes over a second after the first ends the process. */
void interruption_catch(void);
bool interruption_has_come(void);
