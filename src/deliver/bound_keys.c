#include "deliver/bound_keys.h"

#include <string.h>

#include "store/ini_editor.h"
#include "store/settings_merge.h"

static bool is_date_key(const char *key) {
    return strcmp(key, "schedule.from") == 0 || strcmp(key, "schedule.until") == 0;
}

/* A value that no card or stick has brought was set on the page, and stays. */
static bool came_from_a_source(GKeyFile *sources, const char *key, const char *value) {
    g_auto(GStrv) names = g_key_file_get_groups(sources, NULL);
    for (char **name = names; *name; name++) {
        g_autofree char *text = sources_settings(sources, *name);
        g_autoptr(GHashTable) values = ini_editor_values(text ? text : "");
        if (g_strcmp0(g_hash_table_lookup(values, key), value) == 0)
            return true;
    }
    return false;
}

char *bound_keys_apply(const char *settings, const struct source *source, const char *content,
                       GKeyFile *sources) {
    const GString *text = source->settings.text;
    g_autoptr(GHashTable) present = ini_editor_values(settings),
                          own = ini_editor_values(text ? text->str : ""),
                          changes = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTableIter next;
    g_hash_table_iter_init(&next, present);
    for (void *key, *value; g_hash_table_iter_next(&next, &key, &value);) {
        bool is_stale =
            is_date_key(key) || settings_find_file(key, value, content) == NAMED_FILE_MISSING;
        if (is_stale && !g_hash_table_contains(own, key) && came_from_a_source(sources, key, value))
            g_hash_table_insert(changes, key, "");
    }
    g_hash_table_iter_init(&next, own);
    for (void *key, *value; g_hash_table_iter_next(&next, &key, &value);) {
        const char *now = g_hash_table_lookup(present, key);
        bool is_own_file = settings_find_file(key, value, content) == NAMED_FILE_FOUND &&
                           (!now || came_from_a_source(sources, key, now));
        if ((is_date_key(key) || is_own_file) && g_strcmp0(now, value) != 0)
            g_hash_table_insert(changes, key, value);
    }
    return ini_editor_set_all(settings, changes);
}
