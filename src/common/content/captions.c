#include "content/captions.h"

#include <string.h>

#include "base/path.h"
#include "content/folding.h"
#include "content/settings_names.h"

#define TEXT_ENDING ".txt"

struct captions {
    const GPtrArray *paths;
    GHashTable *texts;     /* by their folded names, less the ending */
    GHashTable *claimants; /* from a text file's path to an array of paths */
    bool has_namesake;
};

/* Text files with certain names have another purpose. */
static bool may_be_caption(const struct captions *captions, const char *path) {
    return path_has_extension(path, TEXT_ENDING) && !name_is(path, CAPTION_NAME) &&
           !name_is(path, ORDER_NAME) && !name_is_secret(path_name(path)) &&
           !settings_name_is_likely(path, captions->has_namesake);
}

static bool may_have_caption(const char *path) {
    return name_is_playable(path) || !strchr(path_name(path), '.');
}

/* From the whole name down to the stem, as in "espresso.jpg.jpg", "espresso.jpg" and "espresso".
 * The caller frees them. */
static GPtrArray *keys_of(const char *path) {
    GPtrArray *keys = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *name = name_folded(path);
    g_ptr_array_add(keys, g_strdup(name));
    while ((keys->len == 1 || name_is_picture(name) || name_is_video(name)) &&
           name_drop_extension(name))
        g_ptr_array_add(keys, g_strdup(name));
    return keys;
}

const char *captions_claimed_by(const struct captions *captions, const char *path) {
    if (g_hash_table_size(captions->texts) == 0 || name_is_companion(path))
        return NULL;
    g_autoptr(GPtrArray) keys = keys_of(path);
    const char *text = NULL;
    for (guint i = 0; !text && i < keys->len; i++)
        text = g_hash_table_lookup(captions->texts, keys->pdata[i]);
    return text;
}

/* If both "a.txt" and "a.txt.txt" exist, the shorter name wins. */
static void add_text(struct captions *captions, char *path) {
    char *key = name_folded(path);
    while (g_str_has_suffix(key, TEXT_ENDING))
        name_drop_extension(key);
    const char *other = g_hash_table_lookup(captions->texts, key);
    if (other && strlen(other) <= strlen(path))
        g_free(key);
    else
        g_hash_table_replace(captions->texts, key, path);
}

struct captions *captions_index(const GPtrArray *paths) {
    struct captions *captions = g_new(struct captions, 1);
    *captions = (struct captions){
        paths, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref),
        false};
    for (guint i = 0; i < paths->len; i++)
        captions->has_namesake |= settings_name_is_namesake(paths->pdata[i]);
    for (guint i = 0; i < paths->len; i++)
        if (may_be_caption(captions, paths->pdata[i]))
            add_text(captions, paths->pdata[i]);
    for (guint i = 0; i < paths->len; i++) {
        const char *text = captions_claimed_by(captions, paths->pdata[i]);
        if (!text || !may_have_caption(paths->pdata[i]))
            continue;
        if (!captions_claimants(captions, text))
            g_hash_table_insert(captions->claimants, (void *)text, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(captions->claimants, text), paths->pdata[i]);
    }
    return captions;
}

void captions_free(struct captions *captions) {
    if (!captions)
        return;
    g_hash_table_unref(captions->texts);
    g_hash_table_unref(captions->claimants);
    g_free(captions);
}

const GPtrArray *captions_claimants(const struct captions *captions, const char *text) {
    return g_hash_table_lookup(captions->claimants, text);
}

/* A model and a picture of one name show one object, and so share their caption. */
bool captions_is_ambiguous(const struct captions *captions, const char *text) {
    const GPtrArray *claimants = captions_claimants(captions, text);
    int pictures = 0;
    for (guint i = 0; claimants && i < claimants->len && pictures < 2; i++)
        pictures += !path_is_model(claimants->pdata[i]) && !path_is_zip(claimants->pdata[i]);
    return pictures > 1;
}

const char *captions_of(const struct captions *captions, const char *path) {
    const char *text = captions_claimed_by(captions, path);
    return text && !captions_is_ambiguous(captions, text) ? text : NULL;
}

char *captions_full_name(const char *path) {
    return g_strconcat(path_name(path), TEXT_ENDING, NULL);
}

static bool could_another_claim(const struct captions *captions, const char *path,
                                const char *stem) {
    g_autofree char *key = name_folded(stem), *own = name_folded(path);
    for (guint i = 0; i < captions->paths->len; i++) {
        const char *other = captions->paths->pdata[i];
        g_autoptr(GPtrArray) keys = may_have_caption(other) ? keys_of(other) : NULL;
        if (keys && strcmp(keys->pdata[0], own) != 0 &&
            g_ptr_array_find_with_equal_func(keys, key, g_str_equal, NULL))
            return true;
    }
    return false;
}

char *captions_place_for(const struct captions *captions, const char *path) {
    const char *text = captions_claimed_by(captions, path);
    const GPtrArray *claimants = text ? captions_claimants(captions, text) : NULL;
    if (text && (!claimants || claimants->len == 1))
        return g_strdup(path_name(text));
    g_autofree char *stem = g_strdup(path_name(path));
    name_drop_extension(stem);
    g_autofree char *usual = g_strconcat(stem, TEXT_ENDING, NULL);
    /* A name that looks like settings would become settings once its picture had gone. */
    bool is_free = may_be_caption(captions, usual) && !settings_name_is_likely(usual, false) &&
                   !could_another_claim(captions, path, stem);
    return is_free ? g_steal_pointer(&usual) : captions_full_name(path);
}

char **captions_spellings(const char *path) {
    static const char *const endings[] = {TEXT_ENDING, ".TXT", TEXT_ENDING TEXT_ENDING};
    g_autofree char *stem = g_strdup(path);
    name_drop_extension(stem + (path_name(path) - path));
    char **spellings = g_new0(char *, 2 * COUNT_OF(endings) + 1);
    for (int i = 0; i < 2 * COUNT_OF(endings); i++)
        spellings[i] =
            g_strconcat(i < COUNT_OF(endings) ? path : stem, endings[i % COUNT_OF(endings)], NULL);
    return spellings;
}
