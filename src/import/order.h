/* The order in which a folder's files play. */
#pragma once

#include <glib.h>

#define ORDER_NAME "kmspin-order.txt"
#define ORDER_MAX_BYTES (1 << 20)

/* First those that list, the text of that file, names on its lines. Then the others, with "2.jpg"
 * before "10.jpg" and "a" before "B". list may be NULL. */
void order_sort(GPtrArray *names, const char *list);
