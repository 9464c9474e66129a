/* Reading and changing the main settings and the settings of each show. */
#include <string.h>

#include "base/typed.h"
#include "remote/handlers/handlers.h"
#include "remote/schedule_json.h"
#include "remote/settings_file.h"
#include "settings/settings.h"
#include "store/ini_editor.h"

#define KEYS_CHANGED_MAX 200
#define KEY_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-, /"

void settings_api_get(struct request *request) {
    g_autofree char *folder = content_resolve(request, TARGET_FOLDER);
    if (folder)
        reply_json(request, MHD_HTTP_OK,
                   settings_file_describe(request->remote, request->path, false));
}

/* The key and the value must each be one line of text, so that neither can add another key or a
 * section to the file. A key that the file has already is safe, however it is spelled. */
static bool is_plain_pair(const char *key, json_object *value, GHashTable *present) {
    bool is_plain_key = key[strspn(key, KEY_CHARACTERS)] == '\0' && strlen(key) < 100 &&
                        strchr(key, '.') && g_ascii_isalpha(key[0]);
    return (is_plain_key || g_hash_table_contains(present, key)) &&
           !json_object_is_type(value, json_type_object) &&
           !json_object_is_type(value, json_type_array) &&
           (!value || text_is_printable(json_object_get_string(value)));
}

static char *edit_keys(struct request *request, const char *old, json_object *changes) {
    if (json_object_object_length(changes) > KEYS_CHANGED_MAX) {
        reply_refusal(request, MHD_HTTP_BAD_REQUEST, "change at most %d keys at a time",
                      KEYS_CHANGED_MAX);
        return NULL;
    }
    g_autoptr(GHashTable) present = ini_editor_values(old);
    g_autofree char *text = g_strdup(old);
    json_object_object_foreach(changes, key, value) {
        if (!is_plain_pair(key, value, present) || strlen(text) > SETTINGS_MAX_BYTES / 2) {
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
    return g_steal_pointer(&text);
}

void settings_api_patch(struct change *change, const char *) {
    settings_file_change(change, edit_keys);
}

static char *edit_schedule(struct request *request, const char *old, json_object *body) {
    struct error err;
    char *text = schedule_json_apply(body, old, !request->path[0], &err);
    if (!text)
        reply_refusal(request, MHD_HTTP_BAD_REQUEST, "%s", err.text);
    return text;
}

void settings_api_put_schedule(struct change *change, const char *) {
    settings_file_change(change, edit_schedule);
}
