#include "show_rig.h"

#include <stdlib.h>

#include "scene/pose.h"
#include "unit.h"

#define FRAME_NS (100 * NS_PER_MS)
#define QUIET_NS (250 * NS_PER_MS)

static void load(struct show_rig *rig, enum load_cause cause) {
    rig->change_due_ns = NEVER_NS;
    show_load(rig->show, &rig->settings.item, &rig->content, cause);
}

static void note_change(struct show_rig *rig) {
    rig->change_due_ns = MIN_OF(rig->change_due_ns, rig->fake.now_ns + QUIET_NS);
}

void show_rig_configure(struct show_rig *rig, const char *settings) {
    struct problems mistakes = {0};
    settings_set_defaults(&rig->settings);
    settings_apply_text(&rig->settings, settings, strlen(settings), "k.conf", &mistakes);
    settings_finish(&rig->settings);
    assert_int_equal(mistakes.count, 0);
    note_change(rig);
}

struct show_rig *show_rig_create(const char *settings) {
    struct show_rig *rig = alloc_zeroed(1, sizeof *rig);
    rig->fake.now_ns = NS_PER_S;
    rig->fake.import_ns = rig->fake.listing_ns = 20 * NS_PER_MS;
    rig->content = (struct content){.kind = CONTENT_FOLDER, .path = "card"};
    struct uploader uploader = fake_uploader(&rig->fake);
    rig->library = library_create(fake_importer(&rig->fake), &uploader);
    rig->show = show_create(rig->library);
    rig->is_lit = true;
    show_rig_configure(rig, settings);
    show_rig_plug(rig, 640, 480);
    return rig;
}

void show_rig_destroy(struct show_rig *rig) {
    show_destroy(rig->show);
    assert_null(library_next(rig->library, NULL));
    assert_null(rig->fake.jobs);
    library_destroy(rig->library);
    free(rig);
}

void show_rig_plug(struct show_rig *rig, int width_px, int height_px) {
    show_set_screens(rig->show, &(struct screens){{{.width_px = width_px, .height_px = height_px}},
                                                  1,
                                                  gpu_budget_for("", false)});
}

void show_rig_reload(struct show_rig *rig) {
    load(rig, LOAD_ON_REQUEST);
}

struct fake_file *show_rig_write(struct show_rig *rig, const char *path, const char *text) {
    note_change(rig);
    return fake_file_write(&rig->fake, path, text);
}

void show_rig_delete(struct show_rig *rig, const char *path) {
    struct fake_file *file = fake_file_find(&rig->fake, path);
    if (file)
        *file = (struct fake_file){0};
    note_change(rig);
}

void show_rig_rename(struct show_rig *rig, const char *from, const char *to) {
    struct fake_file *file = fake_file_find(&rig->fake, from);
    if (!file || strcmp(from, to) == 0)
        return;
    show_rig_delete(rig, to);
    text_format(file->path, sizeof file->path, "%s", to);
}

static bool is_refused(struct show_rig *rig, const struct draw_list *list) {
    for (const struct layer *layer = list->layers; layer < list->layers + list->layer_count;
         layer++)
        if (layer->kind == LAYER_MODEL &&
            fake_model_number(layer->model.model) == rig->refused_number)
            return show_reject(rig->show, layer->model.model,
                               &(struct error){.text = "the GL driver refuses the model shader"},
                               rig->fake.now_ns);
    return false;
}

