/* Thumbnails, previews, and the picture of what is on screen. */
#include <string.h>

#include "base/path.h"
#include "content/names.h"
#include "remote/handlers/handlers.h"
#include "remote/lock.h"
#include "remote/pictures/wanted.h"
#include "remote/pictures/webp.h"
#include "remote/settings_file.h"
#include "settings/settings.h"

#define PREVIEW_PX 960 /* its longer side */

static void reply_wanted(struct request *request, struct thumbnail_request wanted) {
    struct error err;
    g_autoptr(GBytes) picture = thumbnails_fetch(request->remote->thumbnails, wanted, &err);
    if (picture)
        reply_webp(request, picture);
    else
        reply_refusal(request, MHD_HTTP_NOT_FOUND, "there is no picture of it: %s", err.text);
}

void pictures_get_thumbnail(struct request *request) {
    g_autofree char *path = content_resolve(request, TARGET_FILE);
    if (!path)
        return;
    struct error err;
    g_autoptr(listing_handle) listing = wanted_is_drawn(path) || path_is_zip(path)
                                            ? listing_take(request->remote, &err)
                                            : listing_recall(request->remote, request->path, &err);
    const struct listed_file *file =
        listing ? g_hash_table_lookup(listing->by_path, request->path) : NULL;
    if (!listing)
        reply_failure(request, &err);
    else if (file && file->sample)
        reply_wanted(request, wanted_thumbnail(listing, file));
    else
        reply_refusal(request, MHD_HTTP_NOT_FOUND, "%s has no thumbnail", request->path);
}

/* ---- Of the trash and of earlier versions ---- */

static void reply_kept(struct request *request, const char *folder) {
    g_autoptr(GArray) entries = folder ? tree_list(folder, &(struct error){0}) : NULL;
    int64_t number = request_number(request, "number", 1);
    for (guint i = 0; entries && i < entries->len; i++) {
        const struct tree_entry *entry = &g_array_index(entries, struct tree_entry, i);
        if (entry->is_folder || path_is_zip(entry->path) || !name_is_playable(entry->path) ||
            --number != 0)
            continue;
        g_autofree char *path = g_build_filename(folder, entry->path, NULL);
        struct thumbnail_request wanted = {folder, path,
                                           .version = hash_text(entry->version, path)};
        if (wanted_is_drawn(path)) {
            wanted.view = (struct screen_view){NULL, THUMBNAIL_PX, THUMBNAIL_PX};
            wanted.look = 1;
        }
        reply_wanted(request, wanted);
        return;
    }
    reply_refusal(request, MHD_HTTP_NOT_FOUND, "that has no such picture");
}

void pictures_get_of_trash(struct request *request) {
    g_autoptr(trash_entry_handle) entry =
        trash_find(&request->remote->store, content_number_in(request, "/thumbnail"));
    reply_kept(request, entry ? entry->folder : NULL);
}

void pictures_get_of_version(struct request *request) {
    const struct store *store = &request->remote->store;
    int number = content_number_in(request, "/thumbnail");
    g_autofree char *folder = number == content_version(request->remote)
                                  ? content_folder(request->remote)
                                  : version_path(store, number, VERSION_CONTENT);
    reply_kept(request, number ? folder : NULL);
}

/* ---- Previews ---- */

struct size {
    int width_px, height_px;
};

static struct size upright(int width_px, int height_px, bool is_on_side) {
    int longer_px = MAX_OF(width_px, height_px);
    int across_px = MAX_OF(width_px * PREVIEW_PX / longer_px, 1),
        down_px = MAX_OF(height_px * PREVIEW_PX / longer_px, 1);
    return is_on_side ? (struct size){down_px, across_px} : (struct size){across_px, down_px};
}

/* A preview has the shape of the first display. If there is none, the settings say what to expect.
 */
static struct size preview_size(const struct remote *remote, json_object *status) {
    json_object *display = json_element(status, "displays", 0);
    if (json_get_number(display, "width") >= 1)
        return upright((int)json_get_number(display, "width"),
                       (int)json_get_number(display, "height"),
                       (int)json_get_number(display, "rotate") % 180);
    g_autofree char *text = settings_file_read(remote, "", &(struct error){0});
    g_autofree struct settings *settings = g_new(struct settings, 1);
    settings_set_defaults(settings);
    settings_apply_text(settings, text ? text : "", text ? strlen(text) : 0, "", NULL);
    const struct output_config *config = &settings->device.display.every_output;
    struct mode_config mode = config->mode.width_px
                                  ? config->mode
                                  : (struct mode_config){.width_px = 1920, .height_px = 1080};
    return upright(mode.width_px, mode.height_px,
                   config->rotate != ROTATE_AUTO && config->rotate % 2);
}

static void reply_preview(struct request *request, const struct listing *listing, const char *path,
                          json_object *status) {
    struct size size = preview_size(request->remote, status);
    reply_wanted(request, wanted_preview(listing, path, size.width_px, size.height_px));
}

void pictures_get_preview(struct request *request) {
    g_autofree char *whole = content_resolve(request, TARGET_FILE_OR_SHOW);
    struct error err;
    g_autoptr(listing_handle) listing = whole ? listing_take(request->remote, &err) : NULL;
    if (!listing) {
        if (whole)
            reply_failure(request, &err);
        return;
    }
    int64_t page = request_number(request, "page", 1);
    const char *path = wanted_page(listing, request->path, page);
    if (page < 1) {
        reply_refusal(request, MHD_HTTP_BAD_REQUEST, "pages count from 1");
    } else if (path || (!request->path[0] && page == 1)) {
        g_autoptr(json_object) status = json_ask("status", NULL, &err);
        reply_preview(request, listing, path ? path : "", status);
    } else {
        reply_refusal(request, MHD_HTTP_NOT_FOUND, "%s has no such page to show", request->path);
    }
}

static GBytes *glance(void) {
    static GMutex lock; /* each takes tens of megabytes */
    LOCK_UNTIL_RETURN(&lock);
    struct screenshot shot;
    if (!screenshot_ask("glance", &shot, &(struct error){0}))
        return NULL;
    GBytes *picture = webp_from_screenshot(&shot, PREVIEW_PX);
    screenshot_release(&shot);
    return picture;
}

/* A screenshot would cost a moving picture a frame, so that picture is drawn here instead. */
void pictures_get_now(struct request *request) {
    struct error err;
    g_autoptr(json_object) status = json_ask("status", NULL, &err);
    if (strcmp(json_get_text(status, "state"), "showing") != 0) {
        reply_refusal(request, MHD_HTTP_SERVICE_UNAVAILABLE, "%s",
                      status ? "nothing is on screen" : err.text);
        return;
    }
    g_autoptr(GBytes) picture = json_get_flag(status, "moving") ? NULL : glance();
    g_autoptr(listing_handle) listing = picture ? NULL : listing_take(request->remote, &err);
    if (picture) {
        reply_webp(request, picture);
    } else if (listing) {
        json_object *content = json_member(status, "content");
        const char *file = json_get_text(content, "file"), *top = json_get_text(content, "path");
        g_autofree char *path = top[0] && path_is_within(file, top)
                                    ? g_build_filename(listing->top, file + strlen(top), NULL)
                                    : g_strdup("");
        reply_preview(request, listing, path, status);
    } else {
        reply_failure(request, &err);
    }
}
