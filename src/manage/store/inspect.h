/* Asking the helper about the owner's files. Nothing here decodes them. */
#pragma once

#include <glib.h>

#include "helper/asset.h"

typedef struct asset asset_handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(asset_handle, asset_destroy)

/* The catalog of a content folder, with the main settings at its top or elsewhere. */
struct asset *inspect_folder(const char *folder, const char *settings, struct error *err);

/* A small square picture of a picture, or else a model. path lies in the folder. */
struct asset *inspect_file(const char *path, const char *folder, struct error *err);

/* Kills the helpers, and fails all that follows. */
void inspect_stop(void);
