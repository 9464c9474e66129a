/* The card's files in the history.
 *
 * A card may hold gigabytes, so a version that comes from it starts with symbolic links to its
 * files. Copies take the links' places later, if there is room. The sources hold a list of the
 * card's files, by which a boot tells which have changed without reading them all. */
#pragma once

#include "store/history.h"
#include "store/source.h"

struct card_changes {
    bool has_any;          /* a file has come, gone or changed */
    GHashTable *unchanged; /* the set of the other files' paths, borrowed from the card */
};

/* Compares the card with the list, and gives each unchanged file what is known of it. With is_quick
 * it reads no file, and finds only changes of name or size. */
bool card_files_compare(GKeyFile *sources, struct source *card, bool is_quick,
                        struct card_changes *changes, struct error *err);

/* Makes the list that of the card as it is. */
void card_files_note(GKeyFile *sources, const struct source *card);

/* One file of the list. known->path is borrowed from path. */
bool card_files_recall(GKeyFile *sources, const char *path, struct source_file *known);
void card_files_note_one(GKeyFile *sources, const struct source_file *file);

/* Fills the new folder content. The settings at the card's top are taken only with_settings. */
bool card_files_link(const struct store *store, struct source *card, const char *content,
                     bool with_settings, struct error *err);

/* Lets kmspin follow links to the card from the content of a version. */
bool card_files_allow_links(const struct store *store, const char *content, struct error *err);

/* Calls visit() for each link to the card, until that returns false. number is that of the version,
 * or 0 for the trash. on_card is the file's path from the card's folder. */
typedef bool card_link_fn(void *context, int number, const char *path, const char *on_card);
bool card_files_visit_links(struct history *history, card_link_fn *visit, void *context);

/* Removes every link to a file that is not among the unchanged, so that no version shows a picture
 * that it never held. */
bool card_files_drop_links(struct history *history, GHashTable *unchanged, struct error *err);
