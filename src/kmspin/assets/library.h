/* The assets that are in use. The library decides what to import first, and what to do when an
 * import fails. When a file changes, its old asset stays in use until the new asset is ready, and
 * for good if the new file is broken. The library does no I/O and reads no clock: its importer and
 * its uploader do the work. */
#pragma once

#include "assets/importer.h"

/* One import of each priority may run at a time, so no import waits for a less urgent import to
 * end. The priorities after PRIORITY_ON_SCREEN start only while no catalog or on-screen import is
 * running. Environments have a queue of their own. */
enum priority {
    PRIORITY_CATALOG,
    PRIORITY_ON_SCREEN, /* on screen now, or as soon as it is ready */
    PRIORITY_UPCOMING,  /* the next pictures of the item that is on screen */
    PRIORITY_NEXT_ITEM,
    PRIORITY_IDLE,
    PRIORITY_COUNT,
};

/* A request and its result. It is read-only outside the library. */
struct library_entry {
    const struct import_request *request;
    struct asset *asset; /* the last good result, or NULL */
    bool is_pending;     /* an import is queued or running */
    bool has_failed;     /* the last import failed, and error says why */
    struct error error;
    bool is_cueing; /* the asset is a clip, whose frames are not ready to be played */
};

/* Gets assets onto the GPU a little at a time, before a frame needs them. */
struct uploader {
    void *context;
    /* Uploads one piece, and sets *is_done after the last piece. Returns false if the GPU cannot
     * take the asset. */
    bool (*upload)(void *context, const struct import_request *request, const struct asset *asset,
                   bool *is_done, struct error *err);
    /* Drops the GPU's copy, because the asset is about to be freed or its memory is needed. */
    void (*forget)(void *context, const struct asset *asset);
    /* For a clip, after its upload: starts its stream, and sets *is_ready once that has a frame.
     * forget() ends the stream. May be NULL. */
    bool (*prepare_clip)(void *context, const struct import_request *request,
                         const struct asset *asset, bool *is_ready, struct error *err);
};

/* ---- Entries and imports: library.c ---- */

/* uploader may be NULL. */
struct library *library_create(struct importer importer, const struct uploader *uploader);

/* Every entry must have been released. */
void library_destroy(struct library *library);

/* Equal requests share an entry, which lives until each acquire has had its release. */
struct library_entry *library_acquire(struct library *library,
                                      const struct import_request *request);
void library_release(struct library *library, struct library_entry *entry); /* accepts NULL */

/* Puts every entry back to PRIORITY_IDLE. */
void library_reset_priorities(struct library *library);

/* Makes an entry more urgent, and never less. Accepts NULL. */
void library_prioritise(struct library_entry *entry, enum priority priority);

/* Hands the entry's asset, or NULL, over to the caller. */
struct asset *library_take_asset(struct library_entry *entry);

/* Checks every entry against its files again, and imports what has changed or failed. An import
 * that is under way is left to finish first, or a long copy would keep restarting it. */
void library_refresh(struct library *library);

/* Call it when the importer has news, after acquiring an entry, and at the wake time. */
void library_run(struct library *library, int64_t now_ns);
int64_t library_wake_ns(const struct library *library);

/* Goes up each time that an entry gets a result. */
uint64_t library_version(const struct library *library);

/* Steps through the entries. Pass NULL to get the first entry. Returns NULL at the end. */
const struct library_entry *library_next(const struct library *library,
                                         const struct library_entry *entry);

/* ---- The GPU's copies: residency.c ---- */

/* Marks an entry as needed on the GPU, for the next library_fit_gpu(). Accepts NULL. */
void library_need_on_gpu(struct library_entry *entry);

/* While all assets together exceed the budget, only the marked entries stay on the GPU. A clip has
 * a decoder there, and so must always be marked. This call clears the marks. A budget of 0 means no
 * limit. */
void library_fit_gpu(struct library *library, size_t budget_bytes);

/* Reports that the GPU cannot draw a picture or model. Its entry fails, and loses the asset.
 * Returns false if no entry has that asset. */
bool library_reject(struct library *library, const void *picture_or_model, const struct error *why);

/* ---- The state of one entry: record.c. These functions accept NULL. ---- */

/* It has no asset yet, and an import is pending. */
bool entry_is_loading(const struct library_entry *entry);

/* Whether it has been acquired more than once. */
bool entry_is_shared(const struct library_entry *entry);

/* It has no asset, and its import has failed. */
bool entry_is_lost(const struct library_entry *entry);

/* It has had a temporary failure, so the library will import it again unasked. */
bool entry_will_retry(const struct library_entry *entry);

/* Adds why its import failed, or else the import's notes. */
void entry_report(const struct library_entry *entry, struct problems *problems);
