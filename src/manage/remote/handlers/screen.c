/* Requests that are passed on to the player. */

#include "control/board_facts.h"
#include "control/screenshot.h"
#include "remote/handlers/handlers.h"
#include "remote/link/follower.h"
#include "remote/lock.h"
#include "remote/pictures/wanted.h"

static void reply_status(struct request *request, json_object *status) {
    board_facts_add(status);
    followers_describe(request->remote, status);
    reply_json(request, MHD_HTTP_OK, status);
}

static void pass_on(struct request *request, const char *words) {
    struct error err;
    json_object *status = json_ask(words, NULL, &err);
    if (status)
        reply_status(request, status);
    else
        reply_refusal(request, MHD_HTTP_SERVICE_UNAVAILABLE, "%s", err.text);
}

void screen_get_status(struct request *request) {
    pass_on(request, "status");
}

void screen_next(struct request *request) {
    pass_on(request, request_has_option(request, "by", "picture") ? "next picture" : "next");
}

void screen_go_to(struct request *request) {
    g_autofree char *whole = content_resolve(request, TARGET_FILE_OR_FOLDER);
    if (!whole)
        return;
    struct error err;
    g_autoptr(listing_handle) listing = listing_take(request->remote, &err);
    const char *path =
        listing ? wanted_page(listing, request->path, request_number(request, "page", 1)) : NULL;
    g_autofree char *words = path ? g_strconcat("goto ", listing_inner(listing, path), NULL) : NULL;
    g_autoptr(json_object) running = json_ask("status", NULL, &err);
    json_object *status = running && words ? json_ask(words, NULL, &err) : NULL;
    if (status)
        reply_status(request, status);
    else if (!running)
        reply_refusal(request, MHD_HTTP_SERVICE_UNAVAILABLE, "%s", err.text);
    else
        reply_coded(request, MHD_HTTP_CONFLICT, "not_playing", "%s",
                    path ? err.text : "that has nothing to show");
}

void screen_switch(struct request *request) {
    g_autofree char *words = g_strconcat("display ", request->path, NULL);
    if (g_strv_contains((const char *const[]){"on", "off", "auto", NULL}, request->path))
        pass_on(request, words);
    else
        reply_refusal(request, MHD_HTTP_BAD_REQUEST, "display takes on, off or auto");
}

/* Screenshots are taken one at a time, as each takes tens of megabytes. */
void screen_get_screenshot(struct request *request) {
    static GMutex lock;
    LOCK_UNTIL_RETURN(&lock);
    struct error err;
    size_t size;
    void *file = screenshot_take("", &size, &err);
    if (file)
        reply_bytes(request, "image/png", file, size);
    else
        reply_refusal(request, MHD_HTTP_SERVICE_UNAVAILABLE, "%s", err.text);
}
