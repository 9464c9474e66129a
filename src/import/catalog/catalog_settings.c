#include "catalog/catalog_settings.h"

#include "base/file.h"
#include "catalog/catalog_texts.h"
#include "content/settings_names.h"
#include "files/vfs.h"
#include "settings/settings_text.h"

struct search {
    struct result *result;
    struct folder_settings *found;
    /* The main settings hold the opening hours, and a mistake in the hours must not blank the
     * screen. So their folder is withheld only if the faulty file names a first or a last day. */
    bool holds_main;
};

/* text is NULL if the file cannot be opened. */
static void report(struct search *search, struct problem_subject about, const GString *text,
                   const char *message) {
    bool withholds =
        !search->holds_main || (text && settings_text_names_dates(text->str, text->len));
    search->found->is_withheld |= withholds;
    result_problem(search->result, about, "%s%s", message, withholds ? WITHHELD_MEANWHILE : "");
}

static bool is_same_name(const char *path, const char *other) {
    char folder[PATH_MAX], other_folder[PATH_MAX];
    path_folder(path, folder);
    path_folder(other, other_folder);
    /* The files' inodes are not compared, as two settings files with the same bytes may be hard
     * links. */
    return g_ascii_strcasecmp(path_name(path), path_name(other)) == 0 &&
           file_is_same(folder, other_folder);
}

/* The page's "Download everything" puts the main settings in this folder of the zip. */
static bool is_top_of_backup(const char *folder) {
    g_autofree char *above = g_path_get_dirname(folder);
    return name_is(folder, SHOW_FOLDER_NAME) && path_is_zip(above) && vfs_is_packed(folder);
}

static void take_dates(struct search *search, const GString *text) {
    char dates[SETTINGS_DATES_SIZE];
    search->found->is_withheld |= !settings_text_read_dates(text->str, text->len, dates);
    search->found->dates = dates[0] ? g_strdup(dates) : NULL;
}

/* kmspin reads the main settings itself, and reports their mistakes. */
static GString *read_main(struct search *search, const char *path) {
    GString *text = catalog_read_text(search->result, path, &(struct error){0});
    if (text && search->holds_main)
        take_dates(search, text);
    return text;
}

static GString *read_own(struct search *search, const char *path, bool is_backup) {
    struct error err;
    GString *text = catalog_read_text(search->result, path, &err);
    if (!text || !catalog_check_text(text, &err)) {
        report(search, ABOUT(PROBLEM_UNREADABLE_SETTINGS, path), text, err.text);
        return text;
    }
    search->found->path = g_strdup(path);
    search->found->text = is_backup ? settings_text_for_folder(text->str) : g_strdup(text->str);
    if (is_backup) {
        take_dates(search, text);
        result_remark(search->result,
                      "%s: the opening hours and the screen's settings in a backup apply only "
                      "when it is restored",
                      path);
    }
    return text;
}

static void report_ignored(struct search *search, const char *path, const GString *text,
                           const char *obeyed) {
    g_autofree char *message =
        obeyed ? g_strdup_printf("this looks like settings, but %s is obeyed; put all the lines "
                                 "in one of the two files, and delete the other",
                                 path_name(obeyed))
               : g_strdup("this looks like settings, but is not obeyed; save it as plain text, "
                          "with the name " SETTINGS_NAME);
    report(search, ABOUT(PROBLEM_IGNORED_SETTINGS, path), text, message);
}

/* Returns whether the file looks like settings, by its name or by the dates in it. */
static bool check_other(struct search *search, const char *path, bool has_namesake,
                        const char *obeyed, const GString *obeyed_text) {
    bool is_named_so = settings_name_is_likely(path, has_namesake);
    if (!is_named_so && !settings_name_may_hide(path))
        return false;
    g_autoptr(GString) text = catalog_read_text(search->result, path, &(struct error){0});
    if (!is_named_so && !(text && settings_text_has_schedule(text->str, text->len)))
        return false;
    if (text && obeyed_text && g_string_equal(text, obeyed_text))
        catalog_leave_out(search->result, path, "it is a copy of %s", path_name(obeyed));
    else
        report_ignored(search, path, text, obeyed);
    return true;
}

static const char *find_obeyed(const GPtrArray *files, const char *main) {
    for (guint i = 0; main && i < files->len; i++)
        if (g_ascii_strcasecmp(path_name(files->pdata[i]), path_name(main)) == 0 &&
            is_same_name(files->pdata[i], main) &&
            (settings_name_is_likely(main, false) ||
             settings_name_choose((char **)files->pdata, (int)files->len) < 0))
            return files->pdata[i];
    int chosen = settings_name_choose((char **)files->pdata, (int)files->len);
    return chosen < 0 ? NULL : files->pdata[chosen];
}

struct folder_settings *catalog_settings_take(struct result *result, struct folder_tree *tree,
                                              const char *main) {
    char main_folder[PATH_MAX];
    path_folder(main, main_folder);
    bool has_main = main[0] && file_is_same(main_folder, tree->path);
    bool is_backup = is_top_of_backup(tree->path);
    struct search search = {result, g_new0(struct folder_settings, 1),
                            is_backup || (has_main && file_is_same(tree->path, result->root))};
    g_autofree char *obeyed = g_strdup(find_obeyed(tree->files, has_main ? main : NULL));
    g_autoptr(GString) text = NULL;
    if (obeyed && has_main && is_same_name(obeyed, main))
        text = read_main(&search, obeyed);
    else if (obeyed)
        text = read_own(&search, obeyed, is_backup);

    bool has_namesake = false;
    for (guint i = 0; i < tree->files->len; i++)
        has_namesake |= settings_name_is_namesake(tree->files->pdata[i]);
    GPtrArray *others = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < tree->files->len; i++) {
        const char *path = tree->files->pdata[i];
        if (g_strcmp0(path, obeyed) != 0 && !(has_main && is_same_name(path, main)) &&
            !check_other(&search, path, has_namesake, obeyed, text))
            g_ptr_array_add(others, g_strdup(path));
    }
    g_ptr_array_unref(tree->files);
    tree->files = others;
    for (guint i = 0; i < tree->unreadable->len; i++)
        search.found->is_withheld |=
            !search.holds_main && settings_name_is_likely(tree->unreadable->pdata[i], has_namesake);
    return search.found;
}

void catalog_settings_free(void *memory) {
    struct folder_settings *settings = memory;
    g_free(settings->path);
    g_free(settings->text);
    g_free(settings->dates);
    g_free(settings);
}

static void add_text(struct result *result, const char *path, const char *text) {
    catalog_record(result, TAG_SETTINGS_PATH, path);
    catalog_record(result, TAG_SETTINGS, text);
    static struct item_settings scratch;
    struct problems problems = {0};
    item_settings_apply_text(&scratch, text, path, &problems);
    for (int i = 0; i < problems.count; i++) {
        g_autofree char *packed = problem_pack(problems.all[i].about, problems.all[i].message);
        catalog_record(result, TAG_SETTINGS_PROBLEM, packed);
    }
    problems_clear(&problems);
}

void catalog_settings_add(struct result *result, const struct folder_settings *settings) {
    if (settings->text)
        add_text(result, settings->path, settings->text);
    const char *text = settings->dates ? settings->dates : settings->text;
    struct schedule schedule;
    folder_schedule_read(&schedule, text ? text : "");
    if (settings->is_withheld)
        catalog_record(result, TAG_WITHHELD, "");
    else if (!schedule_is_always_open(&schedule) || schedule.is_exclusive)
        catalog_record(result, TAG_SCHEDULED, settings->dates ? settings->dates : "");
}
