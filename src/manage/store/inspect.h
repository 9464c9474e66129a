/* Asking the helper about the owner's files. Nothing here decodes them. */
#pragma once

#include <glib.h>

#include "flat/asset.h"

typedef struct asset asset_handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(asset_handle, asset_destroy)

/* The catalog of a content folder, with the main settings at its top or elsewhere. */
struct asset *inspect_folder(const char *folder, const char *settings, struct error *err);

/* Imports a picture as a square thumbnail, or imports a model. path must lie in the folder. */
struct asset *inspect_file(const char *path, const char *folder, struct error *err);

/* Kills the running helpers, and makes every later call fail. */
void inspect_stop(void);
