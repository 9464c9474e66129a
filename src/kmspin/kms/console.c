#include "kms/console.h"

#include <fcntl.h>
#include <linux/kd.h>
#include <linux/major.h>
#include <linux/vt.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/sysmacros.h>
#include <termios.h>
#include <unistd.h>

#include "base/util.h"

struct console {
    char path[32];
    bool unattended;
};

/* Opens the terminal anew for each call: a getty that restarts hangs up all earlier descriptors. */
static bool control(const char *path, unsigned request, uintptr_t argument) {
    int fd = open(path, O_RDWR | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    if (fd < 0)
        return false;
    bool ok = ioctl(fd, request, argument) == 0;
    close(fd);
    return ok;
}

/* Returns the terminal's number, or 0. */
static int find_terminal(char *path, size_t size) {
    unsigned device;
    if (control("/dev/tty", TIOCGDEV, (uintptr_t)&device) && major(device) == TTY_MAJOR &&
        minor(device) >= 1 && minor(device) <= MAX_NR_CONSOLES) {
        text_format(path, size, "/dev/tty");
        return (int)minor(device);
    }
    struct vt_stat state;
    int mode;
    if (!control("/dev/tty0", VT_GETSTATE, (uintptr_t)&state))
        return 0;
    text_format(path, size, "/dev/tty%d", state.v_active);
    bool is_plain = control(path, KDGETMODE, (uintptr_t)&mode) && mode == KD_TEXT;
    return is_plain ? state.v_active : 0;
}

struct console *console_claim(bool unattended) {
    struct console *console = alloc_zeroed(1, sizeof *console);
    int number = find_terminal(console->path, sizeof console->path);
    struct vt_mode mode = {
        .mode = VT_PROCESS, .relsig = CONSOLE_LEAVE_SIGNAL, .acqsig = CONSOLE_RETURN_SIGNAL};
    if (!number || !control(console->path, VT_SETMODE, (uintptr_t)&mode)) {
        free(console);
        return NULL;
    }
    control(console->path, VT_ACTIVATE, (uintptr_t)number);
    console->unattended = unattended && control(console->path, KDSETMODE, KD_GRAPHICS);
    if (console->unattended)
        control(console->path, KDSKBMODE, K_OFF);
    return console;
}

void console_release(struct console *console) {
    if (!console)
        return;
    control(console->path, VT_SETMODE, (uintptr_t) & (struct vt_mode){.mode = VT_AUTO});
    if (console->unattended) {
        control(console->path, KDSKBMODE, K_UNICODE);
        control(console->path, KDSETMODE, KD_TEXT);
    }
    /* Keys that were pressed while the picture was up must not reach the shell. */
    control(console->path, TCFLSH, TCIFLUSH);
    free(console);
}

void console_hand_over(struct console *console) {
    if (console)
        console->unattended = false;
    console_release(console);
}

void console_allow_leaving(struct console *console) {
    control(console->path, VT_RELDISP, 1);
}

void console_confirm_return(struct console *console) {
    control(console->path, VT_RELDISP, VT_ACKACQ);
}
