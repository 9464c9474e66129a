#include "remote/ordering.h"

#include <string.h>

#include "base/file.h"
#include "base/typed.h"
#include "content/order.h"
#include "store/tree.h"

static char *path_of_list(const char *folder, const GPtrArray *names) {
    const char *name = order_choose_file(names);
    return g_build_filename(folder, name ? name : ORDER_NAME, NULL);
}

/* NULL if there is no list that the player would obey. */
static char *read_list(const struct change *change, const char *path) {
    size_t size;
    g_autofree char *list = file_is_within(path, change->top)
                                ? file_read_text(path, ORDER_MAX_BYTES, &size, &(struct error){0})
                                : NULL;
    return list && typed_plain_text(list, size) ? g_steal_pointer(&list) : NULL;
}

static void add_deleted(GPtrArray *names, const struct store *store, const char *inner) {
    g_autoptr(GArray) numbers = trash_numbers(store);
    for (guint i = 0; i < numbers->len; i++) {
        g_autoptr(trash_entry_handle) entry = trash_find(store, g_array_index(numbers, int, i));
        g_autofree char *folder = entry ? content_folder_of(entry->path) : NULL;
        if (entry && strcmp(folder, inner) == 0 &&
            !g_ptr_array_find_with_equal_func(names, path_name(entry->path), g_str_equal, NULL))
            g_ptr_array_add(names, g_strdup(path_name(entry->path)));
    }
}

GPtrArray *ordering_read(struct change *change, const char *inner) {
    g_autofree char *folder = g_build_filename(change->top, inner, NULL);
    GPtrArray *names = tree_names(folder, &change->err);
    if (!change_check(change, names))
        return NULL;
    g_autofree char *path = path_of_list(folder, names), *list = read_list(change, path);
    add_deleted(names, change->history->store, inner);
    order_add_absent(names, list ? list : "");
    for (guint i = names->len; i-- > 0;)
        if (name_is_text(names->pdata[i]) || strpbrk(names->pdata[i], "\r\n"))
            g_ptr_array_remove_index_fast(names, i);
    order_sort(names, list);
    return names;
}

bool ordering_write(struct change *change, const char *inner, const GPtrArray *names) {
    g_autofree char *folder = g_build_filename(change->top, inner, NULL);
    g_autoptr(GPtrArray) present = tree_names(folder, &change->err);
    if (!change_check(change, present))
        return false;
    g_autoptr(GString) text = g_string_new("");
    for (guint i = 0; i < names->len; i++)
        g_string_append_printf(text, "%s\r\n", (char *)names->pdata[i]);
    g_autofree char *path = path_of_list(folder, present),
                    *marked = order_update_marks(present, text->str, NULL);
    return change_put_text(change, path, g_string_assign(text, marked), false);
}

/* This is outside the transaction, as a deletion must not fail for lack of disk space. */
void ordering_update_mark(struct change *change, const char *path) {
    struct error ignored;
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GPtrArray) names = tree_names(folder, &ignored);
    g_autofree char *list_path = names ? path_of_list(folder, names) : NULL,
                    *list = names ? read_list(change, list_path) : NULL;
    if (!list)
        return;
    g_autofree char *updated = order_update_marks(names, list, path_name(path));
    if (strcmp(updated, list) != 0)
        (void)durable_write(list_path, updated, strlen(updated), 0644, &ignored);
}
