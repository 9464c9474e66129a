#include "input/devices.h"

#include <errno.h>
#include <fcntl.h>
#include <libinput.h>
#include <libudev.h>
#include <linux/input-event-codes.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/dynamic.h"
#include "base/log.h"
#include "base/util.h"
#include "input/fingers.h"

#define POINTER_SLOT (-2) /* a tablet, or a touch screen that calls itself a mouse */
#define MOUSE_UNITS_PER_SCREEN 700.0
#define WHEEL_UNITS_PER_DOUBLING 75.0

/* clang-format off */
#define LIBINPUT_CALLS(X) \
    X(libinput_dispatch) \
    X(libinput_event_destroy) \
    X(libinput_event_gesture_get_scale) \
    X(libinput_event_get_gesture_event) \
    X(libinput_event_get_keyboard_event) \
    X(libinput_event_get_pointer_event) \
    X(libinput_event_get_touch_event) \
    X(libinput_event_get_type) \
    X(libinput_event_keyboard_get_key) \
    X(libinput_event_keyboard_get_key_state) \
    X(libinput_event_pointer_get_absolute_x_transformed) \
    X(libinput_event_pointer_get_absolute_y_transformed) \
    X(libinput_event_pointer_get_axis_value) \
    X(libinput_event_pointer_get_dx) \
    X(libinput_event_pointer_get_dy) \
    X(libinput_event_pointer_get_seat_button_count) \
    X(libinput_event_pointer_get_time_usec) \
    X(libinput_event_pointer_has_axis) \
    X(libinput_event_touch_get_slot) \
    X(libinput_event_touch_get_time_usec) \
    X(libinput_event_touch_get_x_transformed) \
    X(libinput_event_touch_get_y_transformed) \
    X(libinput_get_event) \
    X(libinput_get_fd) \
    X(libinput_log_set_handler) \
    X(libinput_udev_assign_seat) \
    X(libinput_udev_create_context) \
    X(libinput_unref)
/* clang-format on */

/* libinput is loaded at run time, because it brings in GLib and more, which would delay the first
 * frame. */
static struct { LIBINPUT_CALLS(DYNAMIC_FIELD) } calls;

struct devices {
    struct udev *udev;
    struct libinput *libinput;
    struct fingers fingers;
    bool with_keys, is_button_down;
    double pointer_x, pointer_y, pinch_scale;
};

static int open_device(const char *path, int flags, void *) {
    int fd = open(path, flags | O_CLOEXEC);
    return fd < 0 ? -errno : fd;
}

static void close_device(int fd, void *) {
    close(fd);
}

struct devices *devices_create(gesture_fn *emit, void *context, bool with_keys) {
    static const struct libinput_interface interface = {open_device, close_device};
    static const char *const names[] = {LIBINPUT_CALLS(DYNAMIC_NAME) NULL};
    if (!dynamic_load("libinput.so.10", names, &calls)) {
        log_info("touch and mouse input are off; to use them, install the package libinput10");
        return NULL;
    }
    struct devices *devices = alloc_zeroed(1, sizeof *devices);
    devices->fingers = (struct fingers){.emit = emit, .context = context};
    devices->with_keys = with_keys;
    devices->udev = udev_new();
    devices->libinput = calls.libinput_udev_create_context(&interface, NULL, devices->udev);
    if (devices->libinput) {
        /* libinput would log a complaint, with no rate limit, each time that a slow frame kept it
         * waiting. */
        calls.libinput_log_set_handler(devices->libinput, NULL);
        if (calls.libinput_udev_assign_seat(devices->libinput, "seat0") == 0)
            return devices;
    }
    devices_destroy(devices);
    return NULL;
}

void devices_destroy(struct devices *devices) {
    if (!devices)
        return;
    calls.libinput_unref(devices->libinput);
    udev_unref(devices->udev);
    free(devices);
}

int devices_fd(const struct devices *devices) {
    return devices ? calls.libinput_get_fd(devices->libinput) : -1;
}

static void emit(struct devices *devices, struct gesture gesture) {
    devices->fingers.emit(devices->fingers.context, &gesture);
}

static void on_touch(struct devices *devices, enum libinput_event_type type,
                     struct libinput_event_touch *touch) {
    int slot = calls.libinput_event_touch_get_slot(touch);
    int64_t time_ns = (int64_t)calls.libinput_event_touch_get_time_usec(touch) * NS_PER_US;
    if (type == LIBINPUT_EVENT_TOUCH_UP || type == LIBINPUT_EVENT_TOUCH_CANCEL) {
        fingers_up(&devices->fingers, slot, time_ns);
        return;
    }
    double x = calls.libinput_event_touch_get_x_transformed(touch, 1);
    double y = calls.libinput_event_touch_get_y_transformed(touch, 1);
    if (type == LIBINPUT_EVENT_TOUCH_DOWN)
        fingers_down(&devices->fingers, slot, x, y, time_ns);
    else
        fingers_move(&devices->fingers, slot, x, y, time_ns);
}

