#include "picture/pages.h"

#include <string.h>

#include "base/path.h"
#include "files/limits.h"
#include "files/module.h"
#include "picture/formats/pdf.h"
#include "picture/formats/signatures.h"

#define PAGE_PREFIX "page "

int pages_count(struct result *result, const char *path, struct error *err) {
    result_depend_on_end(result, path);
    g_autoptr(GBytes) file = result_map_file(result, path, PICTURE_MAX_BYTES, err);
    if (!file)
        return 0;
    size_t size;
    const uint8_t *bytes = g_bytes_get_data(file, &size);
    return pdf_recognises(bytes, size) ? MODULE_CALL("pdf", pdf_count_pages, err, bytes, size) : 1;
}

char *pages_path(const char *path, int page) {
    return g_strdup_printf("%s/" PAGE_PREFIX "%d", path, page);
}

char *pages_split(const char *path, int *page) {
    g_autofree char *file = g_path_get_dirname(path);
    const char *name = path_name(path);
    guint64 number = 0;
    if (path_is_pdf(file) && g_str_has_prefix(name, PAGE_PREFIX))
        g_ascii_string_to_unsigned(name + strlen(PAGE_PREFIX), 10, 1, G_MAXINT, &number, NULL);
    *page = (int)number;
    return g_strdup(number ? file : path);
}

bool pages_is_page(const char *path) {
    g_autofree char *file = pages_split(path, &(int){0});
    return path_is_pdf(file);
}
