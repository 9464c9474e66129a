#include "remote/trash.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "remote/api.h"
#include "remote/captions.h"
#include "remote/content.h"
#include "remote/lock.h"

#define DELETIONS_KEPT 50

char *trash_folder(const struct remote *remote) {
    return g_build_filename(remote->deliveries ? remote->deliveries : remote->state, TRASH_NAME,
                            NULL);
}

/* Each deletion is a folder with a number for a name, which holds the files under their paths. */
static char *folder_of(const struct remote *remote, int number) {
    g_autofree char *trash = trash_folder(remote);
    return g_strdup_printf("%s/%d", trash, number);
}

struct span {
    int oldest, newest, count;
};

static struct span span_of(const struct remote *remote) {
    struct span span = {0};
    g_autofree char *trash = trash_folder(remote);
    g_autoptr(GDir) listing = g_dir_open(trash, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        int number = (int)strtol(name, NULL, 10);
        span.oldest = span.count++ ? MIN_OF(span.oldest, number) : number;
        span.newest = MAX_OF(span.newest, number);
    }
    return span;
}

static bool drop_oldest(const struct remote *remote) {
    int oldest = span_of(remote).oldest;
    g_autofree char *folder = folder_of(remote, oldest);
    if (oldest > 0)
        durable_remove_all(folder);
    return oldest > 0 && !g_file_test(folder, G_FILE_TEST_EXISTS);
}

bool trash_drop_oldest(struct remote *remote) {
    LOCK_UNTIL_RETURN(&remote->change_lock);
    return drop_oldest(remote);
}

/* A folder goes in one step if it can, and else a file at a time. */
static bool move(const char *from, const char *to, struct error *err) {
    if (!g_file_test(from, G_FILE_TEST_IS_DIR) || g_file_test(from, G_FILE_TEST_IS_SYMLINK))
        return durable_move(from, to, err);
    if (!g_file_test(to, G_FILE_TEST_EXISTS) && durable_rename(from, to, err))
        return true;
    g_autoptr(GDir) listing = g_dir_open(from, 0, NULL);
    bool ok = durable_make_folder(to, err);
    for (const char *name; ok && listing && (name = g_dir_read_name(listing));) {
        g_autofree char *inner = g_build_filename(from, name, NULL),
                        *target = g_build_filename(to, name, NULL);
        ok = move(inner, target, err);
    }
    rmdir(from);
    return ok;
}

void trash_delete(struct request *request) {
    g_autofree char *before = content_resolve_existing(request, G_FILE_TEST_EXISTS);
    g_autoptr(change_handle) change = before ? change_begin(request) : NULL;
    g_autofree char *path = change ? content_resolve_existing(request, G_FILE_TEST_EXISTS) : NULL;
    if (!path)
        return;
    struct span span = span_of(request->remote);
    /* Never one that has been undone, whose page may still offer to undo it. */
    static int last_number;
    int number = last_number = MAX_OF(span.newest, last_number) + 1;
    g_autofree char *folder = folder_of(request->remote, number);
    g_autofree char *to = g_build_filename(folder, request->path, NULL),
                    *above = g_path_get_dirname(to);
    g_autofree char *caption =
        request_has_option(request, "with", "caption") ? captions_own_file(path) : NULL;
    g_autofree char *caption_to =
        caption ? g_build_filename(above, path_name(caption), NULL) : NULL;
    struct error err;
    if (!move(path, to, &err) || (caption && !move(caption, caption_to, &err))) {
        reply_failure(request, &err);
        return;
    }
    for (int count = span.count; count >= DELETIONS_KEPT && drop_oldest(request->remote); count--)
        continue;
    json_object *body = json_object_new_object();
    json_set_count(body, "undo", number);
    reply_json(request, MHD_HTTP_OK, body);
}

static bool has_free_names(struct request *request, const char *folder) {
    struct error err;
    g_autoptr(GArray) entries = tree_list(folder, &err);
    if (!entries)
        return reply_failure(request, &err);
    for (guint i = 0; i < entries->len; i++) {
        const struct tree_entry *entry = &g_array_index(entries, struct tree_entry, i);
        g_free(request->path);
        request->path = g_strdup(entry->path);
        g_autofree char *path = content_resolve(request);
        if (!path)
            return false;
        if (g_file_test(path, G_FILE_TEST_EXISTS) &&
            !(entry->is_folder && g_file_test(path, G_FILE_TEST_IS_DIR)))
            return reply_refusal(request, MHD_HTTP_CONFLICT,
                                 "there is another %s now; delete that first", entry->path);
    }
    return true;
}

void trash_undo(struct request *request) {
    guint64 number = 0;
    g_ascii_string_to_unsigned(request->path, 10, 1, G_MAXINT, &number, NULL);
    g_autofree char *folder = folder_of(request->remote, (int)number);
    if (!number || !g_file_test(folder, G_FILE_TEST_IS_DIR)) {
        reply_refusal(request, MHD_HTTP_NOT_FOUND, "that can no longer be undone");
        return;
    }
    g_autoptr(change_handle) change = change_begin(request);
    if (!change || !has_free_names(request, folder))
        return;
    g_autofree char *top = content_folder(request->remote);
    struct error err;
    if (move(folder, top, &err))
        reply_done(request);
    else
        reply_failure(request, &err);
}
