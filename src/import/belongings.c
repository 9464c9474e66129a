#include "import/belongings.h"

#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "import/file_kinds.h"
#include "import/model/references.h"
#include "import/names.h"
#include "import/vfs.h"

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
    bool has_model = find_file(tree, path_is_model);
    bool has_picture = tree->folders->len > 0 || find_file(tree, name_is_picture);
    for (guint i = 0; i < tree->files->len; i++) {
        const char *path = tree->files->pdata[i];
        if (has_model)
            references_collect(references, path);
        if (has_picture && is_refused_model(path))
            references_guess(references, path);
    }
    for (guint i = 0; i < tree->folders->len; i++)
        collect_references(references, tree->folders->pdata[i]);
}

static bool is_named_in(GHashTable *paths, const char *path) {
    g_autofree char *real = g_hash_table_size(paths) > 0 ? vfs_real_path(path) : NULL;
    return real && g_hash_table_contains(paths, real);
}

static bool is_named_for_textures(const char *path) {
    static const char *const names[] = {"textures", "texture", "tex", "maps", "materials"};
    for (int i = 0; i < COUNT_OF(names); i++)
        if (strcasecmp(path_name(path), names[i]) == 0)
            return true;
    return path_has_extension(path, (const char *const[]){".fbm", NULL});
}

/* A model that cannot say which textures are its own. Model sites put the author's own file in
 * "source", whatever it names, and its textures beside that. */
static const char *find_owner_of_textures(const struct folder_tree *tree) {
    const char *model = find_file(tree, is_refused_model);
    for (guint i = 0; !model && i < tree->folders->len; i++) {
        const struct folder_tree *below = tree->folders->pdata[i];
        if (strcasecmp(path_name(below->path), "source") != 0)
            continue;
        model = find_model_below(below);
        for (guint j = 0; !model && j < below->files->len; j++)
            model = name_is_picture(below->files->pdata[j]) ? NULL : below->files->pdata[j];
        model = model || below->unreadable->len == 0 ? model : below->unreadable->pdata[0];
    }
    return model;
}

static void remove_texture_folders(struct result *result, struct folder_tree *tree) {
    g_autofree char *model = g_strdup(find_owner_of_textures(tree));
    for (guint i = tree->folders->len; model && i-- > 0;) {
        const struct folder_tree *below = tree->folders->pdata[i];
        if (!is_named_for_textures(below->path) || find_model_below(below))
            continue;
        result_remark(result, "%s: left out, as the textures of %s", below->path, model);
        g_ptr_array_remove_index(tree->folders, i);
    }
}

/* A playable file's stem, with a mark for whether it is a model. */
static char *namesake_key(const char *path, bool is_model) {
    g_autofree char *stem = name_folded(path);
    name_drop_extension(stem);
    return g_strconcat(is_model ? "m" : "p", stem, NULL);
}

static GHashTable *index_playable(const struct folder_tree *tree) {
    GHashTable *playable = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint i = 0; i < tree->files->len; i++) {
        const char *path = tree->files->pdata[i];
        if (path_is_model(path) || name_is_picture(path) || path_is_pdf(path))
            g_hash_table_insert(playable, namesake_key(path, path_is_model(path)),
                                g_strdup(path_name(path)));
    }
    return playable;
}

/* *playable is made when it is first needed. */
static bool has_playable_namesake(struct result *result, const struct folder_tree *tree,
                                  const char *path, GHashTable **playable) {
    const struct file_kind *kind =
        name_is_picture(path) || name_is_companion(path) ? NULL : file_kind_named(path);
    if (!kind || kind->family == FAMILY_OTHER)
        return false;
    *playable = *playable ? *playable : index_playable(tree);
    g_autofree char *key = namesake_key(path, kind->family == FAMILY_MODEL);
    const char *namesake = g_hash_table_lookup(*playable, key);
    bool is_live_photo = path_has_extension(path, (const char *const[]){".mov", NULL});
    if (namesake && !is_live_photo)
        result_remark(result, "%s: left out, as %s plays in its place", path, namesake);
    return namesake;
}

static void remove_from(struct result *result, struct folder_tree *tree, GHashTable *named) {
    remove_texture_folders(result, tree);
    g_autoptr(GHashTable) playable = NULL;
    GPtrArray *kept = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < tree->files->len; i++) {
        const char *path = tree->files->pdata[i];
        bool keeps_its_job = path_is_model(path) || name_is_companion(path) ||
                             name_has_stem(path, "backdrop") || name_has_stem(path, "corner-logo");
        if (!has_playable_namesake(result, tree, path, &playable) &&
            (keeps_its_job || !is_named_in(named, path)))
            g_ptr_array_add(kept, g_strdup(path));
    }
    g_ptr_array_unref(tree->files);
    tree->files = kept;
    for (guint i = 0; i < tree->folders->len; i++)
        remove_from(result, tree->folders->pdata[i], named);
}

void belongings_remove(struct result *result, struct folder_tree *tree, char *const *also) {
    g_autoptr(GHashTable) named = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (; *also; also++) {
        char *real = vfs_real_path(*also);
        if (real)
            g_hash_table_add(named, real);
    }
    collect_references(&(struct references){result, tree->path, named, REFERENCES_GUESS_BYTES},
                       tree);
    remove_from(result, tree, named);
}
