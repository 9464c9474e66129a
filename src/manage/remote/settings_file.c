#include "remote/settings_file.h"

#include <errno.h>
#include <string.h>

#include "base/file.h"
#include "base/typed.h"
#include "remote/schedule_json.h"
#include "settings/settings_text.h"
#include "store/ini_editor.h"
#include "store/settings_merge.h"

char *settings_file_read(const struct remote *remote, const char *folder, struct error *err) {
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

static void describe_problems(json_object *body, const struct problems *problems) {
    json_object *texts = json_set_array(body, "problems"),
                *details = json_set_array(body, "problem_details");
    for (int i = 0; i < problems->count; i++) {
        json_object_array_add(texts, json_text(problems->all[i].message));
        json_describe_problem(json_append_object(details), &problems->all[i]);
    }
}

json_object *settings_file_describe(const struct remote *remote, const char *folder,
                                    bool is_withheld) {
    struct error err;
    struct problems problems = {0};
    g_autofree char *path = content_settings(remote, folder),
                    *read = settings_file_read(remote, folder, &err),
                    *name = g_build_filename(folder, path ? path_name(path) : "", NULL);
    const char *text = read ? read : "";
    json_object *body = json_object_new_object(), *keys = json_set_object(body, "keys");
    g_autoptr(GHashTable) values = ini_editor_values(text);
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(values), (GCompareFunc)strcmp);
    for (const GList *key = names; key; key = key->next)
        if (g_utf8_validate(key->data, -1, NULL))
            json_set_text(keys, key->data, g_hash_table_lookup(values, key->data));

    g_autofree struct schedule *schedule = g_new(struct schedule, 1);
    schedule_of_settings(text, !folder[0], schedule);
    schedule->has_mistake |= is_withheld || (!read && folder[0]);
    json_object *hours = json_set_array(body, "hours");
    char line[1024];
    for (int day = 0; day < 7; day++) {
        schedule_describe_day(schedule, day, line, sizeof line);
        json_object_array_add(hours, json_text(strchr(line, ' ') + 1));
    }
    schedule_describe(schedule, line, sizeof line);
    json_set_text(body, "when", schedule_is_always_open(schedule) ? "" : line);
    schedule_json_describe(schedule, json_set_object(body, "schedule"));
    g_autofree char *revision = revision_of(text);
    json_set_text(body, "revision", revision);

    if (!read)
        problems_add(&problems, ABOUT(PROBLEM_UNREADABLE_SETTINGS, name), "%s", err.text);
    settings_find_mistakes(text, !folder[0], name, &problems);
    describe_problems(body, &problems);
    problems_clear(&problems);
    return body;
}

void settings_file_change(struct change *change, settings_editor *edit) {
    struct request *request = change->request;
    g_autoptr(json_object) body = request_json(request, json_type_object);
    if (!body)
        return;
    g_autofree char *old = settings_file_read(request->remote, request->path, &change->err);
    if (!old)
        reply_refusal(request, MHD_HTTP_CONFLICT, "%s, or delete it", change->err.text);
    g_autofree char *text = old && request_expects(request, old) ? edit(request, old, body) : NULL;
    if (!text)
        return;
    if (!settings_check(text, !request->path[0], NULL, (const char *const[]){old, NULL},
                        &change->err)) {
        reply_refusal(request, MHD_HTTP_BAD_REQUEST, "%s", change->err.text);
        return;
    }
    g_autofree char *path = content_settings(request->remote, request->path);
    g_autoptr(GString) bytes = g_string_new(text);
    if (strcmp(text, old) != 0 && !change_put_text(change, path, bytes, false))
        return;
    transaction_commit(change->transaction);
    reply_json(request, MHD_HTTP_OK, settings_file_describe(request->remote, request->path, false));
}
