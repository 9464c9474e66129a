#include "assets/library.h"

#include <stdlib.h>

#include "base/clock.h"

#define UPLOAD_SPACING_NS (8 * NS_PER_MS)
#define BACKOFF_FIRST_NS NS_PER_S
#define BACKOFF_MAX_NS (300 * NS_PER_S)
#define RETRY_SHARE 10 /* of the time, at most one part in this many goes on hopeless retries */

enum slot_state {
    SLOT_IDLE,
    SLOT_QUEUED,
    SLOT_IMPORTING,
    SLOT_UPLOADING,
    SLOT_BACKING_OFF, /* after a temporary failure, until retry_ns */
};

enum residency {
    RESIDENCY_NONE,
    RESIDENCY_PART, /* or it is only allowed there */
    RESIDENCY_WHOLE,
};

/* An entry, and what only the library knows of it. */
struct slot {
    struct library_entry entry; /* first, so that each is also the other */
    uint64_t key;
    int users;
    enum priority priority;
    enum slot_state state;
    bool needs_recheck; /* its files may have changed since this import began */
    struct import_job *job;
    struct asset *arrived;    /* while it is uploaded */
    enum residency residency; /* of the entry's asset, on the GPU */
    bool is_named, is_needed; /* there: for the next fit, and as of the last */
    int64_t started_ns, retry_ns, backoff_ns;
    struct slot *next;
};

struct library {
    struct importer importer;
    struct uploader uploader;
    struct slot *slots; /* oldest first */
    int64_t now_ns, upload_ns;
    uint64_t version;
    size_t budget_bytes;
};

struct library *library_create(struct importer importer, const struct uploader *uploader) {
    struct library *library = alloc_zeroed(1, sizeof *library);
    library->importer = importer;
    if (uploader)
        library->uploader = *uploader;
    return library;
}

void library_destroy(struct library *library) {
    free(library);
}

static bool is_running(const struct slot *slot) {
    return slot->state == SLOT_IMPORTING || slot->state == SLOT_UPLOADING;
}

static void set_state(struct slot *slot, enum slot_state state) {
    slot->state = state;
    slot->entry.is_pending = state == SLOT_QUEUED || is_running(slot);
}

static void forget(struct library *library, const struct asset *asset) {
    if (asset && library->uploader.forget)
        library->uploader.forget(library->uploader.context, asset);
}

static void free_asset(struct library *library, struct asset **asset) {
    forget(library, *asset);
    asset_destroy(*asset);
    *asset = NULL;
}

struct library_entry *library_acquire(struct library *library,
                                      const struct import_request *request) {
    uint64_t key = import_request_hash(request);
    struct slot **link = &library->slots;
    while (*link && (*link)->key != key)
        link = &(*link)->next;
    if (!*link) {
        struct slot *slot = *link = alloc_zeroed(1, sizeof *slot);
        slot->entry.request = *request;
        slot->key = key;
        slot->priority = PRIORITY_IDLE;
        set_state(slot, SLOT_QUEUED);
    }
    (*link)->users++;
    return &(*link)->entry;
}

void library_release(struct library *library, struct library_entry *entry) {
    struct slot *slot = (struct slot *)entry;
    if (!slot || --slot->users > 0)
        return;
    if (slot->state == SLOT_IMPORTING)
        library->importer.cancel(library->importer.context, slot->job);
    struct slot **link = &library->slots;
    while (*link != slot)
        link = &(*link)->next;
    *link = slot->next;
    free_asset(library, &slot->arrived);
    free_asset(library, &entry->asset);
    free(slot);
}

void library_reset_priorities(struct library *library) {
    for (struct slot *slot = library->slots; slot; slot = slot->next)
        slot->priority = PRIORITY_IDLE;
}

void library_prioritise(struct library_entry *entry, enum priority priority) {
    struct slot *slot = (struct slot *)entry;
    if (slot)
        slot->priority = MIN_OF(slot->priority, priority);
}

void library_need_on_gpu(struct library_entry *entry) {
    if (entry)
        ((struct slot *)entry)->is_named = true;
}

static bool is_over_budget(const struct library *library) {
    size_t bytes = 0;
    for (const struct slot *slot = library->slots; slot; slot = slot->next)
        bytes += (slot->entry.asset ? slot->entry.asset->file.body_bytes : 0) +
                 (slot->arrived ? slot->arrived->file.body_bytes : 0);
    return library->budget_bytes && bytes > library->budget_bytes;
}

static void update_residency(struct library *library) {
    bool is_over = is_over_budget(library);
    for (struct slot *slot = library->slots; library->uploader.upload && slot; slot = slot->next) {
        bool is_allowed = slot->is_needed || !is_over;
        if (!is_allowed && slot->residency != RESIDENCY_NONE)
            forget(library, slot->entry.asset);
        slot->residency = is_allowed ? MAX_OF(slot->residency, RESIDENCY_PART) : RESIDENCY_NONE;
    }
}

