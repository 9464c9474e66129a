/* Checking settings before they are taken, and merging those of a card or a stick into the present
 * ones, key by key. */
#pragma once

#include "base/problems.h"
#include "store/history.h"
#include "store/source.h"

/* Finds the mistakes in main settings, or in a folder's. name is the path that the problems show.
 */
void settings_find_mistakes(const char *text, bool is_main, const char *name,
                            struct problems *problems);

/* Fails if the text has a mistake that none of the earlier texts has, on any line. So a mistake
 * that is already on the board does not block later changes. earlier ends in NULL. Unless name is
 * NULL, err starts with name and the line's number. */
bool settings_check(const char *text, bool is_main, const char *name, const char *const *earlier,
                    struct error *err);

/* The text of the present main settings, which the caller frees. It is empty if the file is missing
 * or cannot be read. */
char *settings_read_present(const struct store *store);

struct merge {
    const struct incoming_settings *incoming;
    const char *present;
    const char *last; /* what the same source brought last time, or NULL */
    /* The settings that the previous stick brought, or NULL. This stick's value replaces a value
     * that came from the previous stick, even if this stick has not changed. */
    const char *other_stick;
};

/* Only the keys that have changed at the source replace the present ones. The text keeps the
 * source's comments. Returns NULL if the settings cannot be read, or bring a new mistake. */
char *settings_merge(const struct merge *merge, struct error *err);

/* After settings_merge() has failed: whether those settings may say when the source's pictures
 * stop playing, so that the pictures must not be taken without them. */
bool settings_may_date_media(const struct incoming_settings *incoming);

enum named_file {
    NAMED_FILE_NONE, /* the value is not a path, or is an absolute path */
    NAMED_FILE_FOUND,
    NAMED_FILE_MISSING,
};

/* Whether a key of the main settings names a file in the folder content. */
enum named_file settings_find_file(const char *key, const char *value, const char *content);

/* Makes text the only settings file at the top of a draft's content. */
bool settings_put(const char *content, const char *text, struct error *err);
