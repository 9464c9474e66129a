/* Reading a file, and the small changes: a caption, an order, a folder. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "import/names.h"
#include "import/order.h"
#include "remote/api.h"
#include "remote/captions.h"
#include "remote/content.h"
#include "settings/settings.h"

/* As a download of no particular type, so that an SVG or a web page never runs as ours. */
void files_get(struct request *request) {
    g_autofree char *path = content_resolve_existing(request, G_FILE_TEST_IS_REGULAR);
    g_autofree char *top = content_folder(request->remote);
    struct stat info;
    struct error err;
    int fd = path ? file_open_within(path, top, &info, &err) : -1;
    if (fd < 0) {
        if (path)
            reply_failure(request, &err);
        return;
    }
    reply_with(request, MHD_HTTP_OK, "application/octet-stream",
               MHD_create_response_from_fd64((uint64_t)info.st_size, fd));
    MHD_add_response_header(request->response, "Content-Disposition", "attachment");
    MHD_add_response_header(request->response, "Content-Security-Policy", "sandbox");
}

static void write_text(struct request *request, const char *path, const GString *text) {
    struct error err;
    if (durable_write(path, text->str, text->len, 0644, &err))
        reply_done(request);
    else
        reply_failure(request, &err);
}

void files_put_caption(struct request *request) {
    const GString *text = request->body;
    if (text->len >= CAPTION_SIZE || !g_utf8_validate(text->str, (gssize)text->len, NULL)) {
        reply_refusal(request, MHD_HTTP_BAD_REQUEST, "a caption is UTF-8 text of at most %d bytes",
                      CAPTION_SIZE - 1);
        return;
    }
    g_autofree char *before = content_resolve_existing(request, G_FILE_TEST_IS_REGULAR);
    g_autoptr(change_handle) change = before ? change_begin(request) : NULL;
    g_autofree char *path =
        change ? content_resolve_existing(request, G_FILE_TEST_IS_REGULAR) : NULL;
    if (!path)
        return;
    g_autofree char *place = captions_place_for(path);
    struct error err;
    if (text->len > 0 || captions_has_shared(path))
        write_text(request, place, text);
    else if (unlink(place) == 0 || errno == ENOENT ||
             error_system(&err, errno, "cannot remove %s", place))
        reply_done(request);
    else
        reply_failure(request, &err);
}

void files_put_order(struct request *request) {
    g_autoptr(json_object) names = request_json(request, json_type_array);
    if (!names)
        return;
    g_autoptr(GString) text = g_string_new("");
    for (size_t i = 0; i < json_object_array_length(names); i++) {
        json_object *name = json_object_array_get_idx(names, i);
        if (!json_object_is_type(name, json_type_string) ||
            strpbrk(json_object_get_string(name), "/\r\n")) {
            reply_refusal(request, MHD_HTTP_BAD_REQUEST,
                          "list the names in that folder, with no path");
            return;
        }
        g_string_append_printf(text, "%s\r\n", json_object_get_string(name));
    }
    g_autofree char *before = content_resolve_folder(request);
    g_autoptr(change_handle) change = before ? change_begin(request) : NULL;
    g_autofree char *folder = change ? content_resolve_folder(request) : NULL;
    g_autofree char *path = folder ? content_find_typed(folder, ORDER_NAME) : NULL;
    if (path)
        write_text(request, path, text);
}

void files_make_folder(struct request *request) {
    g_autofree char *before = content_resolve(request);
    g_autoptr(change_handle) change = before ? change_begin(request) : NULL;
    g_autofree char *path = change ? content_resolve(request) : NULL;
    struct error err;
    if (path && durable_make_folder(path, &err))
        reply_done(request);
    else if (path)
        reply_failure(request, &err);
}
