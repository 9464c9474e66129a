#include "scene/stage.h"

#include <math.h>

#define RESHAPING_SHARE 0.4 /* of a turn, while a side is too slanted for its shape to matter */
#define FORWARD_WITHIN_DEG                                                                         \
    30 /* a full-screen picture comes forward during this much of the turn                         \
        */
#define FORWARD_WITHIN_SLIDE 0.4

/* A side as the showroom shows it at rest. */
struct rest {
    double distance;  /* of the eye, in half heights of the box */
    double height_px; /* of the side on the screen */
    double middle_px[2];
};

static double mix(double from, double to, double share) {
    return from + (to - from) * share;
}

static struct rect mix_rects(struct rect from, struct rect to, double share) {
    return (struct rect){(int)lround(mix(from.left_px, to.left_px, share)),
                         (int)lround(mix(from.top_px, to.top_px, share)),
                         (int)lround(mix(from.width_px, to.width_px, share)),
                         (int)lround(mix(from.height_px, to.height_px, share))};
}

static struct rest rest_of(const struct look *look, const struct side *side,
                           struct framing framing) {
    struct solid solid = solid_of_box(look, side->aspect, side->aspect);
    struct camera camera;
    framing.area = side->area;
    framing.slide = 0;
    camera_place(look, &solid, pose_at_rest(look), &framing, &camera);
    return (struct rest){camera.eye[2] / solid.half_size[1],
                         2.0 * solid.half_size[1] * camera.px_per_unit /
                             (camera.eye[2] - solid.half_size[2]),
                         {camera.middle_px[0], camera.middle_px[1]}};
}

/* A turn starts slowly, and its angle grows with the square of the time. So with the square root
 * of the angle, the picture has drawn back before it has visibly turned. */
static void bring_forward(struct stage *stage, enum face face, double away_deg, struct rest rest,
                          struct framing *framing) {
    struct rect full = stage->shot.scene->sides[face].full;
    away_deg = hypot(away_deg, stage->shot.pose.pitch_deg);
    if (!full.width_px || away_deg >= FORWARD_WITHIN_DEG)
        return;
    stage->fullness = (1 - eased(sqrt(away_deg / FORWARD_WITHIN_DEG))) *
                      (1 - eased(fabs(framing->slide) / FORWARD_WITHIN_SLIDE));
    if (away_deg < 1e-6 && framing->slide == 0 && framing->zoom == 1)
        stage->flat = face;
    framing->zoom *= mix(1, full.height_px / rest.height_px, stage->fullness);
    framing->shift_px[0] =
        (full.left_px + full.width_px / 2.0 - rest.middle_px[0]) * stage->fullness;
    framing->shift_px[1] =
        (full.top_px + full.height_px / 2.0 - rest.middle_px[1]) * stage->fullness;
}

/* At most two sides are in view, and each has its picture's true shape while it can be seen well.
 * At rest the box is as deep as it is wide. */
static void shape_box(struct stage *stage, struct framing *framing) {
    const struct scene *scene = stage->shot.scene;
    double quarters = -stage->shot.pose.yaw_deg / 90, share = quarters - floor(quarters);
    enum face from = (enum face)((int)floor(quarters) & 3), to = (from + 1) % SIDE_COUNT;
    const struct side *first = &scene->sides[from], *second = &scene->sides[to];
    double aspects[2];
    aspects[from % 2] = mix(second->aspect, first->aspect, eased((1 - share) / RESHAPING_SHARE));
    aspects[to % 2] = mix(first->aspect, second->aspect, eased(share / RESHAPING_SHARE));
    stage->solid = solid_of_box(&scene->look, aspects[0], aspects[1]);

    struct rest rests[] = {rest_of(&scene->look, first, *framing),
                           rest_of(&scene->look, second, *framing)};
    framing->area = mix_rects(first->area, second->area, share);
    framing->rest_distance =
        stage->solid.half_size[1] * mix(rests[0].distance, rests[1].distance, share);
    bring_forward(stage, from, 90 * share, rests[0], framing);
    bring_forward(stage, to, 90 * (1 - share), rests[1], framing);
}

struct stage stage_for(struct shot shot, const struct viewport *viewport) {
    const struct scene *scene = shot.scene;
    struct framing framing = {
        .quarter_turns = viewport->quarter_turns, .slide = shot.slide, .zoom = shot.zoom};
    viewport_upright_size(viewport, &framing.width_px, &framing.height_px);
    struct stage stage = {shot, .solid = solid_of(scene), .flat = FACE_COUNT};
    if (scene->object == OBJECT_NONE)
        return stage;
    if (scene->look.has_own_shapes)
        shape_box(&stage, &framing);
    else
        framing.area = layout_for(&scene->needs, PLACING_SHOWROOM, viewport).object;
    camera_place(&scene->look, &stage.solid, shot.pose, &framing, &stage.camera);
    return stage;
}
