/* What a file's name says, as people really type and save it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Windows hides extensions, and Notepad adds one more. */
bool name_is(const char *path, const char *name);
bool name_has_stem(const char *path, const char *stem);

bool name_is_picture(const char *path);

/* Of the files that come along with pictures and models, and that nobody expects to see. */
bool name_is_companion(const char *path);

/* Hidden files, and what systems and unfinished downloads leave behind. */
bool name_is_litter(const char *name);

/* The same whatever the letter case, and however an accent is encoded. The caller frees it. */
char *name_folded(const char *path);

/* Returns whether there was one. */
bool name_drop_extension(char *name);
