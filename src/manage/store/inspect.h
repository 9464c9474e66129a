/* Asking the helper and the player's program about the owner's files. Nothing here decodes them. */
#pragma once

#include <glib.h>

#include "flat/asset.h"

#define THUMBNAIL_PX 384

typedef struct asset asset_handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(asset_handle, asset_destroy)

/* The catalog of a content folder, with the main settings at its top or elsewhere. */
struct asset *inspect_folder(const char *folder, const char *settings, struct error *err);

/* Imports a picture as a square of at least THUMBNAIL_PX, imports a model, or sets two letters in a
 * font. path must lie in the folder. */
struct asset *inspect_file(const char *path, const char *folder, struct error *err);

struct screen_view {
    const char *settings; /* the main settings, which need not exist; or NULL */
    int width_px, height_px;
};

/* A PNG of how a screen shows the folder while the picture or model at path is in front. With an
 * empty path, it is the first frame. This uses no graphics device. */
GBytes *inspect_screen(const char *path, const char *folder, const struct screen_view *view,
                       struct error *err);

/* Keeps the set-up file from the programs that are started here. card is the content folder, beside
 * which an image has that file too. */
void inspect_hide_secrets(const char *setup, const char *card);

/* Kills the running helpers, and makes every later call fail. */
void inspect_stop(void);