void library_fit_gpu(struct library *library, size_t budget_bytes) {
    library->budget_bytes = budget_bytes;
    for (struct slot *slot = library->slots; slot; slot = slot->next) {
        slot->is_needed = slot->is_named;
        slot->is_named = false;
    }
    update_residency(library);
}

struct asset *library_take_asset(struct library_entry *entry) {
    struct asset *asset = entry->asset;
    entry->asset = NULL;
    return asset;
}

void library_refresh(struct library *library) {
    for (struct slot *slot = library->slots; slot; slot = slot->next) {
        if (is_running(slot))
            slot->needs_recheck = true;
        else
            set_state(slot, SLOT_QUEUED);
    }
}

/* Twice as long each time. From the second time on, also long enough to keep the cost down. */
static void back_off(struct library *library, struct slot *slot) {
    int64_t waiting = 1;
    for (const struct slot *other = library->slots; other; other = other->next)
        waiting += other->state == SLOT_BACKING_OFF;
    int64_t fair_ns = slot->backoff_ns ? (library->now_ns - slot->started_ns) * waiting : 0;
    slot->backoff_ns = CLAMP_TO(2 * slot->backoff_ns, BACKOFF_FIRST_NS, BACKOFF_MAX_NS);
    slot->retry_ns = library->now_ns + MAX_OF(slot->backoff_ns, RETRY_SHARE * fair_ns);
    set_state(slot, SLOT_BACKING_OFF);
}

/* failure is NULL after a success. */
static void conclude(struct library *library, struct slot *slot, const struct error *failure) {
    struct library_entry *entry = &slot->entry;
    entry->has_failed = failure != NULL;
    if (failure)
        entry->error = *failure;
    if (slot->needs_recheck)
        set_state(slot, SLOT_QUEUED);
    else if (entry_will_retry(entry))
        back_off(library, slot);
    else
        set_state(slot, SLOT_IDLE);
    slot->needs_recheck = false;
    library->version++;
}

static void adopt_arrived(struct library *library, struct slot *slot) {
    free_asset(library, &slot->entry.asset);
    slot->entry.asset = slot->arrived;
    slot->arrived = NULL;
    conclude(library, slot, NULL);
}

static void blame_subject(const struct slot *slot, struct error *err) {
    error_prefix(err, "%s", import_request_title(&slot->entry.request));
}

bool library_reject(struct library *library, const void *picture_or_model,
                    const struct error *why) {
    for (struct slot *slot = library->slots; slot; slot = slot->next) {
        const struct asset *asset = slot->entry.asset;
        if (!asset || (picture_or_model != &asset->picture && picture_or_model != &asset->model))
            continue;
        struct error err = *why;
        blame_subject(slot, &err);
        if (slot->state == SLOT_IMPORTING) /* it would vouch for an asset that has gone */
            library->importer.cancel(library->importer.context, slot->job);
        free_asset(library, &slot->arrived);
        free_asset(library, &slot->entry.asset);
        slot->started_ns = library->now_ns;
        conclude(library, slot, &err);
        return true;
    }
    return false;
}

static void collect(struct library *library, struct slot *slot) {
    struct import_outcome outcome;
    if (!library->importer.finish(library->importer.context, slot->job, &outcome))
        return;
    if (outcome.kind != IMPORT_DONE) {
        conclude(library, slot, outcome.kind == IMPORT_FAILED ? &outcome.error : NULL);
        return;
    }
    slot->arrived = outcome.asset;
    update_residency(library);
    if (slot->residency != RESIDENCY_NONE)
        set_state(slot, SLOT_UPLOADING);
    else
        adopt_arrived(library, slot);
}

static bool awaits_upload(const struct slot *slot) {
    return slot->state == SLOT_UPLOADING ||
           (slot->entry.asset && slot->residency == RESIDENCY_PART);
}

static struct slot *most_urgent_upload(const struct library *library) {
    struct slot *best = NULL;
    for (struct slot *slot = library->slots; slot; slot = slot->next)
        if (awaits_upload(slot) && (!best || slot->priority < best->priority))
            best = slot;
    return best;
}

/* Of a new asset, or else of one that had made room. */
static void upload(struct library *library, struct slot *slot) {
    struct error err;
    bool is_done = false;
    const struct asset *asset = slot->arrived ? slot->arrived : slot->entry.asset;
    bool ok = library->uploader.upload(library->uploader.context, asset, &is_done, &err);
    if (!ok && !slot->arrived) {
        library_reject(library, &asset->picture, &err);
    } else if (!ok) {
        free_asset(library, &slot->arrived);
        blame_subject(slot, &err);
        conclude(library, slot, &err);
    } else if (is_done) {
        slot->residency = RESIDENCY_WHOLE;
        if (slot->arrived)
            adopt_arrived(library, slot);
    } else {
        library->upload_ns = library->now_ns + UPLOAD_SPACING_NS;
    }
}

