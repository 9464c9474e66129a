/* Moving or renaming a show, or a file with all that belongs to it. */
#include <string.h>

#include "base/file.h"
#include "content/order.h"
#include "remote/handlers/handlers.h"
#include "remote/listing.h"
#include "remote/ordering.h"
#include "remote/sidecars.h"

/* The paths are relative to the content folder. */
struct move {
    struct change *change;
    const char *from, *to;
};

static bool move_one(struct change *change, const char *from, const char *to) {
    g_autofree char *source = g_build_filename(change->top, from, NULL),
                    *target = content_resolve_path(change->request, to,
                                                   g_file_test(source, G_FILE_TEST_IS_DIR));
    if (!target)
        return false;
    if (strcmp(from, to) == 0)
        return true;
    /* On FAT, a name that differs only in letter case is the same file. */
    bool is_respelled = g_ascii_strcasecmp(from, to) == 0 && file_is_same(source, target);
    if (!is_respelled && lstat(target, &(struct stat){0}) == 0)
        return reply_coded(change->request, MHD_HTTP_CONFLICT, "name_taken",
                           "there is already something named %s; choose another name", to);
    return change_start(change) &&
           change_check(change,
                        transaction_move(change->transaction, source, target, &change->err));
}

/* Adds the paths of the files that the model uses. They keep their places relative to the model, so
 * they must lie in or below its folder, and no other model may need them. */
static bool find_textures(struct move move, const struct listing *listing, GPtrArray *textures) {
    const struct catalog *catalog = &listing->inspection->catalog;
    g_autofree char *folder = content_beside(move.from, "");
    /* Another model may be listed first, so a second pass looks for its claims on those files. */
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < catalog->sidecar_count; i++) {
            const struct catalog_sidecar *sidecar = &catalog->sidecars[i];
            const char *inner = listing_inner(listing, sidecar->path);
            if (!sidecar->owner || !g_hash_table_contains(listing->by_path, inner))
                continue;
            bool is_own = strcmp(listing_inner(listing, sidecar->owner), move.from) == 0,
                 is_taken = g_ptr_array_find_with_equal_func(textures, inner, g_str_equal, NULL);
            if ((is_own && !g_str_has_prefix(inner, folder)) || (!is_own && is_taken))
                return reply_coded(
                    move.change->request, MHD_HTTP_CONFLICT, "shares_files",
                    "%s shares files with something else; move its whole show instead",
                    path_name(move.from));
            if (is_own && !is_taken)
                g_ptr_array_add(textures, g_strdup(inner));
        }
    }
    return true;
}

static bool move_textures(struct move move, const GPtrArray *textures) {
    size_t lead = (size_t)(path_name(move.from) - move.from);
    for (guint i = 0; i < textures->len; i++) {
        g_autofree char *path = g_build_filename(move.change->top, textures->pdata[i], NULL),
                        *to = content_beside(move.to, (char *)textures->pdata[i] + lead);
        /* It may have gone ahead with its folder. */
        if (g_file_test(path, G_FILE_TEST_EXISTS) && !move_one(move.change, textures->pdata[i], to))
            return false;
    }
    return true;
}

static bool move_companions(struct move move, const GPtrArray *names) {
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *name = sidecars_name_after_move(names->pdata[i], move.from, move.to),
                        *from = content_beside(move.from, names->pdata[i]),
                        *to = content_beside(move.to, name);
        if (!move_one(move.change, from, to))
            return false;
    }
    return true;
}

