/* Changing keys in the text of a settings file, and nothing else of it. A key is "section.name". */
#pragma once

#include <glib.h>

#include "base/util.h"

/* With an empty value, the key goes. The caller frees the new text. */
char *ini_editor_set(const char *text, const char *key, const char *value);

/* From each key that is set to its value, with no quotes and no comment. */
GHashTable *ini_editor_values(const char *text);