/* An environment takes little memory, so one may be made beside the model that waits for it. */
static struct slot *next_environment(const struct library *library) {
    struct slot *best = NULL;
    enum priority running = PRIORITY_COUNT;
    for (struct slot *slot = library->slots; slot; slot = slot->next) {
        if (slot->entry.request.kind != IMPORT_ENVIRONMENT)
            continue;
        if (is_running(slot))
            running = MIN_OF(running, slot->priority);
        if (slot->state == SLOT_QUEUED && (!best || slot->priority < best->priority))
            best = slot;
    }
    return best && best->priority < running ? best : NULL;
}

/* Within a priority, what has nothing to show goes before what is only being checked. */
static struct slot *next_to_start(const struct library *library) {
    struct slot *first[PRIORITY_COUNT] = {0};
    bool is_busy[PRIORITY_COUNT] = {0};
    for (struct slot *slot = library->slots; slot; slot = slot->next) {
        struct slot **best = &first[slot->priority];
        if (slot->entry.request.kind == IMPORT_ENVIRONMENT)
            continue;
        is_busy[slot->priority] |= is_running(slot);
        if (slot->state == SLOT_QUEUED && (!*best || ((*best)->entry.asset && !slot->entry.asset)))
            *best = slot;
    }
    bool screen_waits = is_busy[PRIORITY_CATALOG] || is_busy[PRIORITY_ON_SCREEN];
    for (enum priority priority = 0; priority < PRIORITY_COUNT; priority++)
        if (first[priority] && !is_busy[priority] &&
            (priority <= PRIORITY_ON_SCREEN || !screen_waits))
            return first[priority];
    return next_environment(library);
}

static void start(struct library *library, struct slot *slot) {
    const struct asset *held = slot->entry.asset;
    slot->job = library->importer.start(library->importer.context, &slot->entry.request,
                                        held && !held->file.is_incomplete ? held : NULL);
    slot->started_ns = library->now_ns;
    set_state(slot, SLOT_IMPORTING);
}

void library_run(struct library *library, int64_t now_ns) {
    library->now_ns = now_ns;
    uint64_t version = library->version;
    for (struct slot *slot = library->slots; slot; slot = slot->next) {
        if (slot->state == SLOT_IMPORTING)
            collect(library, slot);
        else if (slot->state == SLOT_BACKING_OFF && now_ns >= slot->retry_ns)
            set_state(slot, SLOT_QUEUED);
    }
    struct slot *slot;
    while (now_ns >= library->upload_ns && (slot = most_urgent_upload(library)))
        upload(library, slot);
    /* A result may change what is wanted, so its users have their turn before more is begun. */
    while (library->version == version && (slot = next_to_start(library)))
        start(library, slot);
}

int64_t library_wake_ns(const struct library *library) {
    if (next_to_start(library))
        return 0;
    int64_t wake_ns = most_urgent_upload(library) ? library->upload_ns : NEVER_NS;
    for (const struct slot *slot = library->slots; slot; slot = slot->next)
        if (slot->state == SLOT_BACKING_OFF)
            wake_ns = MIN_OF(wake_ns, slot->retry_ns);
    return wake_ns;
}

uint64_t library_version(const struct library *library) {
    return library->version;
}

const struct library_entry *library_next(const struct library *library,
                                         const struct library_entry *entry) {
    const struct slot *slot = entry ? ((const struct slot *)entry)->next : library->slots;
    return slot ? &slot->entry : NULL;
}

bool entry_is_loading(const struct library_entry *entry) {
    return entry && entry->is_pending && !entry->asset;
}

bool entry_is_lost(const struct library_entry *entry) {
    return entry && !entry->is_pending && !entry->asset;
}

bool entry_will_retry(const struct library_entry *entry) {
    if (entry && entry->has_failed)
        return error_is_temporary(&entry->error);
    return entry && entry->asset && entry->asset->file.is_incomplete;
}

void entry_report(const struct library_entry *entry, struct problems *problems) {
    if (entry && entry->has_failed) {
        const struct import_request *request = &entry->request;
        problems_add(
            problems,
            ABOUT(error_is_temporary(&entry->error) ? PROBLEM_TEMPORARY : PROBLEM_UNPLAYABLE,
                  import_request_names_path(request) ? request->subject : ""),
            "%s", entry->error.text);
    } else if (entry && entry->asset) {
        problems_add_all(problems, &entry->asset->notes);
    }
}
