/* What the show says is wrong with the content. */
#include "show/engine/state.h"

static bool is_folder(const struct show *show) {
    return show->content.kind == CONTENT_FOLDER;
}

/* Whether the lighting, or a backdrop or logo that the main settings name, is lost. A folder's own
 * backdrop or logo does not count: it is only one more file that is left out. */
static bool has_lost_named_file(const struct live_item *live) {
    bool is_logo_lost = false;
    for (int slot = 0; slot < SLOTS_MAX; slot++)
        is_logo_lost |= entry_is_lost(live->slots[slot].overlays[OVERLAY_LOGO].entries[0]);
    return entry_is_lost(live->lighting) ||
           (!live->item.backdrop.is_confined && entry_is_lost(live->backdrop.entries[0])) ||
           (!live->item.logo.is_confined && is_logo_lost);
}

bool show_lacks_content(const struct show *show) {
    const struct live_item *current = show->sequencer.current;
    struct show_problems problems = show_problems(show);
    return live_item_has_lost_file(current) || has_lost_named_file(current) ||
           (playlist_is_all_left_out(show->playlist) && current->item.kind != ITEM_EMPTY) ||
           (is_folder(show) && show_catalog(show)->item_count == 0 &&
            problems.in_listing->count + problems.in_files->count > 0);
}

const struct library_entry *show_broken_shader(const struct show *show) {
    struct item_entries entries;
    live_item_entries(show->sequencer.current, &entries);
    for (int i = 0; i < entries.needed_count; i++) {
        const struct library_entry *entry = entries.all[i];
        if (entry->has_failed && import_request_is_for_shader(entry->request) &&
            (entry->request->kind == IMPORT_LIGHTING || !entry->request->root[0]))
            return entry;
    }
    return NULL;
}

/* It is no fault if a folder is waiting for its hours or has expired, as the owner asked for that.
 */
static bool is_any_item_kept_off_by_fault(const struct show *show) {
    const struct catalog *catalog = show_catalog(show);
    const enum folder_state *states = playlist_schedules(show->playlist)->states;
    for (int i = 0; i < catalog->item_count; i++) {
        enum folder_state state = states[catalog->items[i].folder];
        if (state == FOLDER_OPEN || state == FOLDER_IN_DOUBT || state == FOLDER_WITHHELD)
            return true;
    }
    return false;
}

enum content_state show_content_state(const struct show *show) {
    const struct live_item *current = show->sequencer.current;
    if (!current || !show->playlist)
        return CONTENT_LOADING;
    if (!is_folder(show))
        return live_item_has_lost_file(current) ? CONTENT_BROKEN : CONTENT_PLAYING;
    if (show_catalog(show)->item_count == 0) {
        struct show_problems problems = show_problems(show);
        return problems.in_listing->count > 0 || !show->catalog ? CONTENT_BROKEN : CONTENT_EMPTY;
    }
    if (!playlist_is_all_left_out(show->playlist))
        return CONTENT_PLAYING;
    return is_any_item_kept_off_by_fault(show) ? CONTENT_BROKEN : CONTENT_NOTHING_DUE;
}

static void add_folder_problems(const struct show *show, struct problems *problems) {
    const struct catalog *catalog = show_catalog(show);
    entry_report(show->listing, problems);
    if (catalog->folder_count > 0 && catalog->item_count == 0 && !show->content.may_be_empty &&
        !catalog->folders[0].backdrop && !catalog->folders[0].logo)
        problems_add(problems, ABOUT(PROBLEM_EMPTY, show->content.path),
                     "there is no picture or model in this folder");
    for (int i = 0; catalog->scheduled_count > 0 && i < catalog->folder_count; i++) {
        const enum folder_state *states = playlist_schedules(show->playlist)->states;
        int parent = catalog->folders[i].parent;
        const char *path = catalog->folders[i].path;
        if (states[i] == FOLDER_IN_DOUBT && (parent < 0 || states[parent] != FOLDER_IN_DOUBT))
            problems_add(problems, ABOUT(PROBLEM_CLOCK, path),
                         "not shown, as it has dates and the clock cannot be trusted; give the "
                         "board network time, or an RTC");
        if (show->content.lacks_timezone &&
            playlist_schedules(show->playlist)->terms[i].uses_clock && states[i] < FOLDER_OFF)
            problems_add(problems, ABOUT(PROBLEM_TIMEZONE, show->content.main_settings),
                         NO_TIMEZONE);
    }
}

void show_report_hidden_pictures(const struct item *item, struct problems *problems) {
    if (item->hidden_picture[0])
        problems_add(
            problems, ABOUT(PROBLEM_UNPLAYABLE, item->hidden_picture),
            "it never faces the viewer, as front, right, back and left each have a picture "
            "of their own; rename those four pictures, or move the others to another folder");
}

/* A temporary failure is reported only until a retry works. Other failures are in struct failures.
 */
static void add_temporary(const struct library_entry *entry, struct problems *problems) {
    if (entry_will_retry(entry))
        entry_report(entry, problems);
}

void show_gather_problems(struct show *show) {
    /* A file that is missing before the folder has been listed again has probably been deleted. */
    uint64_t version = show->failures.version + library_version(show->library);
    if (version == show->gathered_version || show_is_listing(show))
        return;
    show->gathered_version = version;
    show->problems_version++;

    struct problems *problems = &show->problems;
    problems_clear(problems);
    if (is_folder(show)) /* a lone file's own import says what is wrong with it */
        add_folder_problems(show, problems);
    problems_add_all(problems, &show->failures.problems);
    problems_add_all(problems, &show->gpu_problems);
    for (int i = 0; i < FAILURES_RETRIED_MAX; i++)
        add_temporary(show->failures.retried[i], problems);
    const struct live_item *items[] = LOADED_ITEMS(&show->sequencer);
    for (int i = 0; i < COUNT_OF(items); i++) {
        if (items[i])
            show_report_hidden_pictures(&items[i]->item, problems);
        struct item_entries entries;
        live_item_entries(items[i], &entries);
        for (int j = 0; j < entries.count; j++)
            add_temporary(entries.all[j], problems);
    }
}

struct show_problems show_problems(const struct show *show) {
    static const struct problems none;
    return (struct show_problems){&show_catalog(show)->settings_problems,
                                  show->catalog ? &show->catalog->notes : &none, &show->problems,
                                  show->problems_version};
}
