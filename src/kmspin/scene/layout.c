#include "scene/layout.h"

#include <math.h>

#include "base/util.h"

/* In shorter sides of the screen. */
#define TYPE_SIZE (1 / 27.0)
#define LARGE_TYPE_SIZE (1 / 21.0)
#define HINT_TYPE_SIZE (1 / 36.0)
#define GAP (1 / 30.0)
#define CORNER_SIDE 0.23
#define LOGO_HEIGHT 0.15
#define ARROW_SIDE 0.105
#define NOTICE_TYPE_SIZE (1 / 42.0)

#define NOTICE_WIDTH 0.94 /* of the screen's width */
#define NOTICE_HEIGHT 0.2 /* of its height */
#define NOTICE_GAPS 40    /* the gap above the notice goes this often into the height */

#define WIDE_FROM 1.2       /* the least width over height at which text goes in a column */
#define COLUMN_SHARE 0.39   /* of the width */
#define TEXT_SHARE_MAX 0.45 /* of the height, for text below the object */
#define BAND_BELOW_SHARE                                                                           \
    0.133                     /* so that a picture in the screen's shape keeps 75% of the screen   \
                               */
#define BAND_BESIDE_SHARE 0.3 /* which is free beside a sheet of paper on a wide screen */
#define LONGEST_LINE_EM 42
#define CENTRED_LINES_MAX 3
#define CENTRED_EM_MAX 48
#define WRAPPING_WASTE 1.08
#define BOLD_WIDENING 1.12

/* A layout in the making. */
struct plan {
    const struct layout_needs *needs;
    int width_px, height_px, shorter_px;
    struct layout *layout;
    struct place *text, *logo, *qr;
};

static int part_of(int whole_px, double share) {
    return (int)lround(whole_px * share);
}

static double or_one(double factor) {
    return factor > 0 ? factor : 1;
}

static int right_of(struct rect rect) {
    return rect.left_px + rect.width_px;
}

/* ---- Text ---- */

static bool has_text(struct text_extent text) {
    return text.title_em || text.body_lines;
}

static int count_body_lines(struct text_extent text, double line_em) {
    if (text.longest_line_em <= line_em)
        return text.body_lines;
    return text.body_lines - 1 + (int)ceil(text.body_em * WRAPPING_WASTE / line_em);
}

static int text_height_px(struct text_extent text, int width_px, int type_px) {
    double line_em = fmax((double)width_px / type_px - 2 * TEXT_PADDING_EM, 1);
    double title_lines = ceil(text.title_em * TITLE_EM * BOLD_WIDENING / line_em);
    double lines = count_body_lines(text, line_em) + title_lines * TITLE_EM;
    return (int)ceil((lines * LINE_HEIGHT_EM + TEXT_PADDING_EM) * type_px) + 2;
}

/* All of an item's captions get the type size at which the longest fits. */
static void fit_type(const struct plan *plan) {
    struct rect area = plan->text->area;
    int *type_px = &plan->layout->type_px;
    struct text_extent text = plan->needs->text;
    if (plan->layout->text_place == TEXT_RUN_IN) {
        int em = (int)(text.title_em * BOLD_WIDENING) + text.body_em + text.body_lines;
        text = (struct text_extent){
            .body_em = em, .body_lines = 1 + text.dividers, .longest_line_em = em};
    }
    while (*type_px > TYPE_MIN_PX && text_height_px(text, area.width_px, *type_px) > area.height_px)
        *type_px -= (*type_px + 39) / 40;
}

struct rect layout_covered_rect(const struct layout *layout, enum overlay_role role,
                                struct text_extent text) {
    struct place place = layout->overlays[role];
    bool is_caption = role == OVERLAY_CAPTION;
    if (!is_caption && role != OVERLAY_HINT)
        return place.area;
    int type_px = is_caption ? layout->type_px : layout->hint_type_px;
    double line_em =
        fmax(text.title_em * TITLE_EM * BOLD_WIDENING, text.longest_line_em) + 2 * TEXT_PADDING_EM;
    int width_px = is_caption && layout->text_place == TEXT_COLUMN ? place.area.width_px
                                                                   : (int)(line_em * type_px);
    int height_px = text_height_px(text, place.area.width_px, type_px);
    return place_align(place, MIN_OF(width_px, place.area.width_px),
                       MIN_OF(height_px, place.area.height_px));
}

