#include "import/order.h"

#include <string.h>

#include "import/names.h"
#include "settings/typed.h"

struct ranked {
    char *name, *key;
    guint rank;
};

static char *natural_key(const char *name) {
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    return g_utf8_collate_key_for_filename(folded, -1);
}

static int by_rank(const void *a, const void *b) {
    const struct ranked *one = a, *other = b;
    if (one->rank != other->rank)
        return one->rank < other->rank ? -1 : 1;
    int order = strcmp(one->key, other->key);
    return order ? order : strcmp(one->name, other->name);
}

/* From each folded name to its line's number. */
static GHashTable *read_ranks(const char *list) {
    GHashTable *ranks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *text = g_strdup(list ? list : "");
    guint line = 0;
    for (char *unread = text; *unread;) {
        g_autofree char *name = name_folded(typed_next_line(&unread));
        if (!g_hash_table_contains(ranks, name))
            g_hash_table_insert(ranks, g_steal_pointer(&name), GUINT_TO_POINTER(++line));
    }
    return ranks;
}

/* Windows hides extensions, so a name may be typed without its own. */
static guint rank_of(GHashTable *ranks, const char *name) {
    if (g_hash_table_size(ranks) == 0)
        return G_MAXUINT;
    g_autofree char *folded = name_folded(name);
    guint line = GPOINTER_TO_UINT(g_hash_table_lookup(ranks, typed_trim(folded)));
    if (!line && name_drop_extension(folded))
        line = GPOINTER_TO_UINT(g_hash_table_lookup(ranks, typed_trim(folded)));
    return line ? line : G_MAXUINT;
}

void order_sort(GPtrArray *names, const char *list) {
    g_autoptr(GHashTable) ranks = read_ranks(list);
    g_autofree struct ranked *all = g_new(struct ranked, names->len + 1);
    for (guint i = 0; i < names->len; i++) {
        char *name = names->pdata[i];
        all[i] = (struct ranked){name, natural_key(name), rank_of(ranks, name)};
    }
    qsort(all, names->len, sizeof *all, by_rank);
    for (guint i = 0; i < names->len; i++) {
        names->pdata[i] = all[i].name;
        g_free(all[i].key);
    }
}
