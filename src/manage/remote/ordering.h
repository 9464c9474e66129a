/* Keeps a folder's order file. Deleted files keep their places in it, so that they come back where
 * they were. inner is the folder's path in the content. */
#pragma once

#include "remote/change.h"

/* The names of the folder's files, folders and deleted files, in their order. Text files have no
 * place in it. */
GPtrArray *ordering_read(struct change *change, const char *inner);
bool ordering_write(struct change *change, const char *inner, const GPtrArray *names);

/* After a file has been added or deleted, this updates its line in the folder's order file. A
 * failure is ignored. */
void ordering_update_mark(struct change *change, const char *path);