static bool move_file(struct move move, const char *source, const char *target) {
    struct change *change = move.change;
    g_autoptr(listing_handle) listing = listing_take(change->request->remote, &change->err);
    if (!change_check(change, listing))
        return false;
    const struct listed_file *file = g_hash_table_lookup(listing->by_path, move.from);
    if (file && file->owner)
        return reply_coded(change->request, MHD_HTTP_CONFLICT, "shares_files",
                           "%s is used by %s, so it has to stay", path_name(move.from),
                           file->owner[0] ? path_name(file->owner) : "a setting");
    g_autoptr(GPtrArray) textures = g_ptr_array_new_with_free_func(g_free);
    if (listing->inspection && !find_textures(move, listing, textures))
        return false;
    g_autoptr(GPtrArray) companions = sidecars_with_caption(source, textures);
    g_autofree char *stem = g_strdup(source);
    name_drop_extension(stem);
    /* A file that changes only its extension cannot take another file's caption. */
    bool is_new_stem = !g_str_has_prefix(target, stem) || target[strlen(stem)] != '.';
    return (g_file_test(target, G_FILE_TEST_EXISTS) || !is_new_stem ||
            (change_start(change) && change_protect_captions(change, target))) &&
           move_one(change, move.from, move.to) && move_textures(move, textures) &&
           move_companions(move, companions);
}

static bool move_folder(struct move move) {
    struct change *change = move.change;
    if (path_is_within(move.to, move.from))
        return reply_refusal(change->request, MHD_HTTP_BAD_REQUEST,
                             "a show cannot move into itself");
    return move_one(change, move.from, move.to) &&
           change_check(change, trash_follow_move(change->history, change->transaction, move.from,
                                                  move.to, &change->err));
}

/* What is only renamed keeps its place. A folder with no order file gets none if it needs none. */
static bool keep_place(struct move move, const char *folder, GPtrArray *order) {
    guint place;
    if (g_ptr_array_find_with_equal_func(order, path_name(move.to), g_str_equal, &place))
        g_ptr_array_remove_index(order, place);
    if (!g_ptr_array_find_with_equal_func(order, path_name(move.from), g_str_equal, &place))
        return true;
    g_free(order->pdata[place]);
    order->pdata[place] = g_strdup(path_name(move.to));
    g_autoptr(GPtrArray) now = ordering_read(move.change, folder);
    bool is_same = now && now->len == order->len;
    for (guint i = 0; is_same && i < now->len; i++)
        is_same = strcmp(now->pdata[i], order->pdata[i]) == 0;
    return now && (is_same || ordering_write(move.change, folder, order));
}

void move_post(struct change *change, const char *) {
    struct request *request = change->request;
    g_autoptr(json_object) body = request_json(request, json_type_object);
    struct move move = {change, json_get_text(body, "from"), json_get_text(body, "to")};
    g_autofree char *source = body ? content_resolve_path(request, move.from, false) : NULL;
    bool is_folder = source && g_file_test(source, G_FILE_TEST_IS_DIR);
    g_autofree char *target = source ? content_resolve_path(request, move.to, is_folder) : NULL;
    if (!target)
        return;
    g_autofree char *old_folder = content_folder_of(move.from),
                    *folder = content_folder_of(move.to), *above = g_path_get_dirname(target);
    /* A show that has gone is not made again, as it would lack its dates. */
    if (!g_file_test(source, G_FILE_TEST_EXISTS) || !g_file_test(above, G_FILE_TEST_IS_DIR)) {
        reply_refusal(request, MHD_HTTP_NOT_FOUND, "there is nothing named %s",
                      g_file_test(source, G_FILE_TEST_EXISTS) ? folder : move.from);
        return;
    }
    if (strcmp(move.from, move.to) == 0) {
        reply_done(request);
        return;
    }
    bool is_renamed = strcmp(old_folder, folder) == 0;
    g_autoptr(GPtrArray) order = is_renamed ? ordering_read(change, folder) : NULL;
    if ((is_renamed && !order) ||
        !(is_folder ? move_folder(move) : move_file(move, source, target)) ||
        (is_renamed && !keep_place(move, folder, order)))
        return;
    change_commit(change, MHD_HTTP_OK);
    ordering_update_mark(change, source);
    ordering_update_mark(change, target);
}
