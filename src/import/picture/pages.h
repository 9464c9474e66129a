/* The pages of a PDF are pictures, with paths such as "menu.pdf/page 2". */
#pragma once

#include "files/result.h"

/* How many there are, or 0 if the file will not do. */
int pages_count(struct result *result, const char *path, struct error *err);

/* The caller frees these. The second gives the path of the file, and *page is 0 if path names no
 * page. */
char *pages_path(const char *path, int page);
char *pages_split(const char *path, int *page);
