/* What all requests share. */
#pragma once

#include <glib.h>

#include "settings/setup.h"
#include "store/store.h"

struct remote {
    struct setup setup;
    const char *state;
    struct store store;

    struct access *access;
    struct thumbnails *thumbnails;
    struct copier *copier;
    struct follower *source, *updates; /* each is NULL unless the set-up names its link */
    GMutex listing_lock;
    struct listing *last_listing;
};
