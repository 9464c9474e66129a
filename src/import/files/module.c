#include "files/module.h"

#include <glib.h>

#include "files/optional.h"

void *module_find(const char *module, const char *function, struct error *err) {
    g_autofree char *helper = g_file_read_link("/proc/self/exe", NULL),
                    *folder = g_path_get_dirname(helper ? helper : "/"),
                    *file = g_strdup_printf("%s/kmspin-import-%s.so", folder, module);
    void *found = NULL;
    optional_load(
        &(struct optional_library){file, "it", "kmspin", (const char *[]){function, NULL}},
        (void *)&found, err);
    return found;
}
