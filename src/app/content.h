/* From the settings and the files that they name to a programme, and again when those change. */
#pragma once

#include "app/programme.h"
#include "assets/library.h"
#include "assets/watch.h"

struct content {
    /* NULL while a folder is being listed. */
    struct programme *programme;
    struct source source;
    struct problems mistakes; /* in the folders' own settings */
    struct problems problems; /* with files */

    const struct options *options;
    struct library *library;
    struct config config;
    struct entry *listing;
};

void content_init(struct content *content, const struct options *options, struct library *library);
void content_clear(struct content *content);

/* Drops the programme and starts on a new one. config is the main file's, without --set. */
void content_load(struct content *content, const struct config *config, bool retry_failed);

/* Returns whether the new programme has just become ready. */
bool content_finish(struct content *content);

/* The catalog of a folder that has been listed, or NULL. */
const struct catalog *content_catalog(const struct content *content);

/* Adds every path whose change would change the programme. */
void content_watch(const struct content *content, struct watch *watch);
