/* Changing the order in which a folder plays. */
#include <string.h>

#include "remote/handlers/handlers.h"
#include "remote/ordering.h"

/* The names are borrowed from the list. */
static GPtrArray *read_names(struct request *request, json_object *list) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    bool ok = json_object_is_type(list, json_type_array);
    for (size_t i = 0; ok && i < json_object_array_length(list); i++) {
        json_object *name = json_object_array_get_idx(list, i);
        ok = json_object_is_type(name, json_type_string) &&
             !strpbrk(json_object_get_string(name), "/\r\n");
        g_ptr_array_add(names, (void *)json_object_get_string(name));
    }
    if (ok)
        return g_steal_pointer(&names);
    reply_refusal(request, MHD_HTTP_BAD_REQUEST, "list the names in that folder, with no path");
    return NULL;
}

static GHashTable *set_of(const GPtrArray *names) {
    GHashTable *set = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < names->len; i++)
        g_hash_table_add(set, names->pdata[i]);
    return set;
}

/* Puts each deleted file of the old order after the name that it followed. */
static void keep_deleted(GPtrArray *names, const GPtrArray *old, const char *folder) {
    g_autoptr(GHashTable) listed = set_of(names);
    const char *last = NULL;
    for (guint i = 0; i < old->len; i++) {
        g_autofree char *path = g_build_filename(folder, old->pdata[i], NULL);
        guint place = 0;
        if (!g_hash_table_contains(listed, old->pdata[i])) {
            if (g_file_test(path, G_FILE_TEST_EXISTS))
                continue;
            bool has_last =
                last && g_ptr_array_find_with_equal_func(names, last, g_str_equal, &place);
            g_ptr_array_insert(names, (int)place + has_last, old->pdata[i]);
        }
        last = old->pdata[i];
    }
}

void order_put(struct change *change, const char *folder) {
    struct request *request = change->request;
    g_autoptr(json_object) list = request_json(request, json_type_array);
    g_autoptr(GPtrArray) names = list ? read_names(request, list) : NULL,
                         old = names ? ordering_read(change, request->path) : NULL;
    if (!old)
        return;
    if (names->len > 0) /* an empty list asks for the order of the names */
        keep_deleted(names, old, folder);
    if (ordering_write(change, request->path, names))
        change_commit(change, MHD_HTTP_OK);
}

/* This moves only the files that it names, so it cannot undo what another client has moved. */
void order_patch(struct change *change, const char *) {
    struct request *request = change->request;
    g_autoptr(json_object) body = request_json(request, json_type_object);
    g_autoptr(GPtrArray) moved = body ? read_names(request, json_member(body, "names")) : NULL,
                         old = moved ? ordering_read(change, request->path) : NULL;
    if (!old)
        return;
    const char *before = json_get_text(body, "before");
    g_autoptr(GHashTable) known = set_of(old), leaving = set_of(moved);
    bool is_known = !before[0] || g_hash_table_contains(known, before);
    for (guint i = 0; i < moved->len; i++)
        is_known &= g_hash_table_contains(known, moved->pdata[i]);
    if (!is_known) {
        reply_coded(request, MHD_HTTP_CONFLICT, "changed",
                    "one of those files is no longer there; look at the order again");
        return;
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i <= old->len; i++) {
        const char *name = i < old->len ? old->pdata[i] : "";
        if (strcmp(name, before) == 0)
            g_ptr_array_extend(names, moved, NULL, NULL);
        if (name[0] && !g_hash_table_contains(leaving, name))
            g_ptr_array_add(names, old->pdata[i]);
    }
    if (ordering_write(change, request->path, names))
        change_commit(change, MHD_HTTP_OK);
}
