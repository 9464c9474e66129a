/* Every module exposes descriptors and a wake time, and the set is gathered afresh for each wait,
 * so a descriptor that comes or goes needs no bookkeeping. */
#include "daemon/loop.h"

#include <errno.h>
#include <sys/signalfd.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "daemon/control_handlers.h"
#include "daemon/manager_report.h"
#include "input/devices.h"
#include "input/terminal.h"
#include "kms/console.h"
#include "kms/hotplug.h"
#include "service/service.h"

/* How often to probe where hotplug events cannot be received. */
#define DEAF_RESCAN_NS (2 * NS_PER_S)
#define CONTROL_RETRY_NS (2 * NS_PER_S)

enum watched {
    SOURCE_SIGNALS,
    SOURCE_CLOCK_STEP,
    SOURCE_HOTPLUG,
    SOURCE_DISPLAY,
    SOURCE_IMPORT,
    SOURCE_DEVICES,
    SOURCE_TERMINAL,
    SOURCE_FILES,
    SOURCE_CONTROL = SOURCE_FILES + WATCH_POLL_COUNT,
    SOURCE_COUNT = SOURCE_CONTROL + CONTROL_POLL_COUNT,
};

struct loop {
    struct daemon *daemon;
    struct control_server *control;
    struct control_context control_context;
    struct devices *devices;
    struct terminal *terminal;
    bool has_tried_devices;
    int signal_fd, hotplug_fd, clock_step_fd;
    int64_t rescan_ns, control_retry_ns;
    struct manager_report manager_report;
    /* A client was served, and the daemon has yet to act on its command. */
    bool has_served;
    bool has_started, is_done;
    enum loop_end end;
};

/* Call this before anything else, so that the GL driver's threads inherit the signal mask. */
static int catch_signals(void) {
    static const int wanted[] = {
        SIGINT, SIGTERM, SIGQUIT, SIGHUP, CONSOLE_LEAVE_SIGNAL, CONSOLE_RETURN_SIGNAL};
    sigset_t set;
    sigemptyset(&set);
    for (int i = 0; i < COUNT_OF(wanted); i++)
        sigaddset(&set, wanted[i]);
    sigprocmask(SIG_BLOCK, &set, NULL);
    /* If we were suspended while DRM master, a frozen picture would hide the shell. */
    signal(SIGTSTP, SIG_IGN);
    signal(SIGTTOU, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    return signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK);
}

static void read_signals(struct loop *loop) {
    struct daemon *daemon = loop->daemon;
    struct signalfd_siginfo info;
    while (read(loop->signal_fd, &info, sizeof info) == sizeof info) {
        if (info.ssi_signo == SIGHUP) {
            daemon_reload(daemon, LOAD_ON_REQUEST);
        } else if (info.ssi_signo == CONSOLE_LEAVE_SIGNAL) {
            if (info.ssi_code == SI_KERNEL)
                daemon_leave_console(daemon);
        } else if (info.ssi_signo == CONSOLE_RETURN_SIGNAL) {
            if (info.ssi_code == SI_KERNEL)
                daemon_return_to_console(daemon);
        } else {
            loop->is_done = true;
        }
    }
}

/* A timer that never runs out. The kernel cancels it when the clock is set, and on resume. */
static void watch_clock_steps(struct loop *loop) {
    uint64_t expirations;
    if (read(loop->clock_step_fd, &expirations, sizeof expirations) < 0 && errno == ECANCELED) {
        display_rescan(loop->daemon->display);
        wall_clock_note_step(&loop->daemon->wall_clock);
        power_decide(&loop->daemon->power);
    }
    timerfd_settime(loop->clock_step_fd, TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET,
                    &(struct itimerspec){0}, NULL);
}

static void fail(struct loop *loop) {
    loop->is_done = true;
    loop->end = LOOP_FAILED;
}

static void check_for_end(struct loop *loop) {
    const struct daemon *daemon = loop->daemon;
    const struct run_options *options = daemon->options;
    struct display_report report = display_report(daemon->display);
    if (!loop->has_started && daemon->activity != ACTIVITY_NOT_READY &&
        !show_report(daemon->show).is_loading) {
        loop->has_started = true;
        /* Someone who has just typed a picture's name wants to hear that it is bad. A service
         * must show something. A shader's author will mend the line that the screen names. */
        const struct library_entry *shader = show_broken_shader(daemon->show);
        bool is_typed = options->settings.content && !service_is_managed(),
             awaits_edit = shader && shader->error.line;
        if ((options->frames || (is_typed && !awaits_edit)) && show_lacks_content(daemon->show))
            fail(loop);
    }
    if ((options->frames || options->no_wait) && loop->has_started && report.frames == 0 &&
        (report.state == DISPLAY_WAITING || report.state == DISPLAY_OFF)) {
        log_error("no display to show it on%s",
                  report.state == DISPLAY_OFF ? ": it is outside the opening hours" : "");
        fail(loop);
    }
    if (daemon->wants_to_quit ||
        (loop->has_started && options->frames && report.frames >= options->frames))
        loop->is_done = true;
}

