/* A content folder that a delivery can be made from: the card's, a stick's, or another delivery. */
#pragma once

#include "store/durable.h"
#include "store/tree.h"

/* No time stamp goes into it. 0 stands for none, or for not yet read. */
struct fingerprint {
    uint64_t listing;  /* of the media's names and sizes */
    uint64_t bytes;    /* of what is in them */
    uint64_t settings; /* of the main settings */
};

struct source {
    char *folder;
    GArray *media;  /* of struct tree_entry: all but the main settings, by name */
    char *settings; /* their path, or NULL */
    struct fingerprint fingerprint;
    /* A delivery's files are only ever replaced, never written into, so a copy can share them. */
    bool is_delivery;
};

/* It reads the main settings, but no media. */
struct source *source_open(const char *folder, struct error *err);
void source_close(struct source *source);
typedef struct source source_handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(source_handle, source_close)

/* Fills in the fingerprint's bytes. */
bool source_read_all(struct source *source, struct error *err);

/* So does this, unless it is a delivery. settings may be NULL. */
bool source_copy(struct source *source, const char *to, const char *settings,
                 copy_progress *progress, void *context, struct error *err);

/* Puts a copy of a settings file at the top of a folder. */
bool source_copy_settings(const char *settings, const char *to, struct error *err);

int64_t source_room_needed(const struct source *source);
