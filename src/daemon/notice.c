#include "daemon/notice.h"

#include <unistd.h>

#include "base/clock.h"

#define SHOWN_NS (30 * NS_PER_S)
#define BOOT_LASTS_S 600 /* a start within this time counts as part of the boot */
#define LINES_SHOWN 3

struct notice notice_start(bool is_after_crash) {
    struct timespec uptime;
    clock_gettime(CLOCK_BOOTTIME, &uptime);
    bool is_wanted = uptime.tv_sec < BOOT_LASTS_S && !is_after_crash && !isatty(STDERR_FILENO);
    return (struct notice){.until_ns = is_wanted ? NEVER_NS : 0};
}

static void compose(const struct problem_log *log, char *text, size_t size) {
    int count = log->settings_count + log->content_count;
    for (int i = 0; i < MIN_OF(count, LINES_SHOWN); i++)
        text_append(text, size, "%s%.300s", i ? "\n" : "", log->listed.all[i].text);
    if (count > LINES_SHOWN)
        text_append(text, size, "\nand %d more", count - LINES_SHOWN);
}

void notice_update(struct notice *notice, const struct problem_log *log, struct show *show,
                   bool is_lit, int64_t now_ns) {
    if (notice->until_ns == NEVER_NS && is_lit)
        notice->until_ns = now_ns + SHOWN_NS;
    if (now_ns >= notice->until_ns)
        notice->until_ns = 0;
    char text[CAPTION_SIZE];
    text[0] = '\0';
    if (notice->until_ns && is_lit)
        compose(log, text, sizeof text);
    notice->is_up = text[0];
    show_set_notice(show, text);
}

int64_t notice_wake_ns(const struct notice *notice) {
    return notice->is_up ? notice->until_ns : NEVER_NS;
}
