/* The assets that are in use, loaded one at a time in the background. An asset whose file has
 * changed stays in use until its successor is ready, and for good if that one is broken. */
#pragma once

#include "assets/import.h"
#include "assets/watch.h"

/* Read-only outside the library. */
struct entry {
    struct import_request request;
    struct asset *asset; /* the last good one, or NULL */
    bool is_pending;     /* an import is queued or running */
    bool has_failed;     /* the last import did; error says why */
    struct error error;

    uint64_t key, stamp;
    int borrowers;
    struct entry *next;
};

struct library_hooks {
    void *context;
    /* Does a little of the work of getting an asset onto the GPU. Returns whether it is there. */
    bool (*warm)(void *context, const struct asset *asset);
    /* The asset is about to be freed. */
    void (*forget)(void *context, const struct asset *asset);
};

/* hooks may be NULL. */
struct library *library_create(const struct library_hooks *hooks);
void library_destroy(struct library *library);

/* Equal requests share an entry, which lives until each borrow has been given back. */
struct entry *library_borrow(struct library *library, const struct import_request *request);
void library_give_back(struct library *library, struct entry *entry); /* accepts NULL */

/* Whether an earlier, good version of this picture is still held. */
bool library_holds(const struct library *library, const char *path);

/* Whether a file went into any asset. */
bool library_has_read(const struct library *library, const char *path);

/* The sources of all the assets, as one list in the flat format. The caller frees it. */
char *library_copy_sources(const struct library *library, size_t *size);

/* Adds the files that went into the assets, apart from those of a content folder's listing. */
void library_watch(const struct library *library, struct watch *watch);

/* Adds why an entry failed, or what its import had to say. Accepts NULL. */
void library_report(const struct entry *entry, struct problems *problems);

/* Imports again whatever has changed on disk and, if asked to, whatever failed. */
void library_refresh(struct library *library, bool retry_failed);

/* Call library_run() when the descriptor, which may be -1, is readable, and at the wake time. It
 * returns whether an import has just ended. */
int library_fd(const struct library *library);
int64_t library_wake_ns(const struct library *library);
bool library_run(struct library *library, int64_t now_ns);
