/* The SD card's files in the history.
 *
 * A card may hold gigabytes, so a version that comes from the card starts with symbolic links to
 * its files. Copies replace the links later, if there is space. The sources file (store/sources.h)
 * has a list of the card's files, from which a boot can tell which have changed without reading
 * them all. */
#pragma once

#include "store/history.h"
#include "store/source.h"

struct card_changes {
    bool has_any;          /* a file has come, gone or changed */
    GHashTable *unchanged; /* the set of the other files' paths, borrowed from the card */
};

/* Compares the card with the list, and fills in each unchanged file's sample and digest from the
 * list. With is_quick it reads no file, and finds only changes of name or size. */
bool card_files_compare(GKeyFile *sources, struct source *card, bool is_quick,
                        struct card_changes *changes, struct error *err);

/* Replaces the list with the card's present files. */
void card_files_note(GKeyFile *sources, const struct source *card);

/* Looks up one file in the list. known->path is borrowed from path. */
bool card_files_recall(GKeyFile *sources, const char *path, struct source_file *known);
/* Adds one file to the list, or updates it. */
void card_files_note_one(GKeyFile *sources, const struct source_file *file);

/* Creates the folder content, and fills it with links to the card's files. The settings files at
 * the card's top are included only if with_settings is true. */
bool card_files_link(const struct store *store, struct source *card, const char *content,
                     bool with_settings, struct error *err);

/* Lets kmspin follow links to the card from the content of a version. */
bool card_files_allow_links(const struct store *store, const char *content, struct error *err);

/* Calls visit() for each link to the card, until visit() returns false. number is the version's, or
 * 0 for the trash. on_card is the file's path from the card's folder. */
typedef bool card_link_fn(void *context, int number, const char *path, const char *on_card);
bool card_files_visit_links(struct history *history, card_link_fn *visit, void *context);

/* Removes every link to a file that is not in unchanged, so that no version shows a picture that
 * was never part of it. */
bool card_files_drop_links(struct history *history, GHashTable *unchanged, struct error *err);