/* The column leaves the screen's edge to the arrow, which so stays in its usual place. */
static void put_text_beside(const struct plan *plan) {
    struct layout *layout = plan->layout;
    int column_px = part_of(plan->width_px, COLUMN_SHARE), gap_px = layout->gap_px;
    int arrow_px =
        plan->needs->has_arrows ? layout->overlays[OVERLAY_NEXT].area.width_px + gap_px / 2 : 0;
    layout->text_place = TEXT_COLUMN;
    *plan->text = (struct place){{plan->width_px - gap_px - column_px, gap_px, column_px - arrow_px,
                                  plan->height_px - 2 * gap_px},
                                 ALIGN_MIDDLE,
                                 ALIGN_MIDDLE};
    layout->object.width_px = plan->text->area.left_px - layout->object.left_px;
    plan->qr->area.left_px = gap_px;
    plan->qr->across = ALIGN_START;
}

/* Sizes the text's area for the middle of a span of the screen's width. */
static void size_text(const struct plan *plan, int left_px, int width_px) {
    struct rect *text = &plan->text->area;
    int type_px = plan->layout->type_px;
    text->width_px = MIN_OF(width_px - 2 * plan->layout->gap_px, LONGEST_LINE_EM * type_px);
    text->left_px = left_px + (width_px - text->width_px) / 2;
    text->height_px = MIN_OF(text_height_px(plan->needs->text, text->width_px, type_px),
                             part_of(plan->height_px, TEXT_SHARE_MAX));
}

/* On a tall screen, the object and its caption stay together in the middle. */
static void put_text_below(const struct plan *plan) {
    struct rect *object = &plan->layout->object, *text = &plan->text->area;
    size_text(plan, object->left_px, object->width_px);
    int space_px = object->height_px - text->height_px - plan->layout->gap_px;
    double tallness = fmax(1 / or_one(plan->needs->aspect), 0.8);
    object->height_px = MIN_OF(space_px, part_of(object->width_px, 1.08 * tallness));
    object->top_px += (space_px - object->height_px) / 2;
    text->top_px = object->top_px + object->height_px;
}

/* The text goes on the screen's bottom edge, beside any QR code. On a wide screen it stays in the
 * middle. */
static void put_text_at_bottom(const struct plan *plan) {
    int corner_px = plan->needs->has_qr ? plan->width_px - plan->qr->area.left_px : 0;
    int left_px = plan->width_px > plan->height_px ? corner_px : 0;
    size_text(plan, left_px, plan->width_px - left_px - corner_px);
    plan->text->area.top_px = plan->height_px - plan->layout->gap_px - plan->text->area.height_px;
    plan->text->down = ALIGN_END;
}

/* ---- The placings ---- */

/* The logo and the QR code each take a strip from the object's area. On a wide screen a strip goes
 * from both the left and the right, so that the object stays in the middle. */
static void keep_clear_of_corners(const struct plan *plan) {
    const struct layout_needs *needs = plan->needs;
    struct rect *object = &plan->layout->object;
    int gap_px = plan->layout->gap_px;
    if (object->width_px >= object->height_px) {
        int corner_px = MAX_OF(needs->has_logo * plan->logo->area.width_px,
                               needs->has_qr * plan->qr->area.width_px);
        object->left_px = corner_px ? gap_px + corner_px : 0;
        object->width_px -= 2 * object->left_px;
        return;
    }
    object->top_px = needs->has_logo ? gap_px + plan->logo->area.height_px : 0;
    object->height_px -= object->top_px + (needs->has_qr ? gap_px + plan->qr->area.height_px : 0);
}

