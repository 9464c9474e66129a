/* What the library keeps about each entry. Only the files of this folder use it. */
#pragma once

#include "assets/library.h"

enum record_state {
    RECORD_IDLE,
    RECORD_QUEUED,
    RECORD_IMPORTING,
    RECORD_UPLOADING,
    RECORD_BACKING_OFF, /* after a temporary failure, until retry_ns */
};

/* How much of an asset is on the GPU. */
enum residency {
    RESIDENCY_NONE, /* the budget does not allow it there */
    RESIDENCY_PART, /* it is allowed there, but its upload has not ended */
    RESIDENCY_WHOLE,
};

struct record {
    struct library_entry entry; /* the first member, so that either pointer casts to the other */
    uint64_t key;
    int users;
    enum priority priority;
    enum record_state state;
    bool needs_recheck; /* its files may have changed since this import began */
    struct import_job *job;
    struct asset *arrived; /* a new asset, until it has been uploaded */
    enum residency residency;
    bool is_marked; /* by library_need_on_gpu(), since the last library_fit_gpu() */
    bool is_needed; /* it was marked at the last library_fit_gpu() */
    int64_t started_ns, retry_ns, backoff_ns;
    struct record *next;
};

struct library {
    struct importer importer;
    struct uploader uploader;
    struct record *records; /* oldest first */
    int64_t now_ns, upload_ns;
    uint64_t version;
    size_t budget_bytes;
};

bool record_is_running(const struct record *record);
void record_set_state(struct record *record, enum record_state state);

/* Ends an import, and schedules another import if that is needed. failure is NULL for success. */
void record_conclude(struct library *library, struct record *record, const struct error *failure);
