/* Requests that are passed on to the player. */

#include "control/screenshot.h"
#include "remote/handlers/handlers.h"
#include "remote/lock.h"

static void pass_on(struct request *request, const char *words) {
    struct error err;
    json_object *status = json_ask(words, NULL, &err);
    if (status)
        reply_json(request, MHD_HTTP_OK, status);
    else
        reply_refusal(request, MHD_HTTP_SERVICE_UNAVAILABLE, "%s", err.text);
}

void screen_get_status(struct request *request) {
    pass_on(request, "status");
}

void screen_next(struct request *request) {
    pass_on(request, "next");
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
