/* Serving the page's own files. */
#include "remote/page.h"

#include <string.h>

#include "remote/handlers/handlers.h"

static const char *type_of(const char *name) {
    return g_str_has_suffix(name, ".html")  ? "text/html; charset=utf-8"
           : g_str_has_suffix(name, ".css") ? "text/css; charset=utf-8"
           : g_str_has_suffix(name, ".svg") ? "image/svg+xml"
                                            : "text/javascript; charset=utf-8";
}

void page_get(struct request *request) {
    const char *name = request->path[0] ? request->path : "index.html";
    const struct page_file *file = page_files;
    while (file->name && strcmp(file->name, name) != 0)
        file++;
    if (file->name)
        reply_bytes(request, type_of(name), g_strdup(file->text), strlen(file->text));
    else
        reply_refusal(request, MHD_HTTP_NOT_FOUND, "the page has no such file");
}
