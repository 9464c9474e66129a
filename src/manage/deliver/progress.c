#include "deliver/progress.h"

#include "base/clock.h"
#include "control/client.h"

#define TOLD_EVERY_NS (2 * NS_PER_S)
#define SHOWN_S 600 /* or until the next message */

struct progress progress_start(const char *topic, const char *what, const struct source *source) {
    int64_t bytes = 0;
    for (guint i = 0; i < source->files->len; i++)
        bytes += SOURCE_FILE(source, i)->role == ROLE_MEDIA ? SOURCE_FILE(source, i)->bytes : 0;
    return (struct progress){topic, what, .total_bytes = MAX_OF(bytes, 1)};
}

bool progress_add(void *context, int64_t done_bytes) {
    struct progress *progress = context;
    progress->done_bytes += done_bytes;
    if (progress->told_ns && clock_now_ns() < progress->told_ns + TOLD_EVERY_NS)
        return true;
    control_show("say", progress->topic, SHOWN_S, "%s: %d%%", progress->what,
                 (int)MIN_OF(100 * progress->done_bytes / progress->total_bytes, 100));
    progress->told_ns = clock_now_ns();
    return true;
}