/* This waits for the first frame, because opening the input devices takes a while. */
static void start_devices(struct loop *loop) {
    struct daemon *daemon = loop->daemon;
    if (loop->has_tried_devices || !display_has_drawn(daemon->display))
        return;
    bool with_keys = !service_is_managed() && !terminal_is_console(loop->terminal);
    loop->has_tried_devices = with_keys || daemon->settings.device.touch;
    if (loop->has_tried_devices)
        loop->devices = devices_create(daemon_gesture, daemon, with_keys);
}

/* Another kmspin may have the socket at first, as it may have the display. */
static void start_control(struct loop *loop) {
    struct error err;
    loop->control = control_server_create(control_handle, &loop->control_context, &err);
    if (!loop->control && loop->control_retry_ns == 0)
        log_warn("%s; 'kmspin status' will not reach this process", err.text);
    loop->control_retry_ns =
        !loop->control && err.code == EBUSY ? clock_now_ns() + CONTROL_RETRY_NS : NEVER_NS;
}

static void wait_and_dispatch(struct loop *loop) {
    struct daemon *daemon = loop->daemon;
    struct pollfd fds[SOURCE_COUNT] = {
        [SOURCE_SIGNALS] = {loop->signal_fd, POLLIN, 0},
        [SOURCE_CLOCK_STEP] = {loop->clock_step_fd, POLLIN, 0},
        [SOURCE_HOTPLUG] = {loop->hotplug_fd, POLLIN, 0},
        [SOURCE_DISPLAY] = {display_fd(daemon->display), POLLIN, 0},
        [SOURCE_IMPORT] = {workers_fd(daemon->workers), POLLIN, 0},
        [SOURCE_DEVICES] = {devices_fd(loop->devices), POLLIN, 0},
        [SOURCE_TERMINAL] = {terminal_fd(loop->terminal), POLLIN, 0},
    };
    watch_describe_poll(daemon->watch, &fds[SOURCE_FILES]);
    control_server_watch(loop->control, &fds[SOURCE_CONTROL]);

    int64_t wake_ns = loop->has_served ? 0 : daemon_wake_ns(daemon);
    wake_ns = MIN_OF(wake_ns, MIN_OF(loop->rescan_ns, loop->control_retry_ns));
    wake_ns = MIN_OF(wake_ns, manager_report_wake_ns(&loop->manager_report));
    struct timespec timeout = clock_timeout(wake_ns);
    ppoll(fds, SOURCE_COUNT, &timeout, NULL);

    if (fds[SOURCE_SIGNALS].revents)
        read_signals(loop);
    if (fds[SOURCE_CLOCK_STEP].revents)
        watch_clock_steps(loop);
    if (fds[SOURCE_HOTPLUG].revents && hotplug_drain(loop->hotplug_fd))
        display_rescan(daemon->display);
    if (fds[SOURCE_IMPORT].revents)
        workers_read(daemon->workers);
    watch_read(daemon->watch, &fds[SOURCE_FILES], clock_now_ns());
    if (fds[SOURCE_DEVICES].revents)
        devices_read(loop->devices, &show_screens(daemon->show)->viewports[0]);
    if (fds[SOURCE_TERMINAL].revents)
        terminal_read(loop->terminal);
    if (clock_now_ns() >= loop->rescan_ns) {
        display_rescan(daemon->display);
        loop->rescan_ns = clock_now_ns() + DEAF_RESCAN_NS;
    }
    /* Frames come first: a client is served once the next frame is on its way. */
    if (!loop->is_done)
        daemon_run(daemon);
    loop->has_served = control_server_run(loop->control, &fds[SOURCE_CONTROL]);
    if (clock_now_ns() >= loop->control_retry_ns)
        start_control(loop);
    start_devices(loop);
}

enum loop_end loop_run(const struct run_options *options) {
    struct loop loop = {.signal_fd = catch_signals()};
    /* Listen for hotplug events before the first probe, so that no event is missed in between. */
    loop.hotplug_fd = hotplug_open();
    loop.rescan_ns = loop.hotplug_fd >= 0 ? NEVER_NS : 0;
    loop.clock_step_fd = timerfd_create(CLOCK_REALTIME, TFD_CLOEXEC | TFD_NONBLOCK);
    loop.daemon = loop.control_context.daemon = daemon_create(options);
    if (loop.daemon) {
        start_control(&loop);
        watch_clock_steps(&loop);
        if (!service_is_managed())
            loop.terminal = terminal_create(daemon_gesture, loop.daemon);
        loop.manager_report = manager_report_create();
        while (!loop.is_done) {
            wait_and_dispatch(&loop);
            manager_report_run(&loop.manager_report, loop.daemon);
            check_for_end(&loop);
        }
        service_stopping();
    } else {
        loop.end = LOOP_BAD_SETTINGS;
    }
    control_server_destroy(loop.control);
    daemon_destroy(loop.daemon);
    devices_destroy(loop.devices);
    terminal_destroy(loop.terminal);
    file_close(&loop.hotplug_fd);
    file_close(&loop.clock_step_fd);
    file_close(&loop.signal_fd);
    return loop.end;
}
