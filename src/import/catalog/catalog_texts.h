/* The records of a catalog, and the owner's text files that go into them. */
#pragma once

#include "files/result.h"
#include "flat/catalog.h"

void catalog_record(struct result *result, enum catalog_tag tag, const char *text);

/* Tells the owner why a file does not play, without counting it as a problem. */
void catalog_leave_out(struct result *result, const char *path, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* The start of a text file, up to one byte past SETTINGS_MAX_BYTES, with a NUL after it. The caller
 * frees it. */
GString *catalog_read_text(struct result *result, const char *path, struct error *err);

/* Whether text is the whole file, and is neither UTF-16 nor rich text. If not, err says why. */
bool catalog_check_text(GString *text, struct error *err);

void catalog_add_caption(struct result *result, enum catalog_tag tag, const char *path);
