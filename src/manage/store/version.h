/* One version of the owner's content: a numbered folder in the store, and the record in it. */
#pragma once

#include "store/store.h"
#include "store/transaction.h"

/* The names in a version's folder. */
#define VERSION_CONTENT "content"
#define VERSION_EDITED "edited"      /* has changes from the page; only the owner removes it */
#define VERSION_PENDING "pending"    /* the version is kept only if it has become current */
#define VERSION_SOURCES "sources"    /* see store/sources.h */
#define VERSION_SETTINGS "main.conf" /* on an installed system whose main settings lie apart */
#define VERSION_RECORD "record"

/* Where a version came from. */
#define FROM_CARD "card"
#define FROM_STICK "stick"
#define FROM_CARD_SETTINGS "card_settings" /* it has the pictures of the version before */
#define FROM_STICK_SETTINGS "stick_settings"
#define FROM_LINK "link"
#define FROM_PAGE "page"
#define FROM_BACKUP "backup"
#define FROM_HISTORY "history"
#define FROM_FOLDER "folder" /* what an installed system had before its first restore */

#define VERSION_FORMAT 2
#define VERSION_NAMES_MAX 3

struct version {
    int number, format;
    char from[16];
    char source[32];   /* the source of its pictures, named as in store/sources.h; or empty */
    int previous;      /* the version that Bring back restores, or 0 */
    int restored_from; /* or 0 */
    int64_t time_s;    /* when it came; 0 if the board did not know the date */
    bool is_edited;

    /* A record has these as they were when the version was made, or when it was last current. */
    int64_t files, bytes;
    int missing; /* files that left the SD card before they could be copied */
    /* The names of its first pictures or models, by which the owner can recognise it. */
    char names[VERSION_NAMES_MAX][256];
};

/* name may be NULL, for the folder. The caller frees the path. */
char *version_path(const struct store *store, int number, const char *name);
bool version_has(const struct store *store, int number, const char *name);

/* The names in a folder that are numbers, from the lowest, as an array of int. */
GArray *version_numbers_in(const char *folder);

/* err->code is ENOENT if there is no such version. */
bool version_read(const struct store *store, int number, struct version *version,
                  struct error *err);
/* Writes the record into the version's folder, which may still be a draft. */
bool version_write(struct transaction *transaction, const char *folder,
                   const struct version *version, struct error *err);

/* Sets files, bytes and names. */
void version_count(struct version *version, const char *content);

/* The value for time_s: the wall time, or 0 if the clock has clearly not been set. */
int64_t version_time_now(void);