/* On a tall screen a short caption shares the QR code's strip, if the object can use the height. */
static bool shares_strip_with_qr(const struct plan *plan) {
    const struct layout_needs *needs = plan->needs;
    struct rect object = plan->layout->object;
    int below_px = text_height_px(needs->text, object.width_px, plan->layout->type_px);
    return needs->has_large_type && needs->has_qr && plan->height_px > plan->width_px &&
           plan->layout->text_place == TEXT_CENTRED &&
           object.width_px / or_one(needs->aspect) > object.height_px - below_px;
}

static bool has_column(const struct plan *plan) {
    return plan->layout->text_place == TEXT_PARAGRAPH &&
           plan->width_px >= WIDE_FROM * plan->height_px;
}

static void plan_showroom(const struct plan *plan) {
    keep_clear_of_corners(plan);
    struct rect *object = &plan->layout->object, *text = &plan->text->area;
    if (!has_text(plan->needs->text))
        return;
    if (has_column(plan)) {
        put_text_beside(plan);
    } else if (shares_strip_with_qr(plan)) {
        put_text_at_bottom(plan);
        text->top_px -= MAX_OF(plan->qr->area.height_px - text->height_px, 0) / 2;
        plan->text->down = ALIGN_MIDDLE;
        object->height_px = MIN_OF(object->height_px, text->top_px - object->top_px);
        /* The object never reaches the ends of its area, so the area may take the gaps too. */
        object->top_px -= plan->layout->gap_px;
        object->height_px += 2 * plan->layout->gap_px;
    } else {
        put_text_below(plan);
    }
}

static void plan_full(const struct plan *plan) {
    if (has_column(plan))
        put_text_beside(plan);
    else
        put_text_at_bottom(plan);
    plan->text->down = ALIGN_END; /* where it hides the least of a photo's subject */
}

/* Takes a part from one end of a band, with a gap after it. */
static struct place cut(struct rect *rest, bool is_across, enum alignment end, int size_px,
                        int gap_px) {
    struct place part = {*rest, ALIGN_MIDDLE, ALIGN_MIDDLE};
    int *start_px = is_across ? &rest->left_px : &rest->top_px,
        *length_px = is_across ? &rest->width_px : &rest->height_px;
    *(is_across ? &part.area.width_px : &part.area.height_px) = size_px;
    if (end == ALIGN_END)
        *(is_across ? &part.area.left_px : &part.area.top_px) += *length_px - size_px;
    else
        *start_px += size_px + gap_px;
    *length_px -= size_px + gap_px;
    return part;
}

/* On a wide screen, a band below a picture also frees a strip at each side. The arrows go there, so
 * that a visitor finds them in the same place for every picture. */
static void put_arrows_beside_picture(const struct plan *plan) {
    struct layout *layout = plan->layout;
    struct place *places = layout->overlays;
    int strip_px = (int)(plan->width_px * BAND_BELOW_SHARE / 2),
        arrow_px = MIN_OF(places[OVERLAY_NEXT].area.width_px, strip_px * 5 / 6);
    struct rect area = {(strip_px - arrow_px) / 2, (plan->height_px - arrow_px) / 2, arrow_px,
                        arrow_px};
    places[OVERLAY_PREVIOUS].area = area;
    area.left_px = plan->width_px - right_of(area);
    places[OVERLAY_NEXT].area = area;
    layout->object.left_px = strip_px;
    layout->object.width_px -= 2 * strip_px;
}

/* The band has the logo at its start, the QR code at its end, and the caption between them. The
 * hint is shown only if there is no caption. */
