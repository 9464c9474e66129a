#include "rig.h"

struct rig rig;

static bool paint(void *, const struct viewport *viewport, int64_t present_ns, struct error *) {
    rig.paints++;
    rig.viewport = *viewport;
    rig.present_ns = present_ns;
    int percent = viewport->shrunk_percent ? viewport->shrunk_percent : 100;
    int shader_percent = viewport->shader_percent ? viewport->shader_percent : 100;
    int64_t cost_ns = viewport->is_lean ? rig.paint_cost_ns / 2 : rig.paint_cost_ns;
    fake_now_ns += rig.shader_cost_ns * shader_percent * shader_percent / 10000;
    fake_now_ns += rig.fixed_cost_ns + cost_ns * percent * percent / 10000 +
                   viewport->antialias * rig.antialias_cost_ns;
    return true;
}

static void forget_gpu(void *) {
}

static void device_changed(void *, int fd) {
    rig.device_fd = fd;
}

static void fill_poster(const void *context, uint8_t *screen, size_t pitch) {
    const struct viewport *viewport = context;
    memset(screen, 1, pitch * (size_t)viewport->height_px);
}

static void offer_poster(void *, const struct kms_route *, const struct viewport *viewport,
                         poster_fn *show, void *output) {
    if (rig.has_poster && fake_gpu.alive == 0)
        show(output, fill_poster, viewport);
}

static bool stack(void *, const struct viewport *, int64_t, struct plane_stack *out) {
    return rig.stack && rig.stack(out);
}

void rig_prepare(void) {
    fake_reset();
    rig = (struct rig){.paint_cost_ns = 2 * NS_PER_MS, .device_fd = -1};
    settings_set_defaults(&rig.settings);
}

void rig_set(const char *argument) {
    struct error err;
    assert_true(settings_apply_argument(&rig.settings, argument, &err));
    settings_finish(&rig.settings);
    if (rig.display)
        display_set_config(rig.display, &rig.settings.device.display);
}

void rig_create_display(void) {
    struct painter painter = {.paint = paint,
                              .forget_gpu = forget_gpu,
                              .device_changed = device_changed,
                              .offer_poster = offer_poster,
                              .stack = stack};
    rig.display = display_create(&rig.settings.device.display, &painter, rig.device_fd);
    display_set_activity(rig.display, ACTIVITY_MOVING);
}

void rig_start(void) {
    rig_create_display();
    rig_run_ms(1000);
}

bool rig_leave_posters(struct error *err) {
    return display_leave_posters(&rig.settings.device.display,
                                 &(struct painter){.offer_poster = offer_poster}, err);
}

void rig_run_ms(int ms) {
    int64_t end_ns = fake_now_ns + ms * NS_PER_MS;
    for (int passes = 0; fake_now_ns < end_ns; passes++) {
        assert_true(passes < 100 + 2 * ms); /* or the loop is spinning */
        int64_t wake_ns = display_wake_ns(rig.display), event_ns = fake_next_event_ns();
        wake_ns = MIN_OF(wake_ns, event_ns);
        fake_now_ns = CLAMP_TO(wake_ns, fake_now_ns, end_ns);
        if (wake_ns <= end_ns) {
            rig.wakes++;
            display_run(rig.display);
        }
    }
}

void rig_hotplug(void) {
    display_rescan(rig.display);
    rig_run_ms(2000);
}

void rig_stop(void) {
    display_destroy(rig.display);
    rig.display = NULL;
    assert_int_equal(fake_gpu.alive, 0);
    assert_int_equal(rig.device_fd, -1);
    for (int i = 0; i < FAKE_DEVICES; i++) {
        assert_int_equal(fake_devices[i].open_count, 0);
        assert_int_equal(fake_devices[i].blob_count, 0);
        assert_int_equal(fake_devices[i].own_handles, 0);
    }
}

struct display_report rig_report(void) {
    return display_report(rig.display);
}

void assert_spinning(struct fake_device *device, int connector, int width, int height) {
    int crtc = fake_crtc_of(device, connector);
    assert_true(crtc >= 0);
    struct fake_scanout before = device->scanout[crtc];
    rig_run_ms(200);
    assert_true(device->scanout[crtc].flips >= before.flips + 4);
    assert_int_equal(device->scanout[crtc].modesets, before.modesets);
    assert_int_not_equal(fake_fb_on(device, connector)->owner, 0);
    assert_int_equal(device->state.mode[crtc].hdisplay, width);
    assert_int_equal(device->state.mode[crtc].vdisplay, height);
    assert_false(device->connectors[connector].link_is_bad);
    assert_int_equal(rig_report().state, DISPLAY_SHOWING);
}

void assert_resting(int wakes_per_s) {
    int wakes = rig.wakes, paints = rig.paints;
    rig_run_ms(10000);
    assert_in_range(rig.wakes - wakes, 0, 10 * wakes_per_s);
    assert_int_equal(rig.paints, paints);
}
