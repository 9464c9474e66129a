/* The targets that read what people type: settings, and the names of files. */
#include <stdlib.h>
#include <string.h>

#include "base/typed.h"
#include "content/captions.h"
#include "content/order.h"
#include "content/settings_names.h"
#include "content/sidecars.h"
#include "fuzz/targets.h"
#include "settings/keys.h"
#include "settings/settings.h"
#include "settings/settings_text.h"
#include "settings/setup.h"
#include "store/ini_editor.h"

#define SOME_MINUTE INT64_C(30'000'000) /* in January 2027 */

/* With a NUL after it, and not a byte more. */
static char *text_of(const uint8_t *bytes, size_t size) {
    return memcpy(g_malloc0(size + 1), bytes, size);
}

static void use_schedule(const struct schedule *schedule) {
    char words[200];
    schedule_describe(schedule, words, sizeof words);
    schedule_is_never_open(schedule);
    int64_t next = schedule_next_change(schedule, SOME_MINUTE);
    REQUIRE(next > SOME_MINUTE);
    REQUIRE(schedule_is_open(schedule, next - 1) == schedule_is_open(schedule, SOME_MINUTE));
}

/* As the main settings, a folder's settings, a --set argument and setup.conf. */
bool fuzz_settings(const uint8_t *bytes, size_t size) {
    g_autofree char *text = text_of(bytes, size);
    struct problems problems = {0};
    struct settings settings;
    settings_set_defaults(&settings);
    settings_apply_text(&settings, text, size, "a/kmspin.conf", &problems);
    bool ok = problems.count == 0;
    item_settings_apply_text(&settings.item, text, "a/b/kmspin.conf", &problems);
    settings_apply_argument(&settings, text, &(struct error){0});
    settings_finish(&settings);
    use_schedule(&settings.device.schedule);

    struct schedule schedule = {0};
    char dates[SETTINGS_DATES_SIZE];
    folder_schedule_read(&schedule, text);
    use_schedule(&schedule);
    settings_text_has_schedule(text, size);
    settings_text_read_dates(text, size, dates);
    free(settings_text_for_folder(text));

    write_file("setup.conf", bytes, size);
    setup_load("setup.conf", &(struct setup){0}, &problems);
    problems_clear(&problems);
    return ok;
}

static gboolean has_value_in(void *key, void *value, void *values) {
    return g_strcmp0(value, g_hash_table_lookup(values, key)) == 0;
}

/* The input's first byte picks a key, the rest of its first line is the new value, and the other
 * lines are the settings. Only that key may change, and free text must read back as it was set. */
bool fuzz_ini_editor(const uint8_t *bytes, size_t size) {
    g_autofree char *input = text_of(bytes, size);
    char *text = input[0] ? strchr(input + 1, '\n') : NULL;
    if (!text)
        return false;
    *text++ = '\0';
    const char *value = typed_trim(input + 1);
    if (!text_is_printable(value) || !typed_plain_text(text, strlen(text)))
        return false;
    const struct setting_key *row = &setting_keys[bytes[0] % setting_key_count];
    g_autofree char *key = g_strconcat(row->section, ".", row->name, NULL);
    g_autofree char *edited = ini_editor_set(text, key, value);
    if (!edited)
        return false;

    g_autoptr(GHashTable) before = ini_editor_values(text), after = ini_editor_values(edited);
    g_free(ini_editor_set_all("", before));
    const char *now = g_hash_table_lookup(after, key);
    REQUIRE(!now == !value[0]);
    if (now && row->rule.type->is_free_text && strcmp(row->section, "schedule") != 0)
        REQUIRE(strcmp(now, value) == 0);
    g_hash_table_remove(before, key);
    g_hash_table_remove(after, key);
    REQUIRE(g_hash_table_size(before) == g_hash_table_size(after));
    g_hash_table_foreach_remove(before, has_value_in, after);
    REQUIRE(g_hash_table_size(before) == 0);
    return true;
}

static void count_line(void *count, int, const char *) {
    ++*(int *)count;
}

/* The input's first line has a folder's names, with slashes between them. The other lines are its
 * order list. */
bool fuzz_names(const uint8_t *bytes, size_t size) {
    g_autofree char *input = text_of(bytes, size);
    char *list = strchr(input, '\n');
    if (!list)
        return false;
    *list++ = '\0';
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (char *rest = input, *name; (name = strsep(&rest, "/"));)
        if (name[0] && !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
            g_ptr_array_add(names, g_strdup(name));

    order_choose_file(names);
    order_sort(names, list);
    settings_name_choose((char **)names->pdata, (int)names->len);
    g_autofree char *marked = order_update_marks(names, list, NULL);
    int unmatched = 0;
    order_find_unmatched(names, marked, count_line, &unmatched);
    REQUIRE(unmatched == 0);

    g_autoptr(captions_handle) captions = captions_index(names);
    g_autoptr(sidecars_handle) sidecars = sidecars_index(names);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        captions_of(captions, name);
        captions_is_ambiguous(captions, name);
        captions_claimed_by(captions, name);
        g_free(captions_place_for(captions, name));
        g_strfreev(captions_spellings(name));
        sidecars_classify(sidecars, name, &(const char *){NULL});
    }
    return names->len > 0;
}