static void on_pointer(struct devices *devices, enum libinput_event_type type,
                       struct libinput_event_pointer *pointer) {
    struct fingers *fingers = &devices->fingers;
    int64_t time_ns = (int64_t)calls.libinput_event_pointer_get_time_usec(pointer) * NS_PER_US;
    const enum libinput_pointer_axis wheel = LIBINPUT_POINTER_AXIS_SCROLL_VERTICAL;
    if (type == LIBINPUT_EVENT_POINTER_BUTTON) {
        devices->is_button_down = calls.libinput_event_pointer_get_seat_button_count(pointer) > 0;
        if (devices->is_button_down)
            fingers_down(fingers, POINTER_SLOT, devices->pointer_x, devices->pointer_y, time_ns);
        else
            fingers_up(fingers, POINTER_SLOT, time_ns);
    } else if (type == LIBINPUT_EVENT_POINTER_MOTION_ABSOLUTE) {
        devices->pointer_x = calls.libinput_event_pointer_get_absolute_x_transformed(pointer, 1);
        devices->pointer_y = calls.libinput_event_pointer_get_absolute_y_transformed(pointer, 1);
        fingers_move(fingers, POINTER_SLOT, devices->pointer_x, devices->pointer_y, time_ns);
    } else if (type == LIBINPUT_EVENT_POINTER_MOTION && devices->is_button_down) {
        /* A mouse moves relative to the viewer, so its motion is not rotated with the panel. */
        emit(devices,
             (struct gesture){GESTURE_DRAG, time_ns,
                              calls.libinput_event_pointer_get_dx(pointer) / MOUSE_UNITS_PER_SCREEN,
                              calls.libinput_event_pointer_get_dy(pointer) / MOUSE_UNITS_PER_SCREEN,
                              .factor = 1});
    } else if (type == LIBINPUT_EVENT_POINTER_AXIS &&
               calls.libinput_event_pointer_has_axis(pointer, wheel)) {
        double turn = calls.libinput_event_pointer_get_axis_value(pointer, wheel);
        emit(devices, (struct gesture){GESTURE_ZOOM, time_ns,
                                       .factor = exp2(-turn / WHEEL_UNITS_PER_DOUBLING)});
    }
}

static void on_key(struct devices *devices, struct libinput_event_keyboard *keyboard) {
    uint32_t key = calls.libinput_event_keyboard_get_key(keyboard);
    if (devices->with_keys && (key == KEY_ESC || key == KEY_SPACE) &&
        calls.libinput_event_keyboard_get_key_state(keyboard) == LIBINPUT_KEY_STATE_PRESSED)
        emit(devices, (struct gesture){.kind = key == KEY_ESC ? GESTURE_QUIT : GESTURE_PAUSE});
}

static void on_pinch(struct devices *devices, struct libinput_event_gesture *pinch, bool begins) {
    double scale = fmax(calls.libinput_event_gesture_get_scale(pinch), 0.01);
    if (!begins)
        emit(devices, (struct gesture){GESTURE_ZOOM, clock_now_ns(),
                                       .factor = scale / devices->pinch_scale});
    devices->pinch_scale = scale;
}

void devices_read(struct devices *devices, const struct viewport *screen) {
    devices->fingers.screen = *screen;
    calls.libinput_dispatch(devices->libinput);
    for (struct libinput_event *event; (event = calls.libinput_get_event(devices->libinput));) {
        enum libinput_event_type type = calls.libinput_event_get_type(event);
        if (type >= LIBINPUT_EVENT_TOUCH_DOWN && type <= LIBINPUT_EVENT_TOUCH_CANCEL)
            on_touch(devices, type, calls.libinput_event_get_touch_event(event));
        else if (type >= LIBINPUT_EVENT_POINTER_MOTION && type <= LIBINPUT_EVENT_POINTER_AXIS)
            on_pointer(devices, type, calls.libinput_event_get_pointer_event(event));
        else if (type == LIBINPUT_EVENT_KEYBOARD_KEY)
            on_key(devices, calls.libinput_event_get_keyboard_event(event));
        else if (type == LIBINPUT_EVENT_GESTURE_PINCH_BEGIN ||
                 type == LIBINPUT_EVENT_GESTURE_PINCH_UPDATE)
            on_pinch(devices, calls.libinput_event_get_gesture_event(event),
                     type == LIBINPUT_EVENT_GESTURE_PINCH_BEGIN);
        calls.libinput_event_destroy(event);
    }
}
