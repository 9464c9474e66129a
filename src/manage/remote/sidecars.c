#include "remote/sidecars.h"

#include <string.h>

#include "base/file.h"
#include "content/captions.h"
#include "content/names.h"
#include "content/sidecars.h"
#include "remote/listing.h"
#include "store/tree.h"

/* Models in formats that kmspin does not read have sidecars too, and those formats have too many
 * extensions to list. */
static bool may_be_model(const char *path) {
    return !name_is_picture(path) && !name_is_video(path) && !name_is_text(path) &&
           !path_is_pdf(path) && !path_is_zip(path);
}

static bool may_use_files(const char *path) {
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return may_be_model(path);
    g_autoptr(GArray) entries = tree_list(path, &(struct error){0});
    for (guint i = 0; entries && i < entries->len; i++) {
        const struct tree_entry *entry = &g_array_index(entries, struct tree_entry, i);
        if (!entry->is_folder && may_be_model(entry->path))
            return true;
    }
    return false;
}

GPtrArray *sidecars_of_models(struct change *change, const char *path) {
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(listing_handle) listing =
        may_use_files(path) ? listing_take(change->request->remote, &change->err) : NULL;
    for (const struct listed_file *file = listing ? listing->files : NULL; file && file->entry;
         file++)
        if (file->owner &&
            !(paths->len && path_is_within(file->entry->path, paths->pdata[paths->len - 1])))
            g_ptr_array_add(paths, g_strdup(file->entry->path));
    return paths;
}

/* A file that also has a role of its own, such as the backdrop, stays. */
bool sidecars_remove_unused(struct change *change, const GPtrArray *before,
                            const struct trash_entry *entry) {
    g_autoptr(listing_handle) listing =
        before->len ? listing_take(change->request->remote, &change->err) : NULL;
    for (guint i = 0; listing && listing->inspection && i < before->len; i++) {
        const struct listed_file *file = g_hash_table_lookup(listing->by_path, before->pdata[i]);
        if (!file || file->owner ||
            (strcmp(file->kind, "other") != 0 && strcmp(file->kind, "picture") != 0))
            continue;
        if (strcmp(before->pdata[i], entry->path) != 0 &&
            !change_move_to_trash(change, entry, before->pdata[i]))
            return false;
    }
    return true;
}

GPtrArray *sidecars_by_name(const char *path) {
    GPtrArray *own = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GPtrArray) names = tree_file_names(folder, &(struct error){0}),
                         others = g_ptr_array_new();
    if (!names)
        return own;
    for (guint i = 0; i < names->len; i++)
        if (strcmp(names->pdata[i], path_name(path)) != 0)
            g_ptr_array_add(others, names->pdata[i]);
    g_autoptr(sidecars_handle) with = sidecars_index(names), without = sidecars_index(others);
    for (guint i = 0; i < others->len; i++) {
        const char *owner;
        enum sidecar_kind kind = sidecars_classify(with, others->pdata[i], &owner);
        if ((kind == SIDECAR_PART || kind == SIDECAR_ORIGINAL) &&
            sidecars_classify(without, others->pdata[i], &owner) == SIDECAR_NONE)
            g_ptr_array_add(own, g_strdup(others->pdata[i]));
    }
    return own;
}

char *sidecars_own_caption(const char *path, const GPtrArray *sidecars) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GPtrArray) names = tree_file_names(folder, &(struct error){0});
    for (guint i = 0, at; names && sidecars && i < sidecars->len; i++)
        if (g_ptr_array_find_with_equal_func(names, path_name(sidecars->pdata[i]), g_str_equal,
                                             &at))
            g_ptr_array_remove_index_fast(names, at);
    g_autoptr(captions_handle) captions = names ? captions_index(names) : NULL;
    const char *text = captions ? captions_of(captions, path) : NULL;
    const GPtrArray *owners = text ? captions_claimants(captions, text) : NULL;
    g_autofree char *owner = owners ? g_build_filename(folder, owners->pdata[0], NULL) : NULL;
    return owner && owners->len == 1 && file_is_same(owner, path) ? g_strdup(text) : NULL;
}

GPtrArray *sidecars_with_caption(const char *path, const GPtrArray *textures) {
    GPtrArray *names = sidecars_by_name(path);
    g_autoptr(GPtrArray) passed_over = g_ptr_array_new();
    g_ptr_array_extend(passed_over, names, NULL, NULL);
    g_ptr_array_extend(passed_over, (GPtrArray *)textures, NULL, NULL);
    char *caption = sidecars_own_caption(path, passed_over);
    if (caption)
        g_ptr_array_add(names, caption);
    return names;
}

char *sidecars_name_after_move(const char *name, const char *from, const char *to) {
    if (name_is_text(name))
        return captions_full_name(to);
    g_autofree char *old = g_strdup(path_name(from)), *stem = g_strdup(path_name(to));
    name_drop_extension(old);
    name_drop_extension(stem);
    return g_ascii_strncasecmp(name, old, strlen(old)) == 0
               ? g_strconcat(stem, name + strlen(old), NULL)
               : g_strdup(name);
}
