/* What there is to show: the settings and the content folder, resolved into a row of acts. */
#pragma once

#include "app/options.h"
#include "config/config.h"
#include "flat/catalog.h"
#include "show/playlist.h"

/* One item of the playlist. */
struct act {
    struct config config; /* its own, in which a face that is PICTURE_UNSET takes turns */
    const char *root;     /* the content folder, or NULL */
    int picture_count;    /* that take turns */
    uint64_t identity;    /* the same for the same item after a change of content */
};

/* What CONTENT, or failing that the settings, names. */
struct source {
    char path[PATH_MAX]; /* empty if object.texture and the built-in picture decide */
    bool is_folder, is_model;
};

struct source programme_find_source(const struct options *options, const struct config *config);

/* The board's content folders, best first, ending in NULL. */
extern const char *const programme_default_folders[];

/* config has had the main file applied, but not the command line. It is copied. The catalog is
 * borrowed, and NULL unless the source is a folder. Mistakes in the folders' own settings are added
 * to the list. */
struct programme *programme_create(const struct options *options, const struct config *config,
                                   const struct source *source, const struct catalog *catalog,
                                   struct problems *mistakes);
void programme_destroy(struct programme *programme);

/* Takes a picture or model out, and an act that is left with nothing. Returns whether it was in. */
bool programme_leave_out(struct programme *programme, const char *path);

struct playlist programme_playlist(const struct programme *programme);
void programme_act(const struct programme *programme, int item, struct act *act);
int programme_find(const struct programme *programme, uint64_t identity); /* or -1 */

/* The pictures that take turns. */
int programme_picture_count(const struct programme *programme, int item);
const char *programme_picture(const struct programme *programme, int item, int index);
