/* Sidecars that are recognised by name. A sidecar belongs to a file beside it that plays. A model's
 * textures are found only by reading the model; see catalog/catalog_sidecars.h. */
#pragma once

#include <glib.h>

#include "base/util.h"

enum sidecar_kind {
    SIDECAR_NONE,
    SIDECAR_PART,           /* a Live Photo's video, or a photo's metadata. Nobody misses it */
    SIDECAR_ORIGINAL,       /* a raw file, a slide deck or an unedited photo, whose export plays */
    SIDECAR_MAYBE_ORIGINAL, /* its name suggests an original, but it plays too */
};

/* Indexes one folder. paths has the names or paths of all its files, and is borrowed. */
struct sidecars *sidecars_index(const GPtrArray *paths);
void sidecars_free(struct sidecars *sidecars);
typedef struct sidecars sidecars_handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sidecars_handle, sidecars_free)

/* *owner is set to the file that plays, as it was given in paths. */
enum sidecar_kind sidecars_classify(const struct sidecars *sidecars, const char *path,
                                    const char **owner);
