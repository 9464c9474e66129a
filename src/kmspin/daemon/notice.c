#include "daemon/notice.h"

#include <string.h>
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
        text_append(text, size, "%s%.300s", text[0] ? "\n" : "", log->listed.all[i].text);
    if (count > LINES_SHOWN)
        text_append(text, size, "\nand %d more", count - LINES_SHOWN);
}

void notice_update(struct notice *notice, const struct problem_log *log, struct show *show,
                   const char *first_line, bool is_lit, int64_t now_ns) {
    if (notice->until_ns == NEVER_NS && is_lit)
        notice->until_ns = now_ns + SHOWN_NS;
    if (now_ns >= notice->until_ns)
        notice->until_ns = 0;
    messages_update(&notice->messages, is_lit, now_ns);
    char text[CAPTION_SIZE];
    text_format(text, sizeof text, "%s", first_line);
    const char *link = "";
    bool is_warning = notice->shows_problems =
        notice->until_ns && is_lit && log->settings_count + log->content_count > 0;
    for (int i = 0; is_lit && i < MESSAGES_MAX; i++) {
        const struct message *message = &notice->messages.all[i];
        if (message->text[0])
            text_append(text, sizeof text, "%s%s", text[0] ? "\n" : "", message->text);
        is_warning |= message->kind == MESSAGE_WARNING;
        if (message->kind == MESSAGE_LINK && strchr(message->text, ' '))
            link = strrchr(message->text, ' ') + 1;
    }
    if (notice->shows_problems)
        compose(log, text, sizeof text);
    show_set_notice(show, text, link, is_warning);
}

int64_t notice_wake_ns(const struct notice *notice) {
    int64_t wake_ns = messages_wake_ns(&notice->messages);
    return notice->shows_problems ? MIN_OF(notice->until_ns, wake_ns) : wake_ns;
}
