#include "assets/record.h"

#include "base/clock.h"

#define BACKOFF_FIRST_NS NS_PER_S
#define BACKOFF_MAX_NS (300 * NS_PER_S)
#define RETRY_SHARE 10 /* retries that keep failing take at most 1/RETRY_SHARE of the time */

bool record_is_running(const struct record *record) {
    return record->state == RECORD_IMPORTING || record->state == RECORD_UPLOADING;
}

void record_set_state(struct record *record, enum record_state state) {
    record->state = state;
    record->entry.is_pending = state == RECORD_QUEUED || record_is_running(record);
}

/* The wait doubles after each failure. From the second failure on, it also keeps to RETRY_SHARE. */
static void back_off(struct library *library, struct record *record) {
    int64_t waiting = 1;
    for (const struct record *other = library->records; other; other = other->next)
        waiting += other->state == RECORD_BACKING_OFF;
    int64_t fair_ns = record->backoff_ns ? (library->now_ns - record->started_ns) * waiting : 0;
    record->backoff_ns = CLAMP_TO(2 * record->backoff_ns, BACKOFF_FIRST_NS, BACKOFF_MAX_NS);
    record->retry_ns = library->now_ns + MAX_OF(record->backoff_ns, RETRY_SHARE * fair_ns);
    record_set_state(record, RECORD_BACKING_OFF);
}

void record_conclude(struct library *library, struct record *record, const struct error *failure) {
    struct library_entry *entry = &record->entry;
    entry->has_failed = failure != NULL;
    if (failure)
        entry->error = *failure;
    if (record->needs_recheck)
        record_set_state(record, RECORD_QUEUED);
    else if (entry_will_retry(entry))
        back_off(library, record);
    else
        record_set_state(record, RECORD_IDLE);
    record->needs_recheck = false;
    library->version++;
}

bool entry_is_loading(const struct library_entry *entry) {
    return entry && entry->is_pending && !entry->asset;
}

bool entry_is_shared(const struct library_entry *entry) {
    return entry && ((const struct record *)entry)->users > 1;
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
        const struct import_request *request = entry->request;
        struct problem_subject about = {
            error_is_temporary(&entry->error) ? PROBLEM_TEMPORARY : PROBLEM_UNPLAYABLE,
            import_request_names_path(request) ? request->subject : "", entry->error.line};
        problems_add(problems, about, "%s", entry->error.text);
    } else if (entry && entry->asset) {
        problems_add_all(problems, &entry->asset->notes);
    }
}
