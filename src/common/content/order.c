#include "content/order.h"

#include <string.h>

#include "base/typed.h"
#include "content/folding.h"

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

const char *order_choose_file(const GPtrArray *names) {
    const char *chosen = NULL;
    for (guint i = 0; i < names->len; i++)
        if (name_is(names->pdata[i], ORDER_NAME) &&
            (!chosen || strlen(names->pdata[i]) < strlen(chosen)))
            chosen = names->pdata[i];
    return chosen;
}

static const char *without_mark(const char *line) {
    return line + (g_str_has_prefix(line, ORDER_ABSENT_MARK) ? strlen(ORDER_ABSENT_MARK) : 0);
}

/* What a line and a name are compared by. The caller frees it. */
static char *key_of(const char *name) {
    g_autofree char *folded = name_folded(without_mark(name));
    return g_strdup(typed_trim(folded));
}

/* Windows hides extensions, so a name may be typed without its own. */
static char *short_key_of(const char *name) {
    g_autofree char *stem = g_strdup(name);
    name_drop_extension(stem);
    return key_of(stem);
}

static GHashTable *new_index(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

/* Maps each line's key to its position in the list, from 1. */
static GHashTable *read_ranks(const char *list) {
    GHashTable *ranks = new_index();
    g_autofree char *text = g_strdup(list ? list : "");
    guint line = 0;
    for (char *unread = text; *unread;) {
        g_autofree char *key = key_of(typed_next_line(&unread));
        if (!g_hash_table_contains(ranks, key))
            g_hash_table_insert(ranks, g_steal_pointer(&key), GUINT_TO_POINTER(++line));
    }
    return ranks;
}

static guint rank_of(GHashTable *ranks, const char *name) {
    if (g_hash_table_size(ranks) == 0)
        return G_MAXUINT;
    g_autofree char *key = key_of(name), *short_key = short_key_of(name);
    guint line = GPOINTER_TO_UINT(g_hash_table_lookup(ranks, key));
    line = line ? line : GPOINTER_TO_UINT(g_hash_table_lookup(ranks, short_key));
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

/* A line with no extension does not match a text file, so that a leftover caption cannot hide that
 * its picture is missing. */
static GHashTable *index_names(char *const *names, guint count) {
    GHashTable *keys = new_index();
    for (guint i = 0; i < count; i++) {
        g_hash_table_add(keys, key_of(names[i]));
        if (!name_is_text(names[i]))
            g_hash_table_add(keys, short_key_of(names[i]));
    }
    return keys;
}

static bool is_in(GHashTable *keys, const char *line) {
    g_autofree char *key = key_of(line);
    return g_hash_table_contains(keys, key);
}

void order_find_unmatched(const GPtrArray *names, const char *list, order_line_fn *tell,
                          void *context) {
    g_autoptr(GHashTable) keys = index_names((char **)names->pdata, names->len);
    g_autofree char *text = g_strdup(list);
    int number = 1;
    for (char *unread = text; *unread; number++) {
        const char *line = typed_next_line(&unread);
        if (line[0] && line[0] != '#' && line == without_mark(line) && !is_in(keys, line))
            tell(context, number, line);
    }
}

char *order_update_marks(const GPtrArray *names, const char *list, const char *changed) {
    g_autoptr(GHashTable) present = index_names((char **)names->pdata, names->len);
    g_autoptr(GHashTable) wanted = changed ? index_names((char **)&changed, 1) : NULL;
    g_autofree char *text = g_strdup(list);
    GString *updated = g_string_new(NULL);
    const char *copied = list;
    for (char *unread = text; *unread;) {
        const char *line = typed_next_line(&unread);
        if (!line[0] || (wanted && !is_in(wanted, line)))
            continue;
        g_string_append_len(updated, copied, list + (line - text) - copied);
        g_string_append(updated, is_in(present, line) ? "" : ORDER_ABSENT_MARK);
        copied = list + (without_mark(line) - text);
    }
    return g_string_free(g_string_append(updated, copied), FALSE);
}

void order_add_absent(GPtrArray *names, const char *list) {
    g_autoptr(GHashTable) present = index_names((char **)names->pdata, names->len);
    g_autofree char *text = g_strdup(list);
    for (char *unread = text; *unread;) {
        const char *line = typed_next_line(&unread);
        if (line != without_mark(line) && g_hash_table_add(present, key_of(line)))
            g_ptr_array_add(names, g_strdup(without_mark(line)));
    }
}
