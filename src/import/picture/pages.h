/* The pages of a PDF are pictures, with paths such as "menu.pdf/page 2". */
#pragma once

#include "files/result.h"

/* Returns the number of pages, or 0 if the file cannot be used. */
int pages_count(struct result *result, const char *path, struct error *err);

/* Whether path is a PDF or one of its pages. */
bool pages_is_page(const char *path);

/* Returns the path of one page. The caller frees it. */
char *pages_path(const char *path, int page);
/* Returns the path of the file, which the caller frees. Sets *page to the page's number, or to 0 if
 * path names no page. */
char *pages_split(const char *path, int *page);