static void plan_band(const struct plan *plan, bool is_below) {
    const struct layout_needs *needs = plan->needs;
    struct layout *layout = plan->layout;
    struct place *places = layout->overlays;
    int band_px =
        (int)(is_below ? plan->height_px * BAND_BELOW_SHARE : plan->width_px * BAND_BESIDE_SHARE);
    struct rect rest = cut(&layout->object, !is_below, ALIGN_END, band_px, 0).area;
    int gap_px = is_below ? layout->gap_px / 2 : layout->gap_px,
        edge_px = is_below ? gap_px / 3 : gap_px;
    rest = (struct rect){rest.left_px + gap_px, rest.top_px + edge_px, rest.width_px - 2 * gap_px,
                         rest.height_px - 2 * edge_px};
    int arrow_px = MIN_OF(places[OVERLAY_NEXT].area.width_px, rest.height_px);
    if (needs->has_arrows && is_below && plan->width_px >= WIDE_FROM * plan->height_px) {
        put_arrows_beside_picture(plan);
    } else if (needs->has_arrows) {
        struct rect row = is_below ? rest : cut(&rest, false, ALIGN_END, arrow_px, gap_px).area;
        places[OVERLAY_PREVIOUS] = cut(&row, true, ALIGN_START, arrow_px, gap_px);
        places[OVERLAY_NEXT] = cut(&row, true, ALIGN_END, arrow_px, gap_px);
        rest = is_below ? row : rest;
    }
    struct rect logo = plan->logo->area;
    if (needs->has_logo)
        *plan->logo =
            cut(&rest, is_below, ALIGN_START,
                is_below ? MIN_OF(logo.width_px, plan->width_px / 5) : logo.height_px, gap_px);
    if (needs->has_qr)
        *plan->qr = cut(&rest, is_below, ALIGN_END, MIN_OF(plan->qr->area.width_px, rest.height_px),
                        gap_px);
    *plan->text = (struct place){rest, ALIGN_MIDDLE, ALIGN_MIDDLE};
    if (is_below && needs->text.body_lines > 2)
        layout->text_place = TEXT_RUN_IN;
    places[OVERLAY_HINT] = has_text(needs->text) ? (struct place){0} : *plan->text;
}

/* A tall screen has no width to spare, so there the arrows lie over the object's edges. */
static void keep_clear_of_controls(const struct plan *plan) {
    struct layout *layout = plan->layout;
    struct rect *object = &layout->object;
    int top_px = MAX_OF(object->top_px, 2 * layout->hint_type_px);
    object->height_px -= top_px - object->top_px;
    object->top_px = top_px;
    if (plan->width_px <= plan->height_px)
        return;
    int right_px = MIN_OF(right_of(*object), layout->overlays[OVERLAY_NEXT].area.left_px);
    object->left_px = MAX_OF(object->left_px, right_of(layout->overlays[OVERLAY_PREVIOUS].area));
    object->width_px = right_px - object->left_px;
}

/* The arrows are at the screen's sides, level with the object, and the hint is above the object. */
static void place_controls(const struct plan *plan, enum placing placing) {
    struct layout *layout = plan->layout;
    int gap_px = layout->gap_px,
        right_px = layout->text_place == TEXT_COLUMN ? right_of(layout->object) : plan->width_px;
    struct rect *previous = &layout->overlays[OVERLAY_PREVIOUS].area,
                *next = &layout->overlays[OVERLAY_NEXT].area;
    previous->top_px = next->top_px =
        layout->object.top_px + (layout->object.height_px - next->height_px) / 2;
    previous->left_px = gap_px;
    next->left_px = plan->width_px - gap_px - next->width_px;
    int left_px = plan->needs->has_logo ? right_of(plan->logo->area) : 0;
    layout->overlays[OVERLAY_HINT] = (struct place){
        {left_px, gap_px / 3, right_px - left_px * (1 + (plan->width_px > plan->height_px)),
         4 * layout->hint_type_px},
        ALIGN_MIDDLE,
        ALIGN_START};
    if (placing == PLACING_FULL)
        layout->object = (struct rect){0, 0, plan->width_px, plan->height_px};
    else if (plan->needs->has_arrows)
        keep_clear_of_controls(plan);
}

static void keep_some_size(struct rect *rect) {
    rect->width_px = MAX_OF(rect->width_px, 1);
    rect->height_px = MAX_OF(rect->height_px, 1);
}

