/* Reading and changing single keys, in the main settings and in the settings of each show. */
#include <errno.h>
#include <string.h>

#include "base/file.h"
#include "base/typed.h"
#include "remote/change.h"
#include "remote/handlers/handlers.h"
#include "remote/listing.h"
#include "settings/settings_text.h"
#include "store/ini_editor.h"
#include "store/settings_merge.h"

#define KEYS_CHANGED_MAX 200
#define KEY_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-, /"

/* Empty if there is no such file. */
static char *read_settings(const struct remote *remote, const char *folder, struct error *err) {
    g_autofree char *path = content_settings(remote, folder);
    size_t size;
    g_autofree char *text = path ? file_read_text(path, SETTINGS_MAX_BYTES, &size, err) : NULL;
    if (!path)
        error_set(err, "the settings file is a link that leads out of the content");
    else if (!text && err->code == ENOENT)
        return g_strdup("");
    else if (text && typed_plain_text(text, size))
        return g_steal_pointer(&text);
    else if (text)
        error_set(err, "%s: " NOT_PLAIN_TEXT, path_name(path));
    return NULL;
}

static void read_schedule(const char *text, bool is_main, struct schedule *schedule) {
    if (!is_main) {
        folder_schedule_read(schedule, text);
        return;
    }
    g_autofree struct settings *settings = g_new0(struct settings, 1);
    /* describe() reports any mistakes. */
    settings_apply_text(settings, text, strlen(text), "", NULL);
    *schedule = settings->device.schedule;
}

static void describe_problems(json_object *body, const struct problems *problems) {
    json_object *texts = json_set_array(body, "problems"),
                *details = json_set_array(body, "problem_details");
    for (int i = 0; i < problems->count; i++) {
        json_object_array_add(texts, json_text(problems->all[i].message));
        json_describe_problem(json_append_object(details), &problems->all[i]);
    }
}

/* If the settings cannot be read, the result has no keys, and the reason is among its problems. */
static json_object *describe(const struct remote *remote, const char *folder, bool is_withheld) {
    struct error err;
    struct problems problems = {0};
    g_autofree char *path = content_settings(remote, folder),
                    *read = read_settings(remote, folder, &err),
                    *name = g_build_filename(folder, path ? path_name(path) : "", NULL);
    const char *text = read ? read : "";
    json_object *body = json_object_new_object(), *keys = json_set_object(body, "keys");
    g_autoptr(GHashTable) values = ini_editor_values(text);
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(values), (GCompareFunc)strcmp);
    for (const GList *key = names; key; key = key->next)
        if (g_utf8_validate(key->data, -1, NULL))
            json_set_text(keys, key->data, g_hash_table_lookup(values, key->data));

    g_autofree struct schedule *schedule = g_new(struct schedule, 1);
    read_schedule(text, !folder[0], schedule);
    schedule->has_mistake |= is_withheld || (!read && folder[0]);
    json_object *hours = json_set_array(body, "hours");
    char line[1024];
    for (int day = 0; day < 7; day++) {
        schedule_describe_day(schedule, day, line, sizeof line);
        json_object_array_add(hours, json_text(strchr(line, ' ') + 1));
    }
    schedule_describe(schedule, line, sizeof line);
    json_set_text(body, "when", schedule_is_always_open(schedule) ? "" : line);

    if (!read)
        problems_add(&problems, ABOUT(PROBLEM_UNREADABLE_SETTINGS, name), "%s", err.text);
    settings_find_mistakes(text, !folder[0], name, &problems);
    describe_problems(body, &problems);
    problems_clear(&problems);
    return body;
}

void settings_api_get(struct request *request) {
    g_autofree char *folder = content_resolve(request, TARGET_FOLDER);
    if (folder)
        reply_json(request, MHD_HTTP_OK, describe(request->remote, request->path, false));
}

void settings_api_list_shows(struct request *request) {
    struct error err;
    g_autoptr(listing_handle) listing = listing_take(request->remote, &err);
    if (!listing) {
        reply_failure(request, &err);
        return;
    }
    json_object *list = json_object_new_array();
    for (const struct listed_file *file = listing->files; file->entry; file++) {
        if (!file->entry->is_folder)
            continue;
        json_object *show = describe(request->remote, file->entry->path, file->is_withheld);
        json_set_text(show, "path", file->entry->path);
        json_object_array_add(list, show);
    }
    reply_json(request, MHD_HTTP_OK, list);
}

/* The key and the value must each be one line of text, so that neither can add another key or a
 * section to the file. */
static bool is_plain_pair(const char *key, json_object *value) {
    return key[strspn(key, KEY_CHARACTERS)] == '\0' && strlen(key) < 100 && strchr(key, '.') &&
           g_ascii_isalpha(key[0]) && !json_object_is_type(value, json_type_object) &&
           !json_object_is_type(value, json_type_array) &&
           (!value || text_is_printable(json_object_get_string(value)));
}

/* Returns the edited settings. If they would have a new mistake, this refuses and returns NULL. */
static char *edit(struct request *request, const char *old, json_object *changes) {
    g_autofree char *text = g_strdup(old);
    json_object_object_foreach(changes, key, value) {
        if (!is_plain_pair(key, value) || strlen(text) > SETTINGS_MAX_BYTES / 2) {
            reply_refusal(
                request, MHD_HTTP_BAD_REQUEST,
                "a key must look like display.rotate, and its value must be one short line");
            return NULL;
        }
        g_autofree char *before = text,
                        *typed = g_strdup(value ? json_object_get_string(value) : "");
        if (!(text = ini_editor_set(before, key, typed_trim(typed)))) {
            reply_refusal(request, MHD_HTTP_BAD_REQUEST,
                          "%s: it has too many kinds of quotation mark; leave one kind out", key);
            return NULL;
        }
    }
    struct error err;
    if (settings_check(text, !request->path[0], NULL, (const char *const[]){old, NULL}, &err))
        return g_steal_pointer(&text);
    reply_refusal(request, MHD_HTTP_BAD_REQUEST, "%s", err.text);
    return NULL;
}

static bool save(struct change *change, const char *text) {
    struct request *request = change->request;
    g_autofree char *path = content_settings(request->remote, request->path);
    g_autoptr(GString) bytes = g_string_new(text);
    bool is_new_in_content = !g_file_test(path, G_FILE_TEST_EXISTS) &&
                             (request->path[0] || !request->remote->store.settings);
    return (!is_new_in_content || content_allows_files(request, change->top, 1)) &&
           change_start(change) && change_write(change, path, bytes, false);
}

void settings_api_patch(struct change *change, const char *) {
    struct request *request = change->request;
    g_autoptr(json_object) changes = request_json(request, json_type_object);
    if (!changes)
        return;
    if (json_object_object_length(changes) > KEYS_CHANGED_MAX) {
        reply_refusal(request, MHD_HTTP_BAD_REQUEST, "change at most %d keys at a time",
                      KEYS_CHANGED_MAX);
        return;
    }
    g_autofree char *old = read_settings(request->remote, request->path, &change->err);
    if (!old)
        reply_refusal(request, MHD_HTTP_CONFLICT, "%s, or delete it", change->err.text);
    g_autofree char *text = old ? edit(request, old, changes) : NULL;
    if (!text || (strcmp(text, old) != 0 && !save(change, text)))
        return;
    transaction_commit(change->transaction);
    reply_json(request, MHD_HTTP_OK, describe(request->remote, request->path, false));
}
