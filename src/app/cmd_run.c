/* kmspin run: the event loop. Every module exposes descriptors and a wake time, and the set is
 * gathered afresh for each wait, so a descriptor that comes or goes needs no bookkeeping. */
#include <errno.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "app/commands.h"
#include "app/requests.h"
#include "app/status.h"
#include "base/clock.h"
#include "base/file.h"
#include "input/devices.h"
#include "input/terminal.h"
#include "kms/console.h"
#include "kms/hotplug.h"
#include "service/service.h"

#define DEAF_RESCAN_NS (2 * NS_PER_S)

enum watched {
    SOURCE_SIGNALS,
    SOURCE_CLOCK_STEP,
    SOURCE_HOTPLUG,
    SOURCE_DISPLAY,
    SOURCE_IMPORT,
    SOURCE_FILES,
    SOURCE_MOUNTS,
    SOURCE_DEVICES,
    SOURCE_TERMINAL,
    SOURCE_CONTROL,
    SOURCE_COUNT = SOURCE_CONTROL + CONTROL_POLL_COUNT,
};

struct loop {
    struct player *player;
    struct hotplug *hotplug;
    struct control_server *control;
    struct devices *devices;
    struct terminal *terminal;
    bool has_tried_devices;
    int signal_fd, clock_step_fd;
    int64_t watchdog_ns, rescan_ns;
    enum display_state announced_state;
    bool has_served; /* a client, whose command the player has yet to act on */
    bool has_started, is_done;
    enum exit_status status;
};

/* Before anything else, so that the GL driver's threads inherit the mask. */
static int catch_signals(void) {
    static const int wanted[] = {
        SIGINT, SIGTERM, SIGQUIT, SIGHUP, CONSOLE_LEAVE_SIGNAL, CONSOLE_RETURN_SIGNAL};
    sigset_t set;
    sigemptyset(&set);
    for (int i = 0; i < COUNT_OF(wanted); i++)
        sigaddset(&set, wanted[i]);
    sigprocmask(SIG_BLOCK, &set, NULL);
    /* Stopped while master, we would leave a frozen picture over the shell. */
    signal(SIGTSTP, SIG_IGN);
    signal(SIGTTOU, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    return signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK);
}

static void read_signals(struct loop *loop) {
    struct player *player = loop->player;
    struct signalfd_siginfo info;
    while (read(loop->signal_fd, &info, sizeof info) == sizeof info) {
        if (info.ssi_signo == SIGHUP) {
            player_reload(player, true);
        } else if (info.ssi_signo == CONSOLE_LEAVE_SIGNAL) {
            if (player->console && info.ssi_code == SI_KERNEL) {
                display_leave(player->display);
                console_allow_leaving(player->console);
            }
        } else if (info.ssi_signo == CONSOLE_RETURN_SIGNAL) {
            if (player->console && info.ssi_code == SI_KERNEL) {
                console_confirm_return(player->console);
                display_return(player->display);
            }
        } else {
            loop->is_done = true;
        }
    }
}

/* A timer that never runs out. The kernel cancels it when the clock is set, and on resume. */
static void watch_clock_steps(struct loop *loop) {
    uint64_t expirations;
    if (read(loop->clock_step_fd, &expirations, sizeof expirations) < 0 && errno == ECANCELED) {
        display_rescan(loop->player->display);
        opening_decide(&loop->player->hours);
    }
    timerfd_settime(loop->clock_step_fd, TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET,
                    &(struct itimerspec){0}, NULL);
}

static void report_to_manager(struct loop *loop) {
    int64_t now_ns = clock_now_ns();
    enum display_state state = display_report(loop->player->display).state;
    bool watchdog_due = now_ns >= loop->watchdog_ns;
    if (watchdog_due) {
        bool has_progressed = display_take_progress(loop->player->display);
        if (has_progressed)
            service_feed_watchdog();
        /* A slow start should not lose a whole turn by having its first flip a moment late. */
        loop->watchdog_ns = now_ns + service_watchdog_ns() / (has_progressed ? 4 : 64);
    }
    if (watchdog_due || state != loop->announced_state) {
        char line[512];
        status_summarise(loop->player, line, sizeof line);
        text_make_printable(line);
        service_status(line);
        loop->announced_state = state;
    }
}

static void fail(struct loop *loop) {
    loop->is_done = true;
    loop->status = EXIT_FAILED;
}

static void check_for_end(struct loop *loop) {
    const struct player *player = loop->player;
    const struct options *options = player->options;
    struct display_report report = display_report(player->display);
    if (!loop->has_started && player->activity != ACTIVITY_NOT_READY) {
        loop->has_started = true;
        /* Someone who has just typed a picture's name wants to hear that it is bad. A service
         * must show something. */
        bool attended = options->frames || !service_is_managed();
        if (attended && (options->frames || options->content) && stage_lacks_content(player->stage))
            fail(loop);
    }
    if ((options->frames || options->no_wait) && loop->has_started && report.frames == 0 &&
        (report.state == DISPLAY_WAITING || report.state == DISPLAY_OFF)) {
        log_error("no display to show it on%s",
                  report.state == DISPLAY_OFF ? ": it is outside the opening hours" : "");
        fail(loop);
    }
    if (player->wants_to_quit || (options->frames && report.frames >= options->frames))
        loop->is_done = true;
}

