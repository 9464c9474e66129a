/* The page's own files, which are built in from page/. */
#pragma once

#include "remote/request.h"

struct page_file {
    const char *name, *text;
};

extern const struct page_file page_files[]; /* it ends with a NULL name */

request_handler page_get;
