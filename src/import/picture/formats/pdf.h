/* PDF, through Poppler. A page is drawn on white, at the size at which it is needed. */
#pragma once

#include "base/error.h"

/* Returns 0 if the file cannot be read or has too many pages. */
int pdf_count_pages(const uint8_t *bytes, size_t size, struct error *err);
