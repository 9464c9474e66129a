#include "scene/layout.h"

#include <math.h>

#include "base/util.h"

/* In shorter sides of the screen. */
#define TYPE_SIZE (1 / 27.0)
#define GAP (1 / 30.0)
#define CORNER_SIDE 0.23
#define LOGO_HEIGHT 0.15
#define NOTICE_TYPE_SIZE (1 / 42.0)

#define NOTICE_WIDTH 0.94 /* of the screen's width */
#define NOTICE_HEIGHT 0.2 /* of its height */
#define NOTICE_GAPS 40    /* the gap above the notice goes this often into the height */

#define WIDE_FROM 1.2     /* the least width over height at which text goes in a column */
#define COLUMN_SHARE 0.39 /* of the width */
#define BAND_SHARE_MAX 0.45
#define LONGEST_LINE_EM 42
#define CENTRED_LINES_MAX 3
#define CENTRED_EM_MAX 48
#define WRAPPING_WASTE 1.08
#define BOLD_WIDENING 1.12

static int part_of(int whole_px, double share) {
    return (int)lround(whole_px * share);
}

static int count_body_lines(struct text_extent text, double line_em) {
    if (text.longest_line_em <= line_em)
        return text.body_lines;
    return text.body_lines - 1 + (int)ceil(text.body_em * WRAPPING_WASTE / line_em);
}

static int band_height_px(struct text_extent text, const struct layout *layout) {
    double line_em =
        fmax((double)layout->text.area.width_px / layout->type_px - 2 * TEXT_PADDING_EM, 1);
    double title_lines = ceil(text.title_em * TITLE_EM * BOLD_WIDENING / line_em);
    double lines = count_body_lines(text, line_em) + title_lines * TITLE_EM;
    return (int)ceil((lines * LINE_HEIGHT_EM + TEXT_PADDING_EM) * layout->type_px) + 2;
}

static void put_text_beside(struct layout *layout, int width_px, int height_px) {
    int column_px = part_of(width_px, COLUMN_SHARE), gap_px = layout->gap_px;
    layout->text_place = TEXT_COLUMN;
    layout->text =
        (struct place){{width_px - gap_px - column_px, gap_px, column_px, height_px - 2 * gap_px},
                       ALIGN_MIDDLE,
                       ALIGN_MIDDLE};
    layout->object.width_px = layout->text.area.left_px - layout->object.left_px;
    layout->qr.area.left_px = gap_px;
    layout->qr.across = ALIGN_START;
}

/* On a tall screen, the object and its caption stay together in the middle. */
static void put_text_below(struct layout *layout, const struct layout_needs *needs, int height_px) {
    struct rect *object = &layout->object, *text = &layout->text.area;
    text->width_px =
        MIN_OF(object->width_px - 2 * layout->gap_px, LONGEST_LINE_EM * layout->type_px);
    text->left_px = object->left_px + (object->width_px - text->width_px) / 2;
    text->height_px =
        MIN_OF(band_height_px(needs->text, layout), part_of(height_px, BAND_SHARE_MAX));
    int space_px = object->height_px - text->height_px - layout->gap_px;
    double tallness = fmax(1 / (needs->aspect > 0 ? needs->aspect : 1), 0.8);
    object->height_px = MIN_OF(space_px, part_of(object->width_px, 1.08 * tallness));
    object->top_px += (space_px - object->height_px) / 2;
    text->top_px = object->top_px + object->height_px;
}

/* The logo and the QR code each take a strip from the object's area. On a wide screen a strip goes
 * from both the left and the right, so that the object stays in the middle. */
static void keep_clear_of_corners(struct layout *layout, const struct layout_needs *needs) {
    struct rect *object = &layout->object;
    if (object->width_px >= object->height_px) {
        object->left_px =
            needs->has_logo || needs->has_qr ? layout->gap_px + layout->qr.area.width_px : 0;
        object->width_px -= 2 * object->left_px;
        return;
    }
    object->top_px = needs->has_logo ? layout->gap_px + layout->logo.area.height_px : 0;
    object->height_px -=
        object->top_px + (needs->has_qr ? layout->gap_px + layout->qr.area.height_px : 0);
}

static void keep_some_size(struct rect *rect) {
    rect->width_px = MAX_OF(rect->width_px, 1);
    rect->height_px = MAX_OF(rect->height_px, 1);
}

int viewport_margin_px(const struct viewport *viewport, int side_px) {
    int margin = (int)lround(side_px * viewport->margin_percent / 100);
    return MIN_OF(margin, (side_px - 1) / 2);
}

void viewport_upright_size(const struct viewport *viewport, int *width_px, int *height_px) {
    int width = viewport->width_px - 2 * viewport_margin_px(viewport, viewport->width_px);
    int height = viewport->height_px - 2 * viewport_margin_px(viewport, viewport->height_px);
    *width_px = viewport->quarter_turns % 2 ? height : width;
    *height_px = viewport->quarter_turns % 2 ? width : height;
}

struct rect place_align(struct place place, int width_px, int height_px) {
    struct rect area = place.area;
    return (struct rect){area.left_px + (area.width_px - width_px) * (int)place.across / 2,
                         area.top_px + (area.height_px - height_px) * (int)place.down / 2, width_px,
                         height_px};
}

struct layout layout_for(const struct layout_needs *needs, const struct viewport *viewport) {
    int width_px, height_px;
    viewport_upright_size(viewport, &width_px, &height_px);
    int shorter_px = MIN_OF(width_px, height_px);
    int gap_px = part_of(shorter_px, GAP), corner_px = MAX_OF(part_of(shorter_px, CORNER_SIDE), 1);
    bool is_wide = width_px >= height_px;
    struct layout layout = {
        .object = {0, 0, width_px, height_px},
        .text.across = ALIGN_MIDDLE,
        .logo.area = {gap_px, gap_px, is_wide ? corner_px : corner_px * 3 / 2,
                      part_of(shorter_px, LOGO_HEIGHT)},
        .qr = {{width_px - gap_px - corner_px, height_px - gap_px - corner_px, corner_px,
                corner_px},
               ALIGN_END,
               ALIGN_END},
        .notice = {{0, height_px / NOTICE_GAPS, width_px, (int)(height_px * NOTICE_HEIGHT)},
                   ALIGN_MIDDLE,
                   ALIGN_START},
        .type_px = MAX_OF(part_of(shorter_px, TYPE_SIZE), TYPE_MIN_PX),
        .notice_type_px = (int)(shorter_px * NOTICE_TYPE_SIZE),
        .notice_width_px = (int)(width_px * NOTICE_WIDTH),
        .gap_px = gap_px};
    keep_clear_of_corners(&layout, needs);

    struct text_extent text = needs->text;
    if (text.body_lines > CENTRED_LINES_MAX || text.body_em > CENTRED_EM_MAX)
        layout.text_place = TEXT_PARAGRAPH;
    if (layout.text_place == TEXT_PARAGRAPH && width_px >= WIDE_FROM * height_px)
        put_text_beside(&layout, width_px, height_px);
    else if (text.title_em || text.body_lines)
        put_text_below(&layout, needs, height_px);
    keep_some_size(&layout.object);
    keep_some_size(&layout.text.area);
    keep_some_size(&layout.logo.area);
    return layout;
}
