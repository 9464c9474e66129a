/* Starts the programs that read the owner's files without our own powers. They cannot open a
 * socket, write a file, read a secret, or look into this process. So a decoder that a file has
 * taken over gains neither the network nor the password. */
#pragma once

#include "base/util.h"

/* Names a file or a folder that those programs may not read. Call it before any thread starts. */
void confine_hide(const char *path);

/* Calls start() on a thread of its own, whose children inherit its limits, and waits for it. The
 * limits on files need a kernel with Landlock. */
void confine_run(void (*start)(void *context), void *context);
