#include "assets/library.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/file.h"

#define WARM_SPACING_NS (8 * NS_PER_MS)

struct library {
    struct library_hooks hooks;
    struct entry *entries; /* oldest first */
    struct entry *working;
    struct import_job *job; /* for working */
    struct asset *arrived;  /* the job's result, while it is warmed */
    int64_t warm_ns;
};

struct library *library_create(const struct library_hooks *hooks) {
    struct library *library = alloc_zeroed(1, sizeof *library);
    if (hooks)
        library->hooks = *hooks;
    return library;
}

static void free_asset(struct library *library, struct asset **asset) {
    if (*asset && library->hooks.forget)
        library->hooks.forget(library->hooks.context, *asset);
    asset_destroy(*asset);
    *asset = NULL;
}

static void stop_work(struct library *library) {
    import_destroy(library->job);
    free_asset(library, &library->arrived);
    library->job = NULL;
    library->working = NULL;
}

void library_destroy(struct library *library) {
    if (!library)
        return;
    while (library->entries)
        library_give_back(library, library->entries);
    free(library);
}

struct entry *library_borrow(struct library *library, const struct import_request *request) {
    uint64_t key = import_request_key(request);
    struct entry **link = &library->entries;
    while (*link && (*link)->key != key)
        link = &(*link)->next;
    if (!*link) {
        *link = alloc_zeroed(1, sizeof **link);
        **link = (struct entry){.request = *request, .is_pending = true, .key = key};
    }
    (*link)->borrowers++;
    return *link;
}

void library_give_back(struct library *library, struct entry *entry) {
    if (!entry || --entry->borrowers > 0)
        return;
    if (library->working == entry)
        stop_work(library);
    struct entry **link = &library->entries;
    while (*link != entry)
        link = &(*link)->next;
    *link = entry->next;
    free_asset(library, &entry->asset);
    free(entry);
}

bool library_holds(const struct library *library, const char *path) {
    for (const struct entry *entry = library->entries; entry; entry = entry->next)
        if (entry->asset && strcmp(entry->request.subject, path) == 0)
            return true;
    return false;
}

bool library_has_read(const struct library *library, const char *path) {
    for (const struct entry *entry = library->entries; entry; entry = entry->next) {
        size_t at = 0;
        for (const char *source;
             entry->asset && (source = flat_next_source(&entry->asset->file, &at));)
            if (file_is_same(source, path))
                return true;
    }
    return false;
}

char *library_copy_sources(const struct library *library, size_t *size) {
    char *sources = alloc_zeroed(1, 1);
    *size = 0;
    for (const struct entry *entry = library->entries; entry; entry = entry->next) {
        if (!entry->asset)
            continue;
        const struct flat_file *file = &entry->asset->file;
        sources = alloc_resized(sources, *size + file->sources_bytes, 1);
        memcpy(sources + *size, file->sources, file->sources_bytes);
        *size += file->sources_bytes;
    }
    return sources;
}

void library_watch(const struct library *library, struct watch *watch) {
    for (const struct entry *entry = library->entries; entry; entry = entry->next) {
        if (entry->request.kind == IMPORT_CATALOG || entry->request.kind == IMPORT_TEXT)
            continue;
        watch_add(watch, entry->request.subject);
        /* It may be waiting for a file that it names. */
        if (entry->has_failed && entry->request.kind == IMPORT_MODEL)
            watch_add_folder(watch, entry->request.root);
        size_t at = 0;
        for (const char *source;
             entry->asset && (source = flat_next_source(&entry->asset->file, &at));)
            watch_add(watch, source);
    }
}

void library_report(const struct entry *entry, struct problems *problems) {
    if (!entry || entry->is_pending)
        return;
    if (entry->has_failed)
        problems_add(problems, "%s", entry->error.text);
    else
        asset_report_notes(entry->asset, problems);
}

void library_refresh(struct library *library, bool retry_failed) {
    for (struct entry *entry = library->entries; entry; entry = entry->next) {
        /* These read other files too. A folder may have thousands, too many to check here. */
        bool reads_others =
            entry->request.kind == IMPORT_CATALOG || entry->request.kind == IMPORT_MODEL;
        bool changed = entry->request.kind == IMPORT_CATALOG ||
                       flat_stamp(entry->request.subject) != entry->stamp;
        if (entry == library->working && changed)
            stop_work(library);
        if (entry->has_failed)
            entry->is_pending |= changed || retry_failed || reads_others;
        else if (entry->asset)
            entry->is_pending |= changed || !flat_is_fresh(&entry->asset->file);
    }
}

static struct entry *first_pending(const struct library *library) {
    struct entry *entry = library->entries;
    while (entry && !entry->is_pending)
        entry = entry->next;
    return entry;
}

int library_fd(const struct library *library) {
    return library->job ? import_fd(library->job) : -1;
}

int64_t library_wake_ns(const struct library *library) {
    if (library->arrived)
        return library->warm_ns;
    if (library->job)
        return import_deadline_ns(library->job);
    return first_pending(library) ? 0 : NEVER_NS;
}

bool library_run(struct library *library, int64_t now_ns) {
    if (!library->working && (library->working = first_pending(library))) {
        library->working->stamp = flat_stamp(library->working->request.subject);
        library->job =
            import_start(&library->working->request, library->working->asset != NULL, now_ns);
    }
    struct entry *entry = library->working;
    if (!entry || !import_is_done(library->job, now_ns))
        return false;
    if (!library->arrived) {
        library->arrived = import_take(library->job, &entry->error);
        library->warm_ns = now_ns;
    }
    if (library->arrived && library->hooks.warm) {
        if (now_ns < library->warm_ns)
            return false;
        library->warm_ns = now_ns + WARM_SPACING_NS;
        if (!library->hooks.warm(library->hooks.context, library->arrived))
            return false;
    }

    entry->is_pending = false;
    entry->has_failed = !library->arrived;
    if (library->arrived) {
        free_asset(library, &entry->asset);
        entry->asset = library->arrived;
        library->arrived = NULL;
    }
    stop_work(library);
    return true;
}
