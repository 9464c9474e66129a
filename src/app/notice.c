#include "app/notice.h"

#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"

#define SHOWN_NS (30 * NS_PER_S)
#define BOOT_LASTS_S 600 /* a start within this time counts as part of the boot */
#define LINES_SHOWN 3
#define LINES_LOGGED 20

void notice_init(struct notice *notice, bool is_after_crash) {
    struct timespec uptime;
    clock_gettime(CLOCK_BOOTTIME, &uptime);
    bool is_wanted = uptime.tv_sec < BOOT_LASTS_S && !is_after_crash && !isatty(STDERR_FILENO);
    *notice = (struct notice){.until_ns = is_wanted ? NEVER_NS : 0};
}

void notice_clear(struct notice *notice, struct library *library) {
    lettering_set(&notice->lettering, library, "", true, NULL);
    problems_clear(&notice->logged);
}

void notice_log(struct notice *notice, const struct problems *const *lists) {
    struct problems now = {0};
    int fresh = 0;
    for (; *lists; lists++) {
        for (int i = 0; i < (*lists)->count; i++) {
            const char *text = (*lists)->texts[i];
            if (problems_add(&now, "%s", text) && !problems_has(&notice->logged, text) &&
                ++fresh <= LINES_LOGGED)
                log_error("%s", text);
        }
    }
    if (fresh > LINES_LOGGED)
        log_error("and %d more problems; 'kmspin check' lists them all", fresh - LINES_LOGGED);
    problems_clear(&notice->logged);
    notice->logged = now;
}

static void compose(const struct problems *problems, char *text, size_t size) {
    for (int i = 0; i < MIN_OF(problems->count, LINES_SHOWN); i++)
        text_append(text, size, "%s%.300s", i ? "\n" : "", problems->texts[i]);
    if (problems->count > LINES_SHOWN)
        text_append(text, size, "\nand %d more", problems->count - LINES_SHOWN);
}

bool notice_update(struct notice *notice, struct library *library, const struct screens *screens,
                   bool is_lit) {
    if (notice->until_ns == NEVER_NS && is_lit)
        notice->until_ns = clock_now_ns() + SHOWN_NS;
    if (clock_now_ns() >= notice->until_ns)
        notice->until_ns = 0;
    char text[CAPTION_SIZE];
    text[0] = '\0';
    if (notice->until_ns && is_lit)
        compose(&notice->logged, text, sizeof text);

    uint64_t hash = text[0] ? hash_text(HASH_START, text) : 0;
    for (int i = 0; hash && i < screens->count; i++)
        hash = hash_bytes(hash, &screens->viewports[i], offsetof(struct viewport, margin_percent));
    if (hash == notice->text_hash)
        return false;
    notice->text_hash = hash;
    lettering_set(&notice->lettering, library, text, true, screens);
    return true;
}

int64_t notice_wake_ns(const struct notice *notice) {
    return notice->text_hash ? notice->until_ns : NEVER_NS;
}
