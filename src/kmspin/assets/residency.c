#include "assets/residency.h"

#include "base/clock.h"

#define UPLOAD_SPACING_NS (8 * NS_PER_MS)

static void forget(struct library *library, const struct asset *asset) {
    if (asset && library->uploader.forget)
        library->uploader.forget(library->uploader.context, asset);
}

void residency_free_asset(struct library *library, struct asset **asset) {
    forget(library, *asset);
    asset_destroy(*asset);
    *asset = NULL;
}

void library_need_on_gpu(struct library_entry *entry) {
    if (entry)
        ((struct record *)entry)->is_marked = true;
}

static bool is_over_budget(const struct library *library) {
    size_t bytes = 0;
    for (const struct record *record = library->records; record; record = record->next)
        bytes += (record->entry.asset ? record->entry.asset->file.body_bytes : 0) +
                 (record->arrived ? record->arrived->file.body_bytes : 0);
    return library->budget_bytes && bytes > library->budget_bytes;
}

static void set_residency(struct record *record, enum residency residency) {
    record->residency = residency;
    record->entry.is_cueing = residency != RESIDENCY_WHOLE && (asset_is_clip(record->entry.asset) ||
                                                               asset_is_clip(record->arrived));
}

static void update_residency(struct library *library) {
    bool is_over = is_over_budget(library);
    for (struct record *record = library->records; library->uploader.upload && record;
         record = record->next) {
        bool is_clip = asset_is_clip(record->entry.asset) || asset_is_clip(record->arrived);
        bool is_allowed = record->is_needed || (!is_over && !is_clip);
        if (!is_allowed && record->residency != RESIDENCY_NONE)
            forget(library, record->entry.asset);
        set_residency(record,
                      is_allowed ? MAX_OF(record->residency, RESIDENCY_PART) : RESIDENCY_NONE);
    }
}

void library_fit_gpu(struct library *library, size_t budget_bytes) {
    library->budget_bytes = budget_bytes;
    for (struct record *record = library->records; record; record = record->next) {
        record->is_needed = record->is_marked;
        record->is_marked = false;
    }
    update_residency(library);
}

static void adopt_arrived(struct library *library, struct record *record) {
    residency_free_asset(library, &record->entry.asset);
    record->entry.asset = record->arrived;
    record->arrived = NULL;
    record_conclude(library, record, NULL);
}

static void blame_subject(const struct record *record, struct error *err) {
    error_prefix(err, "%s", import_request_title(record->entry.request));
}

bool library_reject(struct library *library, const void *picture_or_model,
                    const struct error *why) {
    for (struct record *record = library->records; record; record = record->next) {
        if (!record->entry.asset || asset_part(record->entry.asset) != picture_or_model)
            continue;
        struct error err = *why;
        blame_subject(record, &err);
        if (record->state == RECORD_IMPORTING) /* it might report the freed asset as unchanged */
            library->importer.cancel(library->importer.context, record->job);
        residency_free_asset(library, &record->arrived);
        residency_free_asset(library, &record->entry.asset);
        record->started_ns = library->now_ns;
        record_conclude(library, record, &err);
        return true;
    }
    return false;
}

void residency_receive(struct library *library, struct record *record, struct asset *asset) {
    record->arrived = asset;
    update_residency(library);
    if (record->residency != RESIDENCY_NONE)
        record_set_state(record, RECORD_UPLOADING);
    else
        adopt_arrived(library, record);
}

static bool awaits_upload(const struct record *record) {
    return record->state == RECORD_UPLOADING ||
           (record->entry.asset && record->residency == RESIDENCY_PART);
}

static struct record *most_urgent_upload(const struct library *library) {
    struct record *best = NULL;
    for (struct record *record = library->records; record; record = record->next)
        if (awaits_upload(record) && (!best || record->priority < best->priority))
            best = record;
    return best;
}

/* Uploads a piece of a new asset, or else of an asset that the budget had taken off the GPU. */
static void upload(struct library *library, struct record *record) {
    struct error err;
    bool is_done = false;
    const struct asset *asset = record->arrived ? record->arrived : record->entry.asset;
    bool ok = library->uploader.upload(library->uploader.context, record->entry.request, asset,
                                       &is_done, &err);
    if (ok && is_done && asset_is_clip(asset) && library->uploader.prepare_clip)
        ok = library->uploader.prepare_clip(library->uploader.context, record->entry.request, asset,
                                            &is_done, &err);
    if (!ok && !record->arrived) {
        library_reject(library, asset_part(asset), &err);
    } else if (!ok) {
        residency_free_asset(library, &record->arrived);
        blame_subject(record, &err);
        record_conclude(library, record, &err);
    } else if (is_done) {
        set_residency(record, RESIDENCY_WHOLE);
        if (record->arrived)
            adopt_arrived(library, record);
    } else {
        library->upload_ns = library->now_ns + UPLOAD_SPACING_NS;
    }
}

void residency_run(struct library *library) {
    struct record *record;
    while (library->now_ns >= library->upload_ns && (record = most_urgent_upload(library)))
        upload(library, record);
}

int64_t residency_wake_ns(const struct library *library) {
    return most_urgent_upload(library) ? library->upload_ns : NEVER_NS;
}
