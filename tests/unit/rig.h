/* The display module on the fakes, with an event loop that skips ahead to whatever is next. */
#pragma once

#include "base/clock.h"
#include "display/display.h"
#include "fake/fake.h"
#include "settings/settings.h"
#include "unit.h"

struct rig {
    struct settings settings;
    struct display *display;
    int64_t paint_cost_ns; /* at full size */
    int64_t antialias_cost_ns;
    int64_t fixed_cost_ns;
    int64_t shader_cost_ns; /* at a shader's full size */
    bool has_poster;
    bool (*stack)(struct plane_stack *stack); /* NULL unless a clip is on screen */
    int wakes, paints, device_fd;
    struct viewport viewport; /* of the last frame */
    int64_t present_ns;
};

extern struct rig rig;

/* Resets the fakes and the settings. Build the board after it. */
void rig_prepare(void);
void rig_set(const char *argument);
void rig_create_display(void);
void rig_start(void); /* creates the display, and runs for a second */
bool rig_leave_posters(struct error *err);
void rig_run_ms(int ms);
void rig_hotplug(void); /* and runs for the two seconds that recovery may take */
/* Also checks that nothing is left open or allocated. */
void rig_stop(void);

struct display_report rig_report(void);

/* The connector shows frames of ours, at this size, and they keep coming. */
void assert_spinning(struct fake_device *device, int connector, int width, int height);

/* Nothing is drawn, and the loop wakes at most so many times a second. */
void assert_resting(int wakes_per_s);
