/* Matches text files to the pictures and models that they are captions of.
 *
 * The caption of "espresso.jpg" is "espresso.jpg.txt" or, failing that, "espresso.txt". If the
 * shorter name fits two pictures, it is the caption of neither, as one picture might then show the
 * other's price. */
#pragma once

#include <glib.h>

#include "base/util.h"

/* Indexes one folder. paths has the names or paths of all its files, and is borrowed. */
struct captions *captions_index(const GPtrArray *paths);
void captions_free(struct captions *captions);
typedef struct captions captions_handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(captions_handle, captions_free)

/* The text file that is this file's caption, as it was given in paths; or NULL. */
const char *captions_of(const struct captions *captions, const char *path);

/* The files whose names fit a text file, or NULL if there are none. */
const GPtrArray *captions_claimants(const struct captions *captions, const char *text);
bool captions_is_ambiguous(const struct captions *captions, const char *text);

/* The text file that a new file of this name would lay claim to, or NULL. */
const char *captions_claimed_by(const struct captions *captions, const char *path);

/* The name of a text file that is, or would be, the caption of this file alone. The caller frees
 * it. */
char *captions_place_for(const struct captions *captions, const char *path);
/* The caption's name in its long form, as in "espresso.jpg.txt", which no other file can claim. The
 * caller frees it. */
char *captions_full_name(const char *path);

/* The paths at which to look for a caption, in order. This is for a file that is shown alone, whose
 * folder may be too large to list. The caller frees them with g_strfreev(). */
char **captions_spellings(const char *path);
