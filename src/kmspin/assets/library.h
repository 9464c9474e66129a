/* The assets that are in use: which to import first, and what to do when an import fails. An asset
 * whose file has changed stays in use until its successor is ready, and for good if that one is
 * broken. It does no I/O and reads no clock: its importer does the work. */
#pragma once

#include "assets/importer.h"

/* One import of each priority may run at a time, so none waits for a less urgent one to end. Those
 * after PRIORITY_ON_SCREEN start only while the first two have nothing to do. Environments have a
 * queue of their own. */
enum priority {
    PRIORITY_CATALOG,
    PRIORITY_ON_SCREEN, /* or to go there as soon as it is ready */
    PRIORITY_UPCOMING,  /* the next pictures of the item that is on screen */
    PRIORITY_NEXT_ITEM,
    PRIORITY_IDLE,
    PRIORITY_COUNT,
};

/* Read-only outside the library. */
struct library_entry {
    struct import_request request;
    struct asset *asset; /* the last good one, or NULL */
    bool is_pending;     /* an import is queued or running */
    bool has_failed;     /* the last import did; error says why */
    struct error error;
};

/* For getting assets onto the GPU a little at a time, before they are used. */
struct uploader {
    void *context;
    /* Does one step, and says whether that was the last. Returns false if the GPU cannot take it.
     */
    bool (*upload)(void *context, const struct asset *asset, bool *is_done, struct error *err);
    /* The asset is about to be freed, or has to make room. */
    void (*forget)(void *context, const struct asset *asset);
};

/* uploader may be NULL. */
struct library *library_create(struct importer importer, const struct uploader *uploader);

/* Every entry must have been released. */
void library_destroy(struct library *library);

/* Equal requests share an entry, which lives until each acquire has had its release. */
struct library_entry *library_acquire(struct library *library,
                                      const struct import_request *request);
void library_release(struct library *library, struct library_entry *entry); /* accepts NULL */

/* The first puts every entry back to PRIORITY_IDLE. The second only ever raises one, and accepts
 * NULL. */
void library_reset_priorities(struct library *library);
void library_prioritise(struct library_entry *entry, enum priority priority);

/* While the assets together are more than a budget, only those entries are on the GPU that have
 * been named since the last fit. The first accepts NULL, and a budget of 0 is none. */
void library_need_on_gpu(struct library_entry *entry);
void library_fit_gpu(struct library *library, size_t budget_bytes);

/* Hands the entry's asset, or NULL, over to the caller. */
struct asset *library_take_asset(struct library_entry *entry);

/* The GPU cannot draw this picture or model, so its entry fails and loses it. Returns false if it
 * is no entry's. */
bool library_reject(struct library *library, const void *picture_or_model, const struct error *why);

/* Checks every entry against its files again, and imports what has changed or failed. An import
 * that is under way is left to finish first, or a long copy would starve it. */
void library_refresh(struct library *library);

/* Call it when the importer has news, after acquiring, and at the wake time. */
void library_run(struct library *library, int64_t now_ns);
int64_t library_wake_ns(const struct library *library);

/* Goes up each time that an entry gets a result. */
uint64_t library_version(const struct library *library);

/* Steps through the entries: start from NULL. NULL at the end. */
const struct library_entry *library_next(const struct library *library,
                                         const struct library_entry *entry);

/* These accept NULL. An entry is lost if it has failed with nothing to show for it. */
bool entry_is_loading(const struct library_entry *entry);
bool entry_is_lost(const struct library_entry *entry);

/* Whether it will be tried again by itself, after a temporary failure. */
bool entry_will_retry(const struct library_entry *entry);

/* Adds why it failed, or what its import had to say. */
void entry_report(const struct library_entry *entry, struct problems *problems);
