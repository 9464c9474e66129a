/* The library's entries, and the order in which they are imported. */
#include <stdlib.h>

#include "assets/record.h"
#include "assets/residency.h"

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

struct library_entry *library_acquire(struct library *library,
                                      const struct import_request *request) {
    uint64_t key = import_request_hash(request);
    struct record **link = &library->records;
    while (*link && (*link)->key != key)
        link = &(*link)->next;
    if (!*link) {
        struct record *record = *link = alloc_zeroed(1, sizeof *record);
        record->entry.request = import_request_copy(request);
        record->key = key;
        record->priority = PRIORITY_IDLE;
        record_set_state(record, RECORD_QUEUED);
    }
    (*link)->users++;
    return &(*link)->entry;
}

void library_release(struct library *library, struct library_entry *entry) {
    struct record *record = (struct record *)entry;
    if (!record || --record->users > 0)
        return;
    if (record->state == RECORD_IMPORTING)
        library->importer.cancel(library->importer.context, record->job);
    struct record **link = &library->records;
    while (*link != record)
        link = &(*link)->next;
    *link = record->next;
    residency_free_asset(library, &record->arrived);
    residency_free_asset(library, &entry->asset);
    free((void *)entry->request);
    free(record);
}

void library_reset_priorities(struct library *library) {
    for (struct record *record = library->records; record; record = record->next)
        record->priority = PRIORITY_IDLE;
}

void library_prioritise(struct library_entry *entry, enum priority priority) {
    struct record *record = (struct record *)entry;
    if (record)
        record->priority = MIN_OF(record->priority, priority);
}

struct asset *library_take_asset(struct library_entry *entry) {
    struct asset *asset = entry->asset;
    entry->asset = NULL;
    return asset;
}

void library_refresh(struct library *library) {
    for (struct record *record = library->records; record; record = record->next) {
        if (record_is_running(record))
            record->needs_recheck = true;
        else
            record_set_state(record, RECORD_QUEUED);
    }
}

static void collect(struct library *library, struct record *record) {
    struct import_outcome outcome;
    if (!library->importer.finish(library->importer.context, record->job, &outcome))
        return;
    if (outcome.kind == IMPORT_DONE)
        residency_receive(library, record, outcome.asset);
    else
        record_conclude(library, record, outcome.kind == IMPORT_FAILED ? &outcome.error : NULL);
}

/* An environment takes little memory, so it may be imported at the same time as its model. */
static struct record *next_environment(const struct library *library) {
    struct record *best = NULL;
    enum priority running = PRIORITY_COUNT;
    for (struct record *record = library->records; record; record = record->next) {
        if (record->entry.request->kind != IMPORT_ENVIRONMENT)
            continue;
        if (record_is_running(record))
            running = MIN_OF(running, record->priority);
        if (record->state == RECORD_QUEUED && (!best || record->priority < best->priority))
            best = record;
    }
    return best && best->priority < running ? best : NULL;
}

/* Within a priority, an entry with no asset goes before an entry that is only being checked. */
static struct record *next_to_start(const struct library *library) {
    struct record *first[PRIORITY_COUNT] = {0};
    bool is_busy[PRIORITY_COUNT] = {0};
    for (struct record *record = library->records; record; record = record->next) {
        struct record **best = &first[record->priority];
        if (record->entry.request->kind == IMPORT_ENVIRONMENT)
            continue;
        is_busy[record->priority] |= record_is_running(record);
        if (record->state == RECORD_QUEUED &&
            (!*best || ((*best)->entry.asset && !record->entry.asset)))
            *best = record;
    }
    bool screen_waits = is_busy[PRIORITY_CATALOG] || is_busy[PRIORITY_ON_SCREEN];
    for (enum priority priority = 0; priority < PRIORITY_COUNT; priority++)
        if (first[priority] && !is_busy[priority] &&
            (priority <= PRIORITY_ON_SCREEN || !screen_waits))
            return first[priority];
    return next_environment(library);
}

static void start(struct library *library, struct record *record) {
    const struct asset *previous = record->entry.asset;
    record->job =
        library->importer.start(library->importer.context, record->entry.request,
                                previous && !previous->file.is_incomplete ? previous : NULL);
    record->started_ns = library->now_ns;
    record_set_state(record, RECORD_IMPORTING);
}

void library_run(struct library *library, int64_t now_ns) {
    library->now_ns = now_ns;
    uint64_t version = library->version;
    for (struct record *record = library->records; record; record = record->next) {
        if (record->state == RECORD_IMPORTING)
            collect(library, record);
        else if (record->state == RECORD_BACKING_OFF && now_ns >= record->retry_ns)
            record_set_state(record, RECORD_QUEUED);
    }
    residency_run(library);
    /* A new result may change what is wanted, so nothing starts until the show has seen it. */
    struct record *record;
    while (library->version == version && (record = next_to_start(library)))
        start(library, record);
}

int64_t library_wake_ns(const struct library *library) {
    if (next_to_start(library))
        return 0;
    int64_t wake_ns = residency_wake_ns(library);
    for (const struct record *record = library->records; record; record = record->next)
        if (record->state == RECORD_BACKING_OFF)
            wake_ns = MIN_OF(wake_ns, record->retry_ns);
    return wake_ns;
}

uint64_t library_version(const struct library *library) {
    return library->version;
}

const struct library_entry *library_next(const struct library *library,
                                         const struct library_entry *entry) {
    const struct record *record = entry ? ((const struct record *)entry)->next : library->records;
    return record ? &record->entry : NULL;
}
