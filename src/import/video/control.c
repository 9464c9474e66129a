#include "video/control.h"

#include <unistd.h>

bool control_read_order(struct clip_order *order, struct error *err) {
    return read(CLIP_CONTROL_FD, order, sizeof *order) == sizeof *order ||
           error_set(err, VIDEO_HELPER_NAME " is from another release; install it with kmspin");
}

bool control_send(const struct clip_news *news) {
    return write(CLIP_CONTROL_FD, news, sizeof *news) == sizeof *news;
}

/* A socket that is closed with unread messages resets the connection, and kmspin would then never
 * read this one. So the helper waits for kmspin to close its end first. */
void control_report_failure(const struct error *err) {
    struct clip_wishes ignored;
    bool is_open = write(CLIP_CONTROL_FD, err, sizeof *err) == sizeof *err;
    while (is_open)
        is_open = read(CLIP_CONTROL_FD, &ignored, sizeof ignored) > 0;
}
