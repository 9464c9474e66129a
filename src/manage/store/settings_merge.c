#include "store/settings_merge.h"

#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/typed.h"
#include "content/settings_names.h"
#include "settings/keys.h"
#include "settings/settings_text.h"
#include "store/ini_editor.h"
#include "store/tree.h"

void settings_find_mistakes(const char *text, bool is_main, const char *name,
                            struct problems *problems) {
    g_autofree struct settings *settings = g_new(struct settings, 1);
    settings_set_defaults(settings);
    if (is_main)
        settings_apply_text(settings, text, strlen(text), name, problems);
    else
        item_settings_apply_text(&settings->item, text, name, problems);
}

static const struct problem *find_new(const struct problems *before, const struct problems *after) {
    for (int i = 0; i < after->count; i++) {
        bool is_old = false;
        for (int j = 0; j < before->count; j++)
            is_old |= strcmp(before->all[j].message, after->all[i].message) == 0;
        if (!is_old)
            return &after->all[i];
    }
    return NULL;
}

bool settings_check(const char *text, bool is_main, const char *name, const char *const *earlier,
                    struct error *err) {
    struct problems before = {0}, after = {0};
    for (; *earlier; earlier++)
        settings_find_mistakes(*earlier, is_main, "", &before);
    settings_find_mistakes(text, is_main, name ? name : "", &after);
    const struct problem *mistake = find_new(&before, &after);
    if (mistake) {
        g_autoptr(GString) why = g_string_new(name ? mistake->text : mistake->message);
        /* Refused settings withhold no folder. */
        g_string_replace(why, WITHHELD_MEANWHILE, "", 0);
        error_set(err, "%s", why->str);
    }
    problems_clear(&before);
    problems_clear(&after);
    return !mistake;
}

char *settings_read_present(const struct store *store) {
    g_autofree char *path = history_settings(store);
    size_t size;
    g_autofree char *text = file_read_text(path, SETTINGS_MAX_BYTES, &size, &(struct error){0});
    return g_strdup(text && typed_plain_text(text, size) ? text : "");
}

/* A key that is not set counts as empty. */
static const char *value_in(GHashTable *values, const char *key) {
    const char *value = g_hash_table_lookup(values, key);
    return value ? value : "";
}

static char *merge_keys(const struct merge *merge) {
    const char *text = merge->incoming->text->str;
    g_autoptr(GHashTable) incoming = ini_editor_values(text),
                          present = ini_editor_values(merge->present),
                          last = ini_editor_values(merge->last ? merge->last : ""),
                          other = ini_editor_values(merge->other_stick ? merge->other_stick : "");
    g_autoptr(GList) keys =
        g_list_concat(g_hash_table_get_keys(present), g_hash_table_get_keys(last));
    g_autoptr(GHashTable) kept = g_hash_table_new(g_str_hash, g_str_equal);
    for (const GList *each = keys; each; each = each->next) {
        const char *key = each->data, *brought = value_in(incoming, key),
                   *now = value_in(present, key);
        bool has_changed = strcmp(brought, value_in(last, key)) != 0;
        bool is_other_sticks = brought[0] && now[0] && strcmp(now, value_in(other, key)) == 0;
        if (!has_changed && !is_other_sticks && strcmp(brought, now) != 0)
            g_hash_table_insert(kept, each->data, (void *)now);
    }
    return ini_editor_set_all(text, kept);
}

char *settings_merge(const struct merge *merge, struct error *err) {
    const struct incoming_settings *incoming = merge->incoming;
    if (incoming->fault) {
        error_set(err, "%s", incoming->fault);
        return NULL;
    }
    if (!incoming->text)
        return g_strdup(merge->present);
    const char *const earlier[] = {merge->present, merge->last, NULL};
    if (!settings_check(incoming->text->str, true, incoming->name, earlier, err))
        return NULL;
    g_autofree char *merged = merge_keys(merge);
    if (settings_check(merged, true, NULL, earlier, err))
        return g_steal_pointer(&merged);
    error_prefix(err, "%s, with the board's present settings", incoming->name);
    return NULL;
}

bool settings_may_date_media(const struct incoming_settings *incoming) {
    char dates[SETTINGS_DATES_SIZE] = "";
    const GString *text = incoming->text;
    return incoming->names_dates ||
           (text && (!settings_text_read_dates(text->str, text->len, dates) || dates[0]));
}

enum named_file settings_find_file(const char *key, const char *value, const char *content) {
    char name[SETTING_NAME_SIZE], on_disk[PATH_MAX];
    const struct setting_key *known = settings_name_key("", key, name);
    if (!known || !value_names_file(known->rule.type, value) || value[0] == '/')
        return NAMED_FILE_NONE;
    g_autofree char *path = g_strdelimit(g_build_filename(content, value, NULL), "\\", '/');
    path_on_disk(path, on_disk);
    return g_file_test(on_disk, G_FILE_TEST_EXISTS) ? NAMED_FILE_FOUND : NAMED_FILE_MISSING;
}

bool settings_put(const char *content, const char *text, struct error *err) {
    g_autoptr(GPtrArray) names = tree_names(content, err);
    if (!names)
        return false;
    bool has_namesake = false;
    for (guint i = 0; i < names->len; i++)
        has_namesake |= settings_name_is_namesake(names->pdata[i]);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(content, names->pdata[i], NULL);
        if (settings_name_is_likely(path, has_namesake))
            unlink(path);
    }
    g_autofree char *path = g_build_filename(content, SETTINGS_NAME, NULL);
    return !text[0] || durable_write(path, text, strlen(text), 0644, err);
}
