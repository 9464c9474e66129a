/* Changing keys in the text of a settings file, and nothing else of it. The text is read by the
 * same parser that kmspin uses. A key is "section.name". */
#pragma once

#include <glib.h>

#include "base/util.h"

/* With an empty value, the key goes. Returns the new text, which the caller frees, or NULL if the
 * value cannot be written so that it reads back the same. */
char *ini_editor_set(const char *text, const char *key, const char *value);

/* From each key that is set to its value, with no quotes and no comment. */
GHashTable *ini_editor_values(const char *text);

/* Sets each of these keys that can be set. The caller frees the new text. */
char *ini_editor_set_all(const char *text, GHashTable *values);
