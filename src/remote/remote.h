/* What all requests share. */
#pragma once

#include <glib.h>

#include "settings/setup.h"

struct remote {
    struct setup setup;
    const char *setup_path, *state;
    const char *content;    /* or, with deliveries, the card's folder */
    const char *settings;   /* the main ones; NULL if they are at the top of the content */
    const char *deliveries; /* NULL if the content is changed in place */

    GMutex change_lock;
    struct access *access;
    struct thumbnails *thumbnails;
    GMutex survey_lock;
    struct survey *last_survey;
};
