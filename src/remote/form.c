/* The main settings and those of each show, a key at a time. */
#include <errno.h>
#include <string.h>

#include "base/file.h"
#include "remote/api.h"
#include "remote/content.h"
#include "remote/ini_editor.h"
#include "settings/settings.h"
#include "settings/typed.h"

#define KEYS_CHANGED_MAX 200
#define KEY_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-, /"

/* Empty if there is no such file. */
static char *read_settings(const struct remote *remote, const char *folder, struct error *err) {
    g_autofree char *path = content_settings(remote, folder);
    size_t size;
    g_autofree char *text = file_read_text(path, SETTINGS_MAX_BYTES, &size, err);
    if (!text)
        return err->code == ENOENT ? g_strdup("") : NULL;
    if (typed_plain_text(text, size))
        return g_steal_pointer(&text);
    error_set(err, "%s: " NOT_PLAIN_TEXT, path);
    return NULL;
}

/* Without their lines, which a change moves. */
static GPtrArray *mistakes_in(const char *text, bool is_main, struct schedule *schedule) {
    g_autofree struct settings *settings = g_new(struct settings, 1);
    struct problems problems = {0};
    settings_set_defaults(settings);
    if (is_main) {
        settings_apply_text(settings, text, strlen(text), "", &problems);
        *schedule = settings->device.schedule;
    } else {
        item_settings_apply_text(&settings->item, text, "", &problems);
        folder_schedule_read(schedule, text);
    }
    GPtrArray *mistakes = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < problems.count; i++)
        g_ptr_array_add(mistakes, g_strdup(problems.all[i].text +
                                           strspn(problems.all[i].text, ":0123456789 ")));
    problems_clear(&problems);
    return mistakes;
}

static json_object *describe(const char *text, bool is_main) {
    json_object *body = json_object_new_object(), *keys = json_set_object(body, "keys");
    g_autoptr(GHashTable) values = ini_editor_values(text);
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(values), (GCompareFunc)strcmp);
    for (const GList *name = names; name; name = name->next)
        if (g_utf8_validate(name->data, -1, NULL))
            json_set_text(keys, name->data, g_hash_table_lookup(values, name->data));

    g_autofree struct schedule *schedule = g_new(struct schedule, 1);
    g_autoptr(GPtrArray) mistakes = mistakes_in(text, is_main, schedule);
    json_object *hours = json_set_array(body, "hours"),
                *problems = json_set_array(body, "problems");
    char line[1024];
    for (int day = 0; day < 7; day++) {
        schedule_describe_day(schedule, day, line, sizeof line);
        json_object_array_add(hours, json_text(strchr(line, ' ') + 1));
    }
    schedule_describe(schedule, line, sizeof line);
    json_set_text(body, "when", schedule_is_always_open(schedule) ? "" : line);
    for (guint i = 0; i < mistakes->len; i++)
        json_object_array_add(problems, json_text(mistakes->pdata[i]));
    return body;
}

void form_get(struct request *request) {
    g_autofree char *folder = content_resolve_folder(request);
    struct error err;
    g_autofree char *text = folder ? read_settings(request->remote, request->path, &err) : NULL;
    if (text)
        reply_json(request, MHD_HTTP_OK, describe(text, !request->path[0]));
    else if (folder)
        reply_failure(request, &err);
}

void form_list_shows(struct request *request) {
    g_autofree char *top = content_folder(request->remote);
    struct error err;
    g_autoptr(GArray) entries = tree_list(top, &err);
    if (!entries) {
        reply_failure(request, &err);
        return;
    }
    json_object *list = json_object_new_array();
    for (guint i = 0; i < entries->len; i++) {
        const struct tree_entry *entry = &g_array_index(entries, struct tree_entry, i);
        if (!entry->is_folder)
            continue;
        g_autofree char *text = read_settings(request->remote, entry->path, &err);
        json_object *show = describe(text ? text : "", false);
        json_set_text(show, "path", entry->path);
        json_object_array_add(list, show);
    }
    reply_json(request, MHD_HTTP_OK, list);
}

/* Text that is one line, so that it can never be a key or a section of its own. */
static bool is_plain_pair(const char *key, json_object *value) {
    return key[strspn(key, KEY_CHARACTERS)] == '\0' && strlen(key) < 100 && strchr(key, '.') &&
           g_ascii_isalpha(key[0]) && !json_object_is_type(value, json_type_object) &&
           !json_object_is_type(value, json_type_array) &&
           (!value || text_is_printable(json_object_get_string(value)));
}

/* The new text. If it would have a new mistake, this refuses and returns NULL. */
static char *edit(struct request *request, json_object *changes) {
    struct error err;
    g_autofree char *folder = content_resolve_folder(request);
    g_autofree char *text = folder ? read_settings(request->remote, request->path, &err) : NULL;
    if (!text) {
        if (folder)
            reply_failure(request, &err);
        return NULL;
    }
    struct schedule unused;
    g_autoptr(GPtrArray) before = mistakes_in(text, !request->path[0], &unused);
    json_object_object_foreach(changes, key, value) {
        if (!is_plain_pair(key, value) || strlen(text) > SETTINGS_MAX_BYTES / 2) {
            reply_refusal(request, MHD_HTTP_BAD_REQUEST,
                          "a key is such as display.rotate, and its value one short line");
            return NULL;
        }
        g_autofree char *old = text, *typed = g_strdup(value ? json_object_get_string(value) : "");
        text = ini_editor_set(old, key, typed_trim(typed));
    }
    g_autoptr(GPtrArray) after = mistakes_in(text, !request->path[0], &unused);
    for (guint i = 0; i < after->len; i++) {
        if (!g_ptr_array_find_with_equal_func(before, after->pdata[i], g_str_equal, NULL)) {
            reply_refusal(request, MHD_HTTP_BAD_REQUEST, "%s", (char *)after->pdata[i]);
            return NULL;
        }
    }
    return g_steal_pointer(&text);
}

void form_patch(struct request *request) {
    g_autoptr(json_object) changes = request_json(request, json_type_object);
    if (changes && json_object_object_length(changes) > KEYS_CHANGED_MAX) {
        reply_refusal(request, MHD_HTTP_BAD_REQUEST, "change at most %d keys at a time",
                      KEYS_CHANGED_MAX);
        return;
    }
    g_autofree char *trial = changes ? edit(request, changes) : NULL;
    g_autoptr(change_handle) change = trial ? change_begin(request) : NULL;
    g_autofree char *text = change ? edit(request, changes) : NULL;
    if (!text)
        return;
    g_autofree char *path = content_settings(request->remote, request->path);
    struct error err;
    if (durable_write(path, text, strlen(text), 0644, &err))
        reply_json(request, MHD_HTTP_OK, describe(text, !request->path[0]));
    else
        reply_failure(request, &err);
}
