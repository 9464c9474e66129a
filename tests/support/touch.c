/* usage: touch X0 Y0 X1 Y1
 * Plugs in a touch screen through uinput. Once /tmp/touch-now exists, it drags one finger across,
 * and holds it there until that file has gone. Positions run from 0 to 1000. */
#include <fcntl.h>
#include <linux/uinput.h>
#include <stdlib.h>
#include <unistd.h>

#define STEPS 10

static void send(int fd, int type, int code, int value) {
    struct input_event event = {.type = (__u16)type, .code = (__u16)code, .value = value};
    if (write(fd, &event, sizeof event) != sizeof event)
        exit(1);
}

static int plug_in(void) {
    int fd = open("/dev/uinput", O_WRONLY);
    ioctl(fd, UI_SET_PROPBIT, INPUT_PROP_DIRECT);
    ioctl(fd, UI_SET_EVBIT, EV_KEY);
    ioctl(fd, UI_SET_KEYBIT, BTN_TOUCH);
    ioctl(fd, UI_SET_EVBIT, EV_ABS);
    static const __u16 axes[] = {
        ABS_X, ABS_Y, ABS_MT_POSITION_X, ABS_MT_POSITION_Y, ABS_MT_TRACKING_ID, ABS_MT_SLOT};
    for (size_t i = 0; i < sizeof axes / sizeof *axes; i++)
        ioctl(fd, UI_ABS_SETUP,
              &(struct uinput_abs_setup){axes[i], {.maximum = axes[i] == ABS_MT_SLOT ? 4 : 999}});
    ioctl(fd, UI_DEV_SETUP, &(struct uinput_setup){.name = "test touch screen"});
    if (ioctl(fd, UI_DEV_CREATE) != 0)
        exit(1);
    return fd;
}

int main(int argc, char **argv) {
    long ends[4];
    if (argc != 5)
        return 2;
    for (int i = 0; i < 4; i++)
        ends[i] = strtol(argv[i + 1], NULL, 10);
    int fd = plug_in();
    while (access("/tmp/touch-now", F_OK) != 0)
        usleep(50000);
    send(fd, EV_ABS, ABS_MT_TRACKING_ID, 1);
    send(fd, EV_KEY, BTN_TOUCH, 1);
    for (int step = 0; step <= STEPS; step++) {
        send(fd, EV_ABS, ABS_MT_POSITION_X, (int)(ends[0] + (ends[2] - ends[0]) * step / STEPS));
        send(fd, EV_ABS, ABS_MT_POSITION_Y, (int)(ends[1] + (ends[3] - ends[1]) * step / STEPS));
        send(fd, EV_SYN, SYN_REPORT, 0);
        usleep(30000);
    }
    while (access("/tmp/touch-now", F_OK) == 0)
        usleep(50000);
    send(fd, EV_ABS, ABS_MT_TRACKING_ID, -1);
    send(fd, EV_KEY, BTN_TOUCH, 0);
    send(fd, EV_SYN, SYN_REPORT, 0);
    return pause();
}
