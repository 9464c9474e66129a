/* Changes keys in the text of a settings file, and keeps the other lines and the comments. The text
 * is parsed by settings/ini_file.h, as it is in kmspin. A key is "section.name". */
#pragma once

#include <glib.h>

#include "base/util.h"

/* An empty value removes the key. Returns the new text, which the caller frees, or NULL if the
 * value cannot be written so that it reads back the same. */
char *ini_editor_set(const char *text, const char *key, const char *value);

/* Maps each key that is set to its value, without quotes or comment. */
GHashTable *ini_editor_values(const char *text);

/* Sets every key in values, and skips any that cannot be written. The caller frees the new text. */
char *ini_editor_set_all(const char *text, GHashTable *values);
