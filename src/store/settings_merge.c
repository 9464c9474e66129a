#include "store/settings_merge.h"

#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/typed.h"
#include "content/settings_names.h"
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

const struct problem *settings_new_mistake(const struct problems *before,
                                           const struct problems *after) {
    for (int i = 0; i < after->count; i++) {
        bool is_old = false;
        for (int j = 0; j < before->count; j++)
            is_old |= strcmp(before->all[j].message, after->all[i].message) == 0;
        if (!is_old)
            return &after->all[i];
    }
    return NULL;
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
        g_list_sort(g_list_concat(g_hash_table_get_keys(present), g_hash_table_get_keys(last)),
                    (GCompareFunc)strcmp);
    char *merged = g_strdup(text);
    for (const GList *each = keys; each; each = each->next) {
        const char *key = each->data, *brought = value_in(incoming, key),
                   *now = value_in(present, key);
        bool is_other_sticks = brought[0] && now[0] && strcmp(now, value_in(other, key)) == 0;
        if (key[0] == '.' || strcmp(brought, now) == 0 ||
            strcmp(brought, value_in(last, key)) != 0 || is_other_sticks)
            continue;
        char *edited = ini_editor_set(merged, key, now);
        if (edited) {
            g_free(merged);
            merged = edited;
        }
    }
    return merged;
}

/* A mistake that the board has been living with does not stop later changes. */
static bool check(const struct merge *merge, const char *text, const char *name,
                  struct error *err) {
    struct problems before = {0}, after = {0};
    settings_find_mistakes(merge->last ? merge->last : "", true, "", &before);
    settings_find_mistakes(merge->present, true, "", &before);
    settings_find_mistakes(text, true, name ? name : "", &after);
    const struct problem *mistake = settings_new_mistake(&before, &after);
    if (mistake && name)
        error_set(err, "%s", mistake->text);
    else if (mistake)
        error_set(err, "%s, with the board's present settings: %s", merge->incoming->name,
                  mistake->message);
    problems_clear(&before);
    problems_clear(&after);
    return !mistake;
}

char *settings_merge(const struct merge *merge, struct error *err) {
    const struct incoming_settings *incoming = merge->incoming;
    if (incoming->fault) {
        error_set(err, "%s", incoming->fault);
        return NULL;
    }
    if (!incoming->text)
        return g_strdup(merge->present);
    g_autofree char *merged =
        check(merge, incoming->text->str, incoming->name, err) ? merge_keys(merge) : NULL;
    return merged && check(merge, merged, NULL, err) ? g_steal_pointer(&merged) : NULL;
}

bool settings_may_date_media(const struct incoming_settings *incoming) {
    char dates[SETTINGS_DATES_SIZE] = "";
    const GString *text = incoming->text;
    return incoming->names_dates ||
           (text && (!settings_text_read_dates(text->str, text->len, dates) || dates[0]));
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
