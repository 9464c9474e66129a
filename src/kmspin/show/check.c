/* Going through all that the show could come to, for "kmspin check". */
#include <string.h>

#include "show/engine/state.h"
#include "show/items/kind.h"

struct check {
    struct show *show;
    struct show_waiter waiter;
    const struct check_listener *listener;
    struct hash_set *remarks; /* the remarks given so far, as a picture may be on several faces */
};

static void tell_remarks(const struct check *check, const struct asset *asset, const char *path) {
    const struct flat_file *file = &asset->file;
    for (size_t at = 0; at < file->remarks_bytes; at += strlen(file->remarks + at) + 1) {
        char line[ERROR_TEXT_SIZE];
        bool is_model = file->kind == FLAT_MODEL;
        if (is_model || file->kind == FLAT_CATALOG)
            text_format(line, sizeof line, "%s%s", is_model ? "  " : "", file->remarks + at);
        else
            text_format(line, sizeof line, "%s: %s", path, file->remarks + at);
        text_make_printable(line);
        if (is_model || hash_set_add(check->remarks, hash_text(HASH_START, line)))
            check->listener->on_remark(line);
    }
}

static void await_entry(const struct check *check, const struct library_entry *entry) {
    while (entry && entry->is_pending)
        library_run(check->show->library, show_wait_for_library(check->show, check->waiter));
}

/* A temporary failure is reported too, as the command does not wait for a retry. */
static void check_entry(const void *context, const struct library_entry *entry) {
    const struct check *check = context;
    struct show *show = check->show;
    await_entry(check, entry);
    entry_report(entry, &show->failures.problems);
    show->failures.version++;
    if (!entry || !entry->asset)
        return;
    if (entry->request->kind == IMPORT_MODEL)
        check->listener->on_model(entry->request->subject, &entry->asset->model);
    tell_remarks(check, entry->asset, entry->request->subject);
}

static void check_item(const struct check *check, struct playlist *playlist, int index) {
    struct show *show = check->show;
    struct live_item *live = live_item_create(show->library, playlist, &show->screens,
                                              (struct item_start){.visit.item = index});
    if (live->environment && !live->environment->request->subject[0]) {
        library_release(show->library, live->environment); /* the built-in studio needs no check */
        live->environment = NULL;
    }
    /* A picture's overlays are asked for only once the picture has loaded. */
    for (int slot = 0; slot < SLOTS_MAX; slot++)
        await_entry(check, live->slots[slot].entry);
    live_item_take_news(live);
    struct item_entries entries;
    live_item_entries(live, &entries);
    for (int i = 0; i < entries.count; i++)
        check_entry(check, entries.all[i]);
    if (live->ops->check)
        live->ops->check(
            live, playlist,
            &(struct item_checker){check, check_entry, check->listener->on_hidden_picture});
    show_report_hidden_pictures(&live->item, &show->failures.problems);
    show->failures.version++;
    live_item_destroy(live);
}

static void list_schedules(const struct check *check, const struct catalog *catalog) {
    static const char *const states[] = {
        [FOLDER_OPEN] = "playing now", [FOLDER_DISPLACED] = "not while an exclusive folder plays",
        [FOLDER_CLOSED] = "not now",   [FOLDER_IN_DOUBT] = "not while the clock cannot be trusted",
        [FOLDER_OFF] = "not now",      [FOLDER_EXPIRED] = "over",
        [FOLDER_WITHHELD] = "not now"};
    const struct folder_schedules *schedules = playlist_schedules(check->show->playlist);
    for (int i = 0; catalog->scheduled_count > 0 && i < catalog->item_count; i++) {
        const struct catalog_item *item = &catalog->items[i];
        char when[2048];
        folder_schedules_describe(catalog, item->folder, when, sizeof when);
        enum folder_state state = schedules->states[item->folder];
        bool is_lost =
            state == FOLDER_OPEN && playlist_find(check->show->playlist, item->path_hash) < 0;
        check->listener->on_schedule(item->model ? item->model
                                                 : catalog->folders[item->folder].path,
                                     when, is_lost ? "due, but it cannot be shown" : states[state]);
    }
}

/* Decoding thousands of files would only delay the message that there are too many. */
static bool is_over_limit(const struct show *show) {
    const struct problems *problems = show_problems(show).in_listing;
    for (int i = 0; i < problems->count; i++)
        if (problems->all[i].about.code == PROBLEM_OVER_LIMIT)
            return true;
    return false;
}

void show_check(struct show *show, struct show_waiter waiter,
                const struct check_listener *listener) {
    show_await_playlist(show, waiter);
    struct hash_set remarks = {0};
    struct check check = {show, waiter, listener, &remarks};
    const struct catalog *catalog = show->catalog ? &show->catalog->catalog : NULL;
    struct playlist *at_any_time =
        playlist_create(&show->settings, &show->content, catalog, &(struct hash_set){0}, NULL,
                        screens_aspect(&show->screens));
    int count = is_over_limit(show) ? 0 : playlist_timeline(at_any_time).count;
    for (int index = 0; index < count; index++)
        check_item(&check, at_any_time, index);
    playlist_destroy(at_any_time);
    if (catalog) {
        tell_remarks(&check, show->catalog, NULL);
        list_schedules(&check, catalog);
    }
    hash_set_clear(&remarks);
    show_gather_problems(show);
}
