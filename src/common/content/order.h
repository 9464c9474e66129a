/* The order in which a folder's files play. Each list here is the text of its kmspin-order.txt. */
#pragma once

#include <glib.h>

#include "content/names.h"

#define ORDER_MAX_BYTES (1 << 20)

/* In front of a name, this keeps the place of a file that may come back, and says that its absence
 * is no mistake. No name on a FAT drive has this character. */
#define ORDER_ABSENT_MARK "?"

/* Given all the names in a folder, returns the name of its order list, or NULL. */
const char *order_choose_file(const GPtrArray *names);

/* Sorts the names that are in the list first, in the list's order. The others follow, with "2.jpg"
 * before "10.jpg" and "a" before "B". list may be NULL. */
void order_sort(GPtrArray *names, const char *list);

/* Calls tell() for each line that has no mark and matches none of the names. */
typedef void order_line_fn(void *context, int line, const char *text);
void order_find_unmatched(const GPtrArray *names, const char *list, order_line_fn *tell,
                          void *context);

/* Returns a copy of the list, which the caller frees. In each line that names the file changed,
 * ORDER_ABSENT_MARK is added if the line matches none of the names, and removed otherwise. If
 * changed is NULL, every line is updated. */
char *order_update_marks(const GPtrArray *names, const char *list, const char *changed);

/* Adds a copy of each name that the list marks as absent, unless it is among the names. */
void order_add_absent(GPtrArray *names, const char *list);