/* After the first frame: going through the input devices takes a while. */
static void start_devices(struct loop *loop) {
    struct player *player = loop->player;
    if (loop->has_tried_devices || !display_has_drawn(player->display))
        return;
    bool with_keys = !service_is_managed() && !terminal_is_console(loop->terminal);
    loop->has_tried_devices = with_keys || player->config.touch;
    if (loop->has_tried_devices)
        loop->devices = devices_create(player_gesture, player, with_keys);
}

static void read_devices(struct loop *loop) {
    devices_read(loop->devices, &loop->player->stage->screens.viewports[0]);
}

static void wait_and_dispatch(struct loop *loop) {
    struct player *player = loop->player;
    struct pollfd fds[SOURCE_COUNT] = {
        [SOURCE_SIGNALS] = {loop->signal_fd, POLLIN, 0},
        [SOURCE_CLOCK_STEP] = {loop->clock_step_fd, POLLIN, 0},
        [SOURCE_HOTPLUG] = {loop->hotplug ? hotplug_fd(loop->hotplug) : -1, POLLIN, 0},
        [SOURCE_DISPLAY] = {display_fd(player->display), POLLIN, 0},
        [SOURCE_IMPORT] = {library_fd(player->stage->library), POLLIN, 0},
        [SOURCE_FILES] = {watch_fd(player->watch), POLLIN, 0},
        [SOURCE_MOUNTS] = {watch_mounts_fd(player->watch), POLLPRI, 0},
        [SOURCE_DEVICES] = {devices_fd(loop->devices), POLLIN, 0},
        [SOURCE_TERMINAL] = {terminal_fd(loop->terminal), POLLIN, 0},
    };
    control_server_watch(loop->control, &fds[SOURCE_CONTROL]);

    int64_t wake_ns = loop->has_served ? 0 : player_wake_ns(player);
    wake_ns = MIN_OF(wake_ns, MIN_OF(loop->watchdog_ns, loop->rescan_ns));
    struct timespec timeout = clock_timeout(wake_ns);
    ppoll(fds, SOURCE_COUNT, &timeout, NULL);

    if (fds[SOURCE_SIGNALS].revents)
        read_signals(loop);
    if (fds[SOURCE_CLOCK_STEP].revents)
        watch_clock_steps(loop);
    if (fds[SOURCE_HOTPLUG].revents && hotplug_drain(loop->hotplug))
        display_rescan(player->display);
    if (fds[SOURCE_FILES].revents)
        watch_read(player->watch, clock_now_ns());
    if (fds[SOURCE_MOUNTS].revents)
        watch_note_change(player->watch, clock_now_ns());
    if (fds[SOURCE_DEVICES].revents)
        read_devices(loop);
    if (fds[SOURCE_TERMINAL].revents)
        terminal_read(loop->terminal);
    if (clock_now_ns() >= loop->rescan_ns) {
        display_rescan(player->display);
        loop->rescan_ns = clock_now_ns() + DEAF_RESCAN_NS;
    }
    /* Frames first: a client's turn comes when the next one is already on its way. */
    if (!loop->is_done)
        player_run(player);
    loop->has_served = control_server_run(loop->control, &fds[SOURCE_CONTROL]);
    start_devices(loop);
}

enum exit_status command_run(const struct options *options) {
    struct loop loop = {.signal_fd = catch_signals()};
    /* Listening starts before the first probe, so that nothing can fall between the two. */
    loop.hotplug = hotplug_create();
    loop.rescan_ns = loop.hotplug ? NEVER_NS : 0;
    loop.clock_step_fd = timerfd_create(CLOCK_REALTIME, TFD_CLOEXEC | TFD_NONBLOCK);
    loop.watchdog_ns = service_watchdog_ns() ? 0 : NEVER_NS;
    loop.player = player_create(options);
    if (loop.player) {
        struct error err;
        if (!(loop.control = control_server_create(requests_handle, loop.player, &err)))
            log_warn("%s; 'kmspin status' will not reach this process", err.text);
        watch_clock_steps(&loop);
        if (!service_is_managed())
            loop.terminal = terminal_create(player_gesture, loop.player);
        service_ready(); /* with or without a display: waiting for one is normal work */
        while (!loop.is_done) {
            wait_and_dispatch(&loop);
            report_to_manager(&loop);
            check_for_end(&loop);
        }
        service_stopping();
    } else {
        loop.status = EXIT_BAD_USAGE;
    }
    control_server_destroy(loop.control);
    player_destroy(loop.player);
    devices_destroy(loop.devices);
    terminal_destroy(loop.terminal);
    hotplug_destroy(loop.hotplug);
    file_close(&loop.clock_step_fd);
    file_close(&loop.signal_fd);
    return loop.status;
}
