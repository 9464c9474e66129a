#include "taking/bound_keys.h"

#include <string.h>

#include "store/ini_editor.h"
#include "store/settings_merge.h"

static const char *const date_keys[] = {"schedule.from", "schedule.until", NULL};

static bool is_date_key(const char *key) {
    return g_strv_contains(date_keys, key);
}

/* Whether the source of the current pictures brought this value. Any other value was set on the
 * page, and stays. */
static bool came_with_pictures(GKeyFile *sources, const char *showing, const char *key,
                               const char *value) {
    g_auto(GStrv) names = g_key_file_get_groups(sources, NULL);
    for (char **name = names; *name; name++) {
        if (showing[0] && strcmp(*name, showing) != 0)
            continue;
        g_autofree char *text = sources_settings(sources, *name);
        g_autoptr(GHashTable) values = ini_editor_values(text ? text : "");
        if (g_strcmp0(g_hash_table_lookup(values, key), value) == 0)
            return true;
    }
    return false;
}

char *bound_keys_follow_pictures(const char *settings, const struct source *source,
                                 const char *content, GKeyFile *sources, const char *showing) {
    const GString *text = source->settings.text;
    g_autoptr(GHashTable) present = ini_editor_values(settings),
                          own = ini_editor_values(text ? text->str : ""),
                          changes = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTableIter next;
    g_hash_table_iter_init(&next, present);
    for (void *key, *value; g_hash_table_iter_next(&next, &key, &value);) {
        bool is_stale =
            is_date_key(key) || settings_find_file(key, value, content) == NAMED_FILE_MISSING;
        if (is_stale && !g_hash_table_contains(own, key) &&
            came_with_pictures(sources, showing, key, value))
            g_hash_table_insert(changes, key, "");
    }
    g_hash_table_iter_init(&next, own);
    for (void *key, *value; g_hash_table_iter_next(&next, &key, &value);) {
        const char *now = g_hash_table_lookup(present, key);
        bool is_own_file = settings_find_file(key, value, content) == NAMED_FILE_FOUND &&
                           (!now || came_with_pictures(sources, showing, key, now));
        if ((is_date_key(key) || is_own_file) && g_strcmp0(now, value) != 0)
            g_hash_table_insert(changes, key, value);
    }
    return ini_editor_set_all(settings, changes);
}

char *bound_keys_keep_dates(const char *settings, const char *present) {
    g_autoptr(GHashTable) merged = ini_editor_values(settings), kept = ini_editor_values(present),
                          changes = g_hash_table_new(g_str_hash, g_str_equal);
    for (const char *const *key = date_keys; *key; key++) {
        char *value = g_hash_table_lookup(kept, *key);
        if (g_strcmp0(value, g_hash_table_lookup(merged, *key)) != 0)
            g_hash_table_insert(changes, (void *)*key, value ? value : "");
    }
    return ini_editor_set_all(settings, changes);
}
