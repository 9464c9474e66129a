/* Paths as text: their parts and their extensions. Only path_on_disk() looks at the disk. */
#pragma once

#include <limits.h>

#include "base/util.h"

/* The part after the last slash. */
const char *path_name(const char *path);
/* The part before it, or "." if there is none. */
void path_folder(const char *path, char out[PATH_MAX]);

/* Models are known by their extension, as several of the formats have no signature. */
bool path_is_model(const char *path);
bool path_is_font(const char *path);
bool path_is_zip(const char *path);
bool path_is_pdf(const char *path);

/* A path may lead on into a zip or a PDF. Gives the part of it that is on the disk, and returns
 * whether there is more. */
bool path_on_disk(const char *path, char out[PATH_MAX]);

/* By their text alone: whether path is the folder or starts with it. */
bool path_is_within(const char *path, const char *folder);

/* extensions ends with NULL. Letter case does not count. */
bool path_has_extension(const char *path, const char *const *extensions);
