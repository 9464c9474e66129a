#include "input/terminal.h"

#include <linux/kd.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "base/util.h"

struct terminal {
    gesture_fn *emit;
    void *context;
    struct termios before;
    bool has_hung_up;
};

struct terminal *terminal_create(gesture_fn *emit, void *context) {
    struct termios modes;
    if (tcgetpgrp(STDIN_FILENO) != getpgrp() || tcgetattr(STDIN_FILENO, &modes) != 0)
        return NULL;
    struct terminal *terminal = alloc_zeroed(1, sizeof *terminal);
    *terminal = (struct terminal){emit, context, modes, false};
    modes.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    modes.c_cc[VMIN] = modes.c_cc[VTIME] = 0;
    tcsetattr(STDIN_FILENO, TCSANOW, &modes);
    return terminal;
}

void terminal_destroy(struct terminal *terminal) {
    if (terminal)
        tcsetattr(STDIN_FILENO, TCSAFLUSH, &terminal->before);
    free(terminal);
}

bool terminal_is_console(const struct terminal *terminal) {
    return terminal && ioctl(STDIN_FILENO, KDGKBTYPE, &(char){0}) == 0;
}

int terminal_fd(const struct terminal *terminal) {
    return terminal && !terminal->has_hung_up ? STDIN_FILENO : -1;
}

void terminal_read(struct terminal *terminal) {
    char keys[32];
    ssize_t count = read(STDIN_FILENO, keys, sizeof keys);
    terminal->has_hung_up = count <= 0;
    for (ssize_t i = 0; i < count; i++) {
        /* An arrow key also starts with Esc, but does not end with it. */
        bool quits = keys[i] == '\033' && i == count - 1;
        if (quits || keys[i] == ' ')
            terminal->emit(terminal->context,
                           &(struct gesture){.kind = quits ? GESTURE_QUIT : GESTURE_PAUSE});
    }
}
