/* The owner's text files, as records of a catalog. */
#pragma once

#include "flat/catalog.h"
#include "import/result.h"

void catalog_record(struct result *result, enum catalog_tag tag, const char *text);

/* NULL, with a note, if it cannot be used. The caller frees it. */
char *catalog_read_settings(struct result *result, const char *path);

/* Mistakes are looked for here, so that kmspin need only read the settings of what it shows. */
void catalog_add_settings(struct result *result, const char *path, const char *text);

void catalog_add_caption(struct result *result, enum catalog_tag tag, const char *path);
