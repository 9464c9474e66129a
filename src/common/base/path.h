/* Paths as text: their parts and their extensions. Only path_on_disk() looks at the disk. */
#pragma once

#include <limits.h>

#include "base/util.h"

/* The part after the last slash. */
const char *path_name(const char *path);
/* The part before the last slash, or "." if there is no slash. */
void path_folder(const char *path, char out[PATH_MAX]);

/* Models are known by their extension, as several of the formats have no signature. */
bool path_is_model(const char *path);
bool path_is_font(const char *path);
bool path_is_shader(const char *path);
bool path_is_zip(const char *path);
bool path_is_pdf(const char *path);

/* A path may continue inside a zip or a PDF, as in "a.zip/b.png". Writes the part of the path that
 * names a file on the disk, and returns whether the path continues inside that file. */
bool path_on_disk(const char *path, char out[PATH_MAX]);

/* Whether path is the folder or lies below it, judged by the text alone. */
bool path_is_within(const char *path, const char *folder);

/* extensions is a list such as ".jpg .jpeg". Letter case does not count. */
bool path_has_extension(const char *path, const char *extensions);
