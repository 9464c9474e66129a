#include "taking/review.h"

#include <string.h>

#include "base/advice.h"
#include "base/clock.h"
#include "base/path.h"
#include "content/settings_names.h"
#include "settings/folder_schedules.h"
#include "settings/settings.h"
#include "store/ini_editor.h"
#include "store/inspect.h"
#include "store/settings_merge.h"

#define FILES_TRIED_MAX 30
#define PATIENCE_NS (20 * NS_PER_S)

struct review {
    const char *folder;
    struct asset *listing;
    struct folder_schedules schedules;
    GPtrArray *paths; /* of the pictures and models that may play, now or later */
    struct problems *problems;
};

static void review_clear(struct review *review) {
    folder_schedules_clear(&review->schedules);
    g_clear_pointer(&review->paths, g_ptr_array_unref);
    asset_destroy(review->listing);
}
typedef struct review review_handle;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(review_handle, review_clear)

/* The latest local time that has certainly been reached. A board's clock may be behind, but is
 * never ahead unless someone has set it wrongly. The time zone is not known here, so a folder
 * counts as expired only once it has expired in every zone. */
static struct local_time latest_sure_time(void) {
    int64_t now_s = version_time_now();
    return (struct local_time){now_s / 60 - MINUTES_PER_DAY / 2, now_s != 0};
}

static void note_closed_folders(struct review *review) {
    const struct catalog *catalog = &review->listing->catalog;
    const enum folder_state *states = review->schedules.states;
    for (int i = 0; i < catalog->folder_count; i++) {
        const struct catalog_folder *folder = &catalog->folders[i];
        if (folder->parent >= 0 && states[folder->parent] >= FOLDER_IN_DOUBT)
            continue;
        if (states[i] == FOLDER_EXPIRED)
            problems_add(review->problems, ABOUT(PROBLEM_SCHEDULE, folder->path),
                         "its last day has passed; change \"until\" in its settings");
        else if (states[i] == FOLDER_OFF)
            problems_add(review->problems, ABOUT(PROBLEM_SCHEDULE, folder->path),
                         "its schedule is off on every day");
        else if (states[i] == FOLDER_IN_DOUBT)
            problems_add(review->problems, ABOUT(PROBLEM_CLOCK, folder->path),
                         "it has dates, and waits until the board knows the time");
    }
}

static bool list(struct review *review, struct error *err) {
    char settings[PATH_MAX];
    settings_name_find(review->folder, settings);
    if (!(review->listing = inspect_folder(review->folder, settings, err)))
        return false;
    const struct catalog *catalog = &review->listing->catalog;
    struct local_time time = latest_sure_time();
    review->schedules = folder_schedules_at(catalog, &time);
    review->paths = g_ptr_array_new();
    for (const struct catalog_item *item = catalog->items;
         item < catalog->items + catalog->item_count; item++) {
        if (review->schedules.states[item->folder] >= FOLDER_OFF)
            continue;
        if (item->model)
            g_ptr_array_add(review->paths, (void *)item->model);
        for (int i = item->first_picture; i < item->first_picture + item->picture_count; i++)
            if (!catalog->pictures[i].is_broken)
                g_ptr_array_add(review->paths, (void *)catalog->pictures[i].path);
    }
    problems_add_all(review->problems, &catalog->settings_problems);
    problems_add_all(review->problems, &review->listing->notes);
    note_closed_folders(review);
    return true;
}

static bool try_file(struct review *review, const char *path) {
    struct error err;
    g_autoptr(asset_handle) asset = inspect_file(path, review->folder, &err);
    if (asset)
        problems_add_all(review->problems, &asset->notes);
    else
        problems_add(review->problems, ABOUT(PROBLEM_UNPLAYABLE, path), "%s", err.text);
    return asset;
}

char *review_describe(const struct problem *problem, const char *folder) {
    GString *text = g_string_new(problem->about.path);
    if (problem->about.line)
        g_string_append_printf(text, ":%d", problem->about.line);
    g_string_append_printf(text, "%s%s", text->len ? ": " : "", problem->message);
    g_autofree char *inside = g_strconcat(folder, "/", NULL);
    g_string_replace(text, inside, SHOW_FOLDER_NAME "/", 0);
    if (strcmp(problem->about.path, folder) == 0)
        g_string_prepend(g_string_erase(text, 0, (gssize)strlen(folder)),
                         "the " SHOW_FOLDER_NAME " folder");
    text_make_printable(text->str);
    return g_string_free(text, FALSE);
}

bool review_is_playable(const struct source *stick, struct error *err) {
    struct problems problems = {0};
    g_auto(review_handle) review = {stick->path, .problems = &problems};
    if (!list(&review, err))
        return false;
    bool is_playable = false;
    for (guint i = 0; !is_playable && i < MIN_OF(review.paths->len, FILES_TRIED_MAX); i++)
        is_playable = try_file(&review, review.paths->pdata[i]);
    g_autofree char *cause = problems.count ? review_describe(problems.all, stick->path)
                                            : g_strdup("it has no picture or model");
    problems_clear(&problems);
    return is_playable || error_set(err, "nothing on it plays: %s", cause);
}

static void check_timezone(const struct review *review, const struct store *store) {
    g_autofree char *text = settings_read_present(store);
    g_autoptr(GHashTable) values = ini_editor_values(text);
    const char *zone = g_hash_table_lookup(values, "schedule.timezone");
    const struct catalog *catalog = &review->listing->catalog;
    bool needs_zone = false;
    for (int i = 0; i < catalog->folder_count; i++)
        needs_zone |= catalog->folders[i].schedule && review->schedules.states[i] < FOLDER_OFF;
    if (system_is_image() && needs_zone && !(zone && zone[0]))
        problems_add(review->problems, ABOUT(PROBLEM_TIMEZONE, ""), NO_TIMEZONE);
}

void review_version(const struct store *store, int number, const struct source *stick,
                    struct problems *problems) {
    g_autofree char *folder = version_path(store, number, VERSION_CONTENT);
    g_auto(review_handle) review = {folder, .problems = problems};
    struct error err;
    if (!list(&review, &err)) {
        problems_add(problems, ABOUT(PROBLEM_TEMPORARY, ""), "it could not be checked: %s",
                     err.text);
        return;
    }
    g_autoptr(GHashTable) fresh = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < stick->files->len; i++)
        if (SOURCE_FILE(stick, i)->is_new)
            g_hash_table_add(fresh, SOURCE_FILE(stick, i)->path);
    int64_t until_ns = clock_now_ns() + PATIENCE_NS;
    for (guint i = 0; i < review.paths->len && clock_now_ns() < until_ns; i++) {
        char file[PATH_MAX];
        path_on_disk(review.paths->pdata[i], file);
        if (i < FILES_TRIED_MAX || g_hash_table_contains(fresh, file + strlen(folder) + 1))
            try_file(&review, review.paths->pdata[i]);
    }
    check_timezone(&review, store);
}
