#include "remote/captions.h"

#include <string.h>

#include "base/file.h"
#include "import/names.h"
#include "import/order.h"
#include "store/tree.h"

/* Of espresso.jpg, as the helper looks for them. */
struct neighbours {
    char *by_name;    /* espresso.jpg.txt */
    char *by_stem;    /* espresso.txt */
    bool shares_stem; /* there is an espresso.png too, or the name means something else */
};

static void neighbours_clear(struct neighbours *found) {
    g_free(found->by_name);
    g_free(found->by_stem);
}
typedef struct neighbours neighbours_handle;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(neighbours_handle, neighbours_clear)

static struct neighbours neighbours_of(const char *path) {
    g_autofree char *folder = g_path_get_dirname(path), *name = name_folded(path),
                    *stem = g_strdup(name);
    name_drop_extension(stem);
    g_autofree char *usual = g_strconcat(stem, ".txt", NULL);
    struct neighbours found = {.shares_stem =
                                   tree_leaves_out(usual) || name_is(usual, "caption.txt") ||
                                   name_is(usual, ORDER_NAME) || name_is(usual, SETTINGS_NAME)};
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *other; listing && (other = g_dir_read_name(listing));) {
        g_autofree char *bare = name_folded(other);
        bool is_text = g_str_has_suffix(bare, ".txt");
        if (strcmp(bare, name) == 0)
            continue;
        while (name_drop_extension(bare) && is_text && g_str_has_suffix(bare, ".txt"))
            continue;
        char **place = strcmp(bare, name) == 0   ? &found.by_name
                       : strcmp(bare, stem) == 0 ? &found.by_stem
                                                 : NULL;
        if (is_text && place && !*place)
            *place = g_build_filename(folder, other, NULL);
        found.shares_stem |= !is_text && place == &found.by_stem && !name_is_companion(other);
    }
    return found;
}

char *captions_own_file(const char *path) {
    g_auto(neighbours_handle) found = neighbours_of(path);
    return g_strdup(found.by_name || found.shares_stem ? found.by_name : found.by_stem);
}

char *captions_place_for(const char *path) {
    g_auto(neighbours_handle) found = neighbours_of(path);
    if (found.by_name || (found.by_stem && !found.shares_stem))
        return g_strdup(found.by_name ? found.by_name : found.by_stem);
    g_autofree char *start = g_strdup(path);
    if (!found.shares_stem)
        name_drop_extension(start + (path_name(path) - path));
    return g_strconcat(start, ".txt", NULL);
}

bool captions_has_shared(const char *path) {
    g_auto(neighbours_handle) found = neighbours_of(path);
    return found.by_stem && (found.by_name || found.shares_stem);
}
