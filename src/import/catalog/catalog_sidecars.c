#include "catalog/catalog_sidecars.h"

#include <string.h>
#include <strings.h>

#include "base/path.h"
#include "catalog/catalog_texts.h"
#include "content/file_kinds.h"
#include "content/names.h"
#include "content/sidecars.h"
#include "files/vfs.h"
#include "model/references.h"

static bool is_refused_model(const char *path) {
    const struct file_kind *kind = file_kind_named(path);
    return kind && kind->family == FAMILY_MODEL;
}

static bool is_any_model(const char *path) {
    return path_is_model(path) || is_refused_model(path);
}

static const char *find_file(const struct folder_tree *tree, bool (*matches)(const char *path)) {
    for (guint i = 0; i < tree->files->len; i++)
        if (matches(tree->files->pdata[i]))
            return tree->files->pdata[i];
    return NULL;
}

static const char *find_model_below(const struct folder_tree *tree) {
    const char *model = find_file(tree, is_any_model);
    for (guint i = 0; !model && i < tree->folders->len; i++)
        model = find_model_below(tree->folders->pdata[i]);
    return model;
}

static void collect_references(struct references *references, const struct folder_tree *tree) {
    bool has_picture = tree->folders->len > 0 || find_file(tree, name_is_picture);
    for (guint i = 0; i < tree->files->len; i++) {
        const char *path = tree->files->pdata[i];
        references_collect(references, path);
        if (has_picture && is_refused_model(path))
            references_guess(references, path);
    }
    for (guint i = 0; i < tree->folders->len; i++)
        collect_references(references, tree->folders->pdata[i]);
}

static bool is_named_for_textures(const char *path) {
    static const char *const names[] = {"textures", "texture", "tex", "maps", "materials"};
    for (int i = 0; i < COUNT_OF(names); i++)
        if (strcasecmp(path_name(path), names[i]) == 0)
            return true;
    return path_has_extension(path, ".fbm");
}

/* Sites that offer models put the author's original file, in any format, in a folder named
 * "source", and its textures beside that folder. Text files and documents do not count. */
static bool may_be_packed_model(const char *path) {
    return path_has_extension(path, ".zip .rar .7z .tar .gz .tgz") ||
           (!name_is_playable(path) && !name_is_companion(path) && !file_kind_named(path));
}

static const char *find_model_in_source(const struct folder_tree *source) {
    const char *model = find_model_below(source);
    model = model ? model : find_file(source, may_be_packed_model);
    return model || source->unreadable->len == 0 ? model : source->unreadable->pdata[0];
}

static bool is_gltf_buffer(const char *path) {
    return path_has_extension(path, ".bin");
}

/* Finds a model that kmspin cannot read, and whose textures are therefore unknown, or the .bin file
 * that a deleted glTF model has left behind. */
static const char *find_owner_of_textures(const struct folder_tree *tree) {
    const char *model = find_file(tree, is_refused_model);
    if (!model && !find_file(tree, path_is_model))
        model = find_file(tree, is_gltf_buffer);
    for (guint i = 0; !model && i < tree->folders->len; i++) {
        const struct folder_tree *below = tree->folders->pdata[i];
        if (strcasecmp(path_name(below->path), "source") == 0)
            model = find_model_in_source(below);
    }
    return model;
}

struct removal {
    struct result *result;
    GHashTable *named; /* as in struct references */
};

static void remove_texture_folders(struct removal *removal, struct folder_tree *tree) {
    g_autofree char *model = g_strdup(find_owner_of_textures(tree));
    for (guint i = tree->folders->len; model && i-- > 0;) {
        const struct folder_tree *below = tree->folders->pdata[i];
        if (!is_named_for_textures(below->path) || find_model_below(below))
            continue;
        catalog_leave_out(removal->result, below->path, "it holds the textures of %s", model);
        catalog_record(removal->result, TAG_OWNER, model);
        g_ptr_array_remove_index(tree->folders, i);
    }
}

/* Returns whether a model, a material library or a setting names the file. */
static bool record_users(struct removal *removal, const char *path) {
    g_autofree char *real = g_hash_table_size(removal->named) > 0 ? vfs_real_path(path) : NULL;
    GHashTable *users = real ? g_hash_table_lookup(removal->named, real) : NULL;
    if (!users)
        return false;
    const char *library = NULL;
    bool has_model = false;
    GHashTableIter next;
    g_hash_table_iter_init(&next, users);
    for (void *user; g_hash_table_iter_next(&next, &user, NULL);) {
        if (!is_any_model(user) && *(const char *)user) {
            library = user;
            continue;
        }
        has_model = true;
        catalog_record(removal->result, TAG_SIDECAR, path);
        catalog_record(removal->result, TAG_OWNER, user);
    }
    if (!has_model)
        catalog_leave_out(removal->result, path, "it is a texture in %s, which no model uses",
                          path_name(library));
    return true;
}

static bool is_sidecar(struct result *result, const struct sidecars *sidecars, const char *path) {
    const char *owner;
    enum sidecar_kind kind = sidecars_classify(sidecars, path, &owner);
    if (kind == SIDECAR_ORIGINAL)
        catalog_leave_out(result, path, "%s plays in its place%s", path_name(owner),
                          name_is_video(path) ? "; to have the video play, rename it" : "");
    if (kind == SIDECAR_MAYBE_ORIGINAL)
        result_remark(result, "%s: it plays, and so does %s, which may be an edit of it", path,
                      path_name(owner));
    return kind == SIDECAR_ORIGINAL || kind == SIDECAR_PART;
}

static void remove_from(struct removal *removal, struct folder_tree *tree) {
    remove_texture_folders(removal, tree);
    g_autoptr(sidecars_handle) sidecars = sidecars_index(tree->files);
    GPtrArray *kept = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < tree->files->len; i++) {
        const char *path = tree->files->pdata[i];
        bool is_used_by_name = path_is_model(path) || name_is_text(path) ||
                               name_has_stem(path, "backdrop") ||
                               name_has_stem(path, "corner-logo");
        if ((is_used_by_name || !record_users(removal, path)) &&
            !is_sidecar(removal->result, sidecars, path))
            g_ptr_array_add(kept, g_strdup(path));
    }
    g_ptr_array_unref(tree->files);
    tree->files = kept;
    for (guint i = 0; i < tree->folders->len; i++)
        remove_from(removal, tree->folders->pdata[i]);
}

void catalog_sidecars_remove(struct result *result, struct folder_tree *tree, char *const *also) {
    g_autoptr(GHashTable) named =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref);
    struct references references = {result, tree->path, named, REFERENCES_GUESS_BYTES};
    for (; *also; also++)
        references_add(&references, "", *also);
    collect_references(&references, tree);
    remove_from(&(struct removal){result, named}, tree);
}
