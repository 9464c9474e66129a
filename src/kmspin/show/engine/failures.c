#include "show/engine/failures.h"

#include "base/clock.h"

#define TRY_ALL_AFTER_NS (3600 * NS_PER_S)

static void retry(struct failures *failures, const struct library_entry *entry) {
    struct library_entry **place = &failures->retried[failures->next_place];
    failures->next_place = (failures->next_place + 1) % FAILURES_RETRIED_MAX;
    struct library_entry *dropped = *place;
    *place = library_acquire(failures->library, entry->request);
    if (dropped) {
        entry_report(dropped, &failures->problems);
        library_release(failures->library, dropped);
        failures->has_dropped_one = true;
    }
}

bool failures_note(struct failures *failures, struct playlist *playlist,
                   const struct library_entry *entry) {
    if (entry->is_pending)
        return false;
    bool is_left_out =
        entry_is_lost(entry) &&
        (import_request_is_face(entry->request) || entry->request->kind == IMPORT_MODEL) &&
        playlist_leave_out(playlist, entry->request->subject);
    if (!entry_will_retry(entry))
        entry_report(entry, &failures->problems);
    else if (is_left_out)
        retry(failures, entry);
    failures->version++;
    return is_left_out;
}

/* It has loaded, or has turned out to be broken or gone. */
static bool is_settled(const struct library_entry *entry) {
    return entry && !entry->is_pending && (entry->asset || !entry_will_retry(entry));
}

bool failures_have_passed(struct failures *failures, int64_t now_ns) {
    if (failures->has_dropped_one && !failures->try_all_ns)
        failures->try_all_ns = now_ns + TRY_ALL_AFTER_NS;
    for (int i = 0; i < FAILURES_RETRIED_MAX; i++)
        if (is_settled(failures->retried[i]))
            return true;
    return now_ns >= failures_wake_ns(failures);
}

int64_t failures_wake_ns(const struct failures *failures) {
    return failures->has_dropped_one ? failures->try_all_ns : NEVER_NS;
}

static void start_afresh(struct failures *failures) {
    problems_clear(&failures->problems);
    failures->has_dropped_one = false;
    failures->try_all_ns = 0;
    failures->version++;
}

void failures_apply(struct failures *failures, struct playlist *playlist, bool is_same_content) {
    if (!is_same_content ||
        failures->has_dropped_one) /* a dropped file's problem may have passed */
        start_afresh(failures);
    failures->version++;
    for (int i = 0; i < FAILURES_RETRIED_MAX; i++) {
        struct library_entry *entry = failures->retried[i];
        if (entry &&
            (is_settled(entry) || !playlist_leave_out(playlist, entry->request->subject))) {
            library_release(failures->library, entry);
            failures->retried[i] = NULL;
        }
    }
}

void failures_clear(struct failures *failures) {
    start_afresh(failures);
    for (int i = 0; i < FAILURES_RETRIED_MAX; i++) {
        library_release(failures->library, failures->retried[i]);
        failures->retried[i] = NULL;
    }
}
