#include "daemon/manager_report.h"

#include "base/clock.h"
#include "control/message.h"
#include "daemon/status.h"
#include "service/service.h"

#define READY_WITHIN_NS (3 * NS_PER_S)

struct manager_report manager_report_create(void) {
    return (struct manager_report){
        .watchdog_ns = service_watchdog_ns() ? 0 : NEVER_NS,
        .ready_ns = service_is_managed() ? clock_now_ns() + READY_WITHIN_NS : NEVER_NS};
}

/* The watchdog allows more time for the first frame. That frame loads the GL driver and compiles
 * shaders, perhaps with nothing cached and while the rest of the system starts. */
static void feed_watchdog(struct manager_report *told, const struct daemon *daemon) {
    service_feed_watchdog();
    told->is_watchdog_extended = !daemon->has_begun;
    if (told->is_watchdog_extended)
        service_extend_watchdog(FIRST_FRAME_WITHIN_S * NS_PER_S);
}

/* Readiness waits for the first frames, so that units ordered after this service do not compete
 * with them for the processor and the disk. The service is ready at once if it is waiting for a
 * display, and after READY_WITHIN_NS in any case, so that a slow import cannot delay the boot. */
static void announce_readiness(struct manager_report *told, const struct daemon *daemon) {
    if (told->ready_ns == NEVER_NS)
        return;
    struct display_report report = display_report(daemon->display);
    uint64_t frames = daemon->activity == ACTIVITY_MOVING ? 2 : 1;
    bool is_on_its_way = report.frames < frames &&
                         (report.state == DISPLAY_STARTING || report.state == DISPLAY_SHOWING);
    if (is_on_its_way && clock_now_ns() < told->ready_ns)
        return;
    service_ready();
    told->ready_ns = NEVER_NS;
    feed_watchdog(told, daemon); /* the watchdog starts only with readiness */
}

void manager_report_run(struct manager_report *told, struct daemon *daemon) {
    announce_readiness(told, daemon);
    if (told->is_watchdog_extended && daemon->has_begun)
        feed_watchdog(told, daemon);
    int64_t now_ns = clock_now_ns();
    enum display_state state = display_report(daemon->display).state;
    bool watchdog_due = now_ns >= told->watchdog_ns;
    if (watchdog_due) {
        bool has_progressed = display_take_progress(daemon->display);
        if (has_progressed)
            feed_watchdog(told, daemon);
        /* With no progress, check again soon, so that a first flip that is a moment late does not
         * cost a quarter of the watchdog's time. */
        told->watchdog_ns = now_ns + service_watchdog_ns() / (has_progressed ? 4 : 64);
    }
    if (watchdog_due || state != told->announced_state) {
        char line[512];
        status_summarise(daemon, line, sizeof line);
        text_make_printable(line);
        service_status(line);
        told->announced_state = state;
    }
}

int64_t manager_report_wake_ns(const struct manager_report *told) {
    return MIN_OF(told->watchdog_ns, told->ready_ns);
}