static void draw(struct show_rig *rig) {
    const struct viewport *viewport = &show_screens(rig->show)->viewports[0];
    int64_t time_ns = show_advance(rig->show, rig->fake.now_ns);
    struct composition composition;
    struct draw_list list;
    do {
        show_compose(rig->show, viewport, &composition);
        scene_build(&composition, viewport, time_ns, &list);
    } while (is_refused(rig, &list));

    const struct scene *scene = &composition.scenes[0];
    enum face leading = FACE_FRONT;
    struct pose pose = pose_at(scene, &composition.nudge, time_ns);
    for (enum face face = 0; face < SIDE_COUNT; face++)
        if (pose_facing(pose, &scene->look, face) > pose_facing(pose, &scene->look, leading))
            leading = face;
    rig->frames++;
    rig->screen = (struct screen){
        .item = show_report(rig->show).item,
        .is_in_transition = composition.transition_ns > 0,
        .is_empty = scene->object == OBJECT_NONE,
        .leading = fake_picture_number(scene->faces[leading]),
        .backdrop = fake_picture_number(scene->backdrop),
        .model = fake_model_number(scene->model),
        .caption = fake_picture_number(scene->overlays[leading][OVERLAY_CAPTION].picture),
        .notice = fake_picture_number(composition.notice.picture),
        .background = scene->look.background};
    for (int face = 0; scene->object == OBJECT_CUBE && face < FACE_COUNT; face++) {
        rig->screen.faces[face] = fake_picture_number(scene->faces[face]);
        rig->screen.is_visible[face] = (scene->faces[face] || face < SIDE_COUNT) &&
                                       !scene_hides_face(scene, &composition.nudge, face, time_ns);
    }
    rig->frame_due_ns = rig->fake.now_ns + FRAME_NS;
    if (rig->on_frame)
        rig->on_frame(rig);
}

static bool is_moving(const struct show_rig *rig) {
    struct show_report report = show_report(rig->show);
    return rig->is_lit && (report.is_moving || report.is_steered);
}

static void run(struct show_rig *rig) {
    int64_t now_ns = rig->fake.now_ns;
    if (now_ns >= rig->change_due_ns)
        load(rig, LOAD_FOR_CHANGE);
    show_set_local_time(rig->show, rig->local_time);
    show_run_clock(rig->show, rig->is_lit && show_report(rig->show).has_picture, now_ns);
    bool has_changed = show_run(rig->show, now_ns);
    if (show_report(rig->show).has_picture &&
        (has_changed || (is_moving(rig) && now_ns >= rig->frame_due_ns)))
        draw(rig);
    show_run_clock(rig->show, rig->is_lit && show_report(rig->show).has_picture, now_ns);
}

void show_rig_pass(struct show_rig *rig, double seconds) {
    int64_t end_ns = rig->fake.now_ns + llround(seconds * NS_PER_S);
    for (int turns_at_once = 0;; turns_at_once++) {
        run(rig);
        int64_t wake_ns = MIN_OF(show_wake_ns(rig->show), fake_importer_wake_ns(&rig->fake));
        wake_ns = MIN_OF(wake_ns, rig->change_due_ns);
        wake_ns = MIN_OF(wake_ns, is_moving(rig) ? rig->frame_due_ns : NEVER_NS);
        if (wake_ns > end_ns)
            break;
        if (wake_ns > rig->fake.now_ns) {
            rig->fake.now_ns = wake_ns;
            turns_at_once = 0;
        }
        assert_in_range(turns_at_once, 0, 100); /* or it would never sleep */
    }
    rig->fake.now_ns = end_ns;
}

bool show_rig_shows(const struct show_rig *rig, uint32_t number) {
    bool shows = rig->screen.model && rig->screen.model == number;
    for (int face = 0; face < FACE_COUNT; face++)
        shows |= rig->screen.is_visible[face] && rig->screen.faces[face] == number;
    return shows;
}

bool show_rig_comes_to_show(struct show_rig *rig, uint32_t number, double seconds) {
    for (int step = 0; step < seconds * 10 && !show_rig_shows(rig, number); step++)
        show_rig_pass(rig, 0.1);
    return show_rig_shows(rig, number);
}

const char *show_rig_problems(const struct show_rig *rig) {
    static char text[8192];
    struct show_problems problems = show_problems(rig->show);
    const struct problems *lists[] = {problems.in_listing, problems.in_files};
    text[0] = '\0';
    for (int list = 0; list < COUNT_OF(lists); list++)
        for (int i = 0; i < lists[list]->count; i++)
            text_append(text, sizeof text, "%s\n", lists[list]->all[i].text);
    return text;
}