/* The sizes of the parts, with the logo and the QR code in their corners. */
static void start_layout(const struct plan *plan) {
    const struct layout_needs *needs = plan->needs;
    struct layout *layout = plan->layout;
    int shorter_px = plan->shorter_px, gap_px = part_of(shorter_px, GAP);
    int corner_px = MAX_OF(part_of(shorter_px, CORNER_SIDE), 1),
        arrow_px = MAX_OF(part_of(shorter_px, ARROW_SIDE), 1);
    bool is_long =
        needs->text.body_lines > CENTRED_LINES_MAX || needs->text.body_em > CENTRED_EM_MAX;
    double type_size = needs->has_large_type && !is_long ? LARGE_TYPE_SIZE : TYPE_SIZE;
    *layout = (struct layout){
        .object = {0, 0, plan->width_px, plan->height_px},
        .text_place = is_long ? TEXT_PARAGRAPH : TEXT_CENTRED,
        .type_px = MAX_OF(part_of(shorter_px, type_size * or_one(needs->text_size)), TYPE_MIN_PX),
        .hint_type_px = MAX_OF(part_of(shorter_px, HINT_TYPE_SIZE), TYPE_MIN_PX),
        .gap_px = gap_px};
    plan->text->across = ALIGN_MIDDLE;
    plan->logo->area =
        (struct rect){gap_px, gap_px,
                      part_of(plan->width_px >= plan->height_px ? corner_px : corner_px * 3 / 2,
                              or_one(needs->logo_size)),
                      part_of(shorter_px, LOGO_HEIGHT * or_one(needs->logo_size))};
    *plan->qr = (struct place){{plan->width_px - gap_px - corner_px,
                                plan->height_px - gap_px - corner_px, corner_px, corner_px},
                               ALIGN_END,
                               ALIGN_END};
    layout->overlays[OVERLAY_PREVIOUS].area = layout->overlays[OVERLAY_NEXT].area =
        (struct rect){0, 0, arrow_px, arrow_px};
}

struct layout layout_for(const struct layout_needs *needs, enum placing placing,
                         const struct viewport *viewport) {
    struct layout layout = {0};
    struct plan plan = {needs, .layout = &layout, &layout.overlays[OVERLAY_CAPTION],
                        &layout.overlays[OVERLAY_LOGO], &layout.overlays[OVERLAY_QR]};
    viewport_upright_size(viewport, &plan.width_px, &plan.height_px);
    plan.shorter_px = MIN_OF(plan.width_px, plan.height_px);
    start_layout(&plan);
    if (placing == PLACING_SHOWROOM)
        plan_showroom(&plan);
    else if (placing == PLACING_FULL)
        plan_full(&plan);
    else
        plan_band(&plan, placing == PLACING_BAND_BELOW);
    if (placing <= PLACING_FULL)
        place_controls(&plan, placing);
    keep_some_size(&layout.object);
    for (int role = 0; role < OVERLAY_HINT; role++)
        keep_some_size(&layout.overlays[role].area);
    fit_type(&plan);
    return layout;
}

struct rect layout_picture_rect(const struct layout *layout, int width_px, int height_px,
                                const struct viewport *viewport) {
    struct rect area = layout->object, screen = {0};
    viewport_upright_size(viewport, &screen.width_px, &screen.height_px);
    double scale = fmin((double)area.width_px / width_px, (double)area.height_px / height_px);
    struct rect rect =
        place_align((struct place){screen, ALIGN_MIDDLE, ALIGN_MIDDLE},
                    MAX_OF(part_of(width_px, scale), 1), MAX_OF(part_of(height_px, scale), 1));
    rect.left_px = MIN_OF(rect.left_px, right_of(area) - rect.width_px);
    rect.top_px = MIN_OF(rect.top_px, area.height_px - rect.height_px);
    return rect;
}

struct notice_layout layout_for_notice(const struct viewport *viewport) {
    int width_px, height_px;
    viewport_upright_size(viewport, &width_px, &height_px);
    return (struct notice_layout){
        {{0, height_px / NOTICE_GAPS, width_px, (int)(height_px * NOTICE_HEIGHT)},
         ALIGN_MIDDLE,
         ALIGN_START},
        (int)(MIN_OF(width_px, height_px) * NOTICE_TYPE_SIZE),
        (int)(width_px * NOTICE_WIDTH)};
}
