/* PDF, through Poppler. A page is drawn on white, at the size that it is needed. */
#pragma once

#include "base/error.h"

bool pdf_recognises(const uint8_t *head, size_t size);

/* 0 if the file will not do, or has more than the limit. */
int pdf_count_pages(const uint8_t *bytes, size_t size, struct error *err);
