#include "remote/survey.h"

#include <string.h>

#include "base/file.h"
#include "content/names.h"
#include "remote/content.h"
#include "remote/lock.h"

static struct surveyed_file *find_exactly(const struct survey *survey, const char *path) {
    const char *inner = g_str_has_prefix(path, survey->top) ? path + strlen(survey->top) : "";
    return g_hash_table_lookup(survey->by_path, inner + strspn(inner, "/"));
}

struct surveyed_file *survey_find(const struct survey *survey, const char *top, const char *path) {
    if (!g_str_has_prefix(path, top))
        return NULL;
    g_autofree char *inner = g_strdup(path + strlen(top) + strspn(path + strlen(top), "/"));
    struct surveyed_file *file;
    while (!(file = g_hash_table_lookup(survey->by_path, inner)) && strchr(inner, '/'))
        *strrchr(inner, '/') = '\0';
    return file && !file->entry->is_folder ? file : NULL;
}

static void note_use(struct survey *survey, const char *path, const char *kind,
                     const char *caption) {
    struct surveyed_file *file = path ? survey_find(survey, survey->top, path) : NULL;
    if (!file || (file->sample && (!path_is_model(file->sample) || path_is_model(path))))
        return;
    bool is_container = path_is_zip(file->entry->path) || path_is_pdf(file->entry->path);
    if (!is_container)
        file->kind = kind;
    if (!path_is_zip(file->entry->path))
        file->caption = caption;
    if (!path_is_font(path))
        file->sample = path;
}

static void note_problems(struct survey *survey, const struct problems *problems) {
    for (int i = 0; i < problems->count; i++) {
        struct surveyed_file *file = survey_find(survey, survey->top, problems->all[i].about.path);
        if (file && !file->problem)
            file->problem = &problems->all[i];
    }
}

static void note_catalog(struct survey *survey) {
    const struct catalog *catalog = &survey->listing->catalog;
    for (int i = 0; i < catalog->picture_count; i++)
        if (!catalog->pictures[i].is_broken || name_is_picture(catalog->pictures[i].path))
            note_use(survey, catalog->pictures[i].path, "picture", catalog->pictures[i].caption);
    for (int i = 0; i < catalog->item_count; i++)
        note_use(survey, catalog->items[i].model, "model", catalog->items[i].model_caption);
    for (int i = 0; i < catalog->folder_count; i++) {
        const struct catalog_folder *folder = &catalog->folders[i];
        note_use(survey, folder->backdrop, "backdrop", NULL);
        note_use(survey, folder->logo, "logo", NULL);
        note_use(survey, folder->font, "font", NULL);
        struct surveyed_file *zip = survey_find(survey, survey->top, folder->path);
        if (zip && !zip->caption)
            zip->caption = folder->caption;
        struct surveyed_file *own = find_exactly(survey, folder->path);
        if (own)
            own->is_withheld = folder->is_withheld;
    }
    for (int i = 0; i < catalog->side_file_count; i++) {
        struct surveyed_file *file = find_exactly(survey, catalog->side_files[i].path);
        if (file && catalog->side_files[i].why)
            file->note = catalog->side_files[i].why;
        if (file && catalog->side_files[i].owner)
            file->is_used = true;
    }
    note_problems(survey, &survey->listing->notes);
    note_problems(survey, &catalog->settings_problems);
}

static const char *kind_by_name(const char *path) {
    return path_is_zip(path)    ? "zip"
           : path_is_pdf(path)  ? "pdf"
           : name_is_text(path) ? "text"
                                : "other";
}

static void fill(struct survey *survey, const struct remote *remote) {
    g_autofree char *settings = content_settings(remote, "");
    struct error err;
    if (survey->entries->len &&
        !(survey->listing = inspect_folder(survey->top, settings ? settings : "", &err)))
        problems_add(&survey->failure, ABOUT(PROBLEM_TEMPORARY, ""), "%s", err.text);
    survey->files = g_new0(struct surveyed_file, survey->entries->len + 1);
    survey->by_path = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < survey->entries->len; i++) {
        const struct tree_entry *entry = &g_array_index(survey->entries, struct tree_entry, i);
        survey->files[i] = (struct surveyed_file){entry, kind_by_name(entry->path),
                                                  .problem = survey->failure.all};
        g_hash_table_insert(survey->by_path, entry->path, &survey->files[i]);
    }
    if (survey->listing)
        note_catalog(survey);
}

static void clear(void *memory) {
    struct survey *survey = memory;
    g_clear_pointer(&survey->by_path, g_hash_table_unref);
    g_clear_pointer(&survey->entries, g_array_unref);
    asset_destroy(survey->listing);
    problems_clear(&survey->failure);
    g_free(survey->files);
    g_free(survey->top);
}

void survey_release(struct survey *survey) {
    if (survey)
        g_atomic_rc_box_release_full(survey, clear);
}

struct survey *survey_take(struct remote *remote, struct error *err) {
    LOCK_UNTIL_RETURN(&remote->survey_lock);
    g_autoptr(survey_handle) survey = g_atomic_rc_box_new0(struct survey);
    survey->top = content_folder(remote);
    if (!(survey->entries = tree_list(survey->top, err)))
        return NULL;
    survey->version = hash_text(HASH_START, survey->top);
    for (guint i = 0; i < survey->entries->len; i++) {
        const struct tree_entry *entry = &g_array_index(survey->entries, struct tree_entry, i);
        uint64_t version = entry->is_folder ? 0 : entry->version;
        survey->version =
            hash_bytes(hash_text(survey->version, entry->path), &version, sizeof version);
        if (!name_is_text(entry->path))
            survey->media_version =
                hash_bytes(hash_text(survey->media_version, entry->path), &version, sizeof version);
    }
    const struct survey *last = remote->last_survey;
    if (!last || last->version != survey->version || !last->listing ||
        last->listing->file.is_incomplete) {
        fill(survey, remote);
        survey_release(remote->last_survey);
        remote->last_survey = g_steal_pointer(&survey);
    }
    return g_atomic_rc_box_acquire(remote->last_survey);
}

struct survey *survey_recall(struct remote *remote, const char *path, struct error *err) {
    g_autofree char *top = content_folder(remote), *whole = g_build_filename(top, path, NULL);
    g_mutex_lock(&remote->survey_lock);
    struct survey *last = remote->last_survey;
    const struct surveyed_file *file = last ? g_hash_table_lookup(last->by_path, path) : NULL;
    struct stat info;
    bool is_fresh =
        file && stat(whole, &info) == 0 && tree_version_of(&info) == file->entry->version;
    last = is_fresh ? g_atomic_rc_box_acquire(last) : NULL;
    g_mutex_unlock(&remote->survey_lock);
    return last ? last : survey_take(remote, err);
}
