/* Esc and Space from the terminal that kmspin was started on. This needs no access to devices. */
#pragma once

#include <stdbool.h>

#include "base/gesture.h"

/* NULL unless standard input is a terminal and we are its foreground job. */
struct terminal *terminal_create(gesture_fn *emit, void *context);
void terminal_destroy(struct terminal *terminal);

/* Whether its keys come from the board's own keyboard, and not over a serial line or ssh. */
bool terminal_is_console(const struct terminal *terminal);

int terminal_fd(const struct terminal *terminal); /* -1 for NULL, or once it has hung up */
void terminal_read(struct terminal *terminal);
