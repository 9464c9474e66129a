/* The playback engine on the fake importer, driven as the daemon drives it: only at its wake times,
 * and with a new frame only if it moves or says that the picture has changed. */
#pragma once

#include "base/clock.h"
#include "fake/importer.h"
#include "show/show.h"

/* What a viewer sees. Files are known by their numbers. */
struct screen {
    int item;
    bool is_in_transition, is_empty;
    uint32_t model, caption, notice, backdrop;
    uint32_t leading; /* the picture that looks most at the viewer */
    uint32_t faces[FACE_COUNT];
    bool is_visible[FACE_COUNT]; /* a plain top or bottom does not count */
    struct rgb background;
};

struct show_rig {
    struct fake_importer fake;
    struct settings settings;
    struct content content;
    struct library *library;
    struct show *show;

    bool is_lit;
    struct local_time local_time;
    int frames; /* drawn so far */
    int64_t change_due_ns, frame_due_ns;
    uint32_t refused_number; /* the GPU refuses this file's shader */
    struct screen screen;
    void (*on_frame)(struct show_rig *rig);
    void *context; /* for that */
};

/* settings is the text of the main file. The content is "card", and the screen is lit. */
struct show_rig *show_rig_create(const char *settings);
void show_rig_destroy(struct show_rig *rig);

void show_rig_configure(struct show_rig *rig, const char *settings);
void show_rig_plug(struct show_rig *rig, int width_px, int height_px);
void show_rig_reload(struct show_rig *rig);

/* These change the folder as an owner does, and the show hears of it a little later. */
struct fake_file *show_rig_write(struct show_rig *rig, const char *path, const char *text);
void show_rig_delete(struct show_rig *rig, const char *path);
void show_rig_rename(struct show_rig *rig, const char *from, const char *to);

void show_rig_pass(struct show_rig *rig, double seconds);

/* Whether a file can be seen now, and whether it comes into view within a time. */
bool show_rig_shows(const struct show_rig *rig, uint32_t number);
bool show_rig_comes_to_show(struct show_rig *rig, uint32_t number, double seconds);

/* All problems with files, one to a line. Good until the next call. */
const char *show_rig_problems(const struct show_rig *rig);
