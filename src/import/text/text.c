#include "text/text.h"

#include <math.h>
#include <pango/pangocairo.h>
#include <string.h>

#include "base/advice.h"
#include "base/text_extent.h"
#include "flat/picture.h"
#include "picture/font.h"
#include "picture/plate.h"
#include "picture/texture.h"
#include "text/caption_style.h"
#include "text/qr.h"

struct colors {
    struct rgb ink, plate;
    double plate_opacity;
};

static const struct colors notice_colors = {{1, 1, 1}, {0.13F, 0.25F, 0.6F}, 0.92};
static const struct colors warning_colors = {{1, 1, 1}, {0.45F, 0.08F, 0.05F}, 0.92};

/* Text that has been fitted to its place. */
struct block {
    PangoLayout *layout;
    PangoRectangle box; /* x and y are the layout's origin within the box */
    int padding_px;
    bool is_cut_short;
};

static PangoLayout *create_layout(const char *text, bool is_centred) {
    PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
    /* Use greyscale antialiasing, as subpixel antialiasing would be wrong on a rotated panel. */
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    pango_cairo_context_set_font_options(context, options);
    cairo_font_options_destroy(options);
    PangoLayout *layout = pango_layout_new(context);
    g_object_unref(context);
    pango_layout_set_text(layout, text, -1); /* never markup */
    pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
    /* To Pango, "left" means the side on which each paragraph's script starts. */
    pango_layout_set_alignment(layout, is_centred ? PANGO_ALIGN_CENTER : PANGO_ALIGN_LEFT);
    return layout;
}

static void add_attribute(PangoAttrList *list, PangoAttribute *attribute,
                          const struct styled_span *span) {
    attribute->start_index = span->start;
    attribute->end_index = span->end;
    pango_attr_list_change(list, attribute);
}

/* Lines have a fixed height, so that a fallback font cannot move them. The height is a whole number
 * of pixels, so that all lines are equally sharp. */
static void set_type_size(PangoLayout *layout, PangoFontDescription *font, int type_px,
                          const GArray *spans) {
    double size = type_px * PANGO_SCALE, line_px = type_px * LINE_HEIGHT_EM;
    pango_font_description_set_absolute_size(font, size);
    pango_layout_set_font_description(layout, font);
    g_autoptr(PangoAttrList) list = pango_attr_list_new();
    pango_attr_list_insert(list, pango_attr_line_height_new_absolute((int)line_px * PANGO_SCALE));
    for (guint i = 0; spans && i < spans->len; i++) {
        const struct styled_span *span = &g_array_index(spans, struct styled_span, i);
        add_attribute(list,
                      span->style == STYLE_ITALIC ? pango_attr_style_new(PANGO_STYLE_ITALIC)
                                                  : pango_attr_weight_new(PANGO_WEIGHT_BOLD),
                      span);
        if (span->style == STYLE_TITLE) {
            add_attribute(list, pango_attr_size_new_absolute((int)(size * TITLE_EM)), span);
            add_attribute(
                list, pango_attr_line_height_new_absolute((int)(line_px * TITLE_EM) * PANGO_SCALE),
                span);
        }
    }
    pango_layout_set_attributes(layout, list);
}

/* The type shrinks only if the text would not fit otherwise. */
static struct block fit(PangoLayout *layout, PangoFontDescription *font, const GArray *spans,
                        const struct text_options *options) {
    int width_px = MIN_OF(options->width_px, PICTURE_SIDE_MAX_PX);
    int height_px = MIN_OF(options->height_px, PICTURE_SIDE_MAX_PX / 2);
    struct block block = {.layout = layout};
    PangoRectangle extent;
    for (int type_px = MAX_OF(options->type_px, TYPE_MIN_PX);; type_px -= (type_px + 19) / 20) {
        block.padding_px = (int)(type_px * TEXT_PADDING_EM);
        set_type_size(layout, font, type_px, spans);
        pango_layout_set_width(layout, MAX_OF(width_px - 2 * block.padding_px, 1) * PANGO_SCALE);
        pango_layout_get_pixel_extents(layout, NULL, &extent);
        if (extent.height + block.padding_px <= height_px || type_px <= TYPE_MIN_PX)
            break;
    }
    /* Ellipsise only as a last resort: with a height limit, Pango assumes that each line is as tall
     * as the line before it. */
    block.is_cut_short = extent.height + block.padding_px > height_px;
    if (block.is_cut_short) {
        pango_layout_set_height(layout, MAX_OF(height_px - block.padding_px, 1) * PANGO_SCALE);
        pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
        pango_layout_get_pixel_extents(layout, NULL, &extent);
    }
    /* A column keeps its whole width, so that its lines start at one place for every caption. */
    if (options->place == TEXT_COLUMN)
        extent = (PangoRectangle){0, extent.y, width_px - 2 * block.padding_px, extent.height};
    block.box = (PangoRectangle){block.padding_px - extent.x, block.padding_px / 2 - extent.y,
                                 CLAMP_TO(extent.width + 2 * block.padding_px, 1, width_px),
                                 CLAMP_TO(extent.height + block.padding_px, 1, height_px)};
    return block;
}

static void draw(const struct block *block, struct colors colors, uint8_t *pixels) {
    PangoRectangle box = block->box;
    struct image image = {box.width, box.height, pixels};
    cairo_t *cairo =
        plate_start(image, block->padding_px / 2.0, colors.plate, colors.plate_opacity);
    cairo_set_source_rgb(cairo, colors.ink.r, colors.ink.g, colors.ink.b);
    cairo_move_to(cairo, box.x, box.y);
    pango_cairo_show_layout(cairo, block->layout);
    plate_finish(cairo, image);
}

/* Draws the text once in each of the colours, one copy below the other. */
static struct image add_picture(struct result *result, const struct block *block,
                                const struct colors *colors, int count) {
    int width_px = block->box.width, height_px = block->box.height;
    struct image image = texture_reserve(result, width_px, count * height_px, false);
    for (int i = 0; i < count; i++)
        draw(block, colors[i], image.pixels + picture_levels_bytes(width_px, height_px, 1) * i);
    font_depend_on_installed(result);
    return image;
}

/* The plate behind the text is opaque enough for a contrast of 4.5 to 1, whether black or white is
 * behind it. */
static struct colors colors_for(uint32_t ink, enum plate plate) {
    struct colors colors = {.ink = rgb_from_hex(ink)};
    bool is_dark = ink_for(colors.ink) == INK_LIGHT;
    colors.plate = is_dark ? (struct rgb){1, 1, 1} : (struct rgb){0, 0, 0};
    colors.plate_opacity = plate == PLATE_NONE ? 0 : is_dark ? 0.74 : 0.62;
    return colors;
}

bool import_caption(struct result *result, const struct import_request *request,
                    struct error *err) {
    const struct text_options *options = &request->text;
    if (!g_utf8_validate(request->subject, -1, NULL))
        return error_set(err, "it is not UTF-8; save the settings file as UTF-8");
    g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(struct styled_span));
    g_autofree char *text =
        caption_style_read(request->subject, options->place == TEXT_RUN_IN, spans);
    g_autoptr(PangoFontDescription) font = font_open(result, options->font);
    g_autoptr(PangoLayout) layout = create_layout(text, options->place == TEXT_CENTRED);
    struct block block = fit(layout, font, spans, options);
    g_autofree char *first_line =
        g_utf8_substring(text, 0, MIN_OF(g_utf8_strlen(text, (gssize)strcspn(text, "\n")), 40));
    if (pango_layout_get_unknown_glyphs_count(layout) > 0)
        result_note(result, "",
                    "no font has all the characters of the caption \"%s\"; copy a font that has "
                    "them into the folder%s",
                    first_line,
                    system_is_image() ? "" : ", or install fonts-noto-core or fonts-noto-cjk");
    if (block.is_cut_short)
        result_note(result, "",
                    "the caption \"%s\" is too long for the screen, and is cut short; shorten it",
                    first_line);
    bool has_both = options->plate == PLATE_BOTH;
    const struct colors colors[] = {
        colors_for(has_both ? INK_LIGHT : (uint32_t)options->ink, options->plate),
        colors_for(INK_DARK, options->plate)};
    add_picture(result, &block, colors, has_both ? 2 : 1);
    return true;
}

bool import_notice(struct result *result, const struct import_request *request, struct error *) {
    g_autofree char *valid = g_utf8_make_valid(request->subject, -1);
    g_autoptr(PangoFontDescription) font = font_open(result, "");
    g_autoptr(PangoLayout) layout = create_layout(valid, false);
    struct text_options space = request->text;
    int most_px = MIN_OF(space.height_px, space.width_px / 3);
    int code_px = request->text.link[0] ? qr_draw(request->text.link, most_px, NULL) : 0;
    space.width_px -= code_px;
    struct block block = fit(layout, font, NULL, &space);
    int height_px = MAX_OF(block.box.height, code_px);
    block.box =
        (PangoRectangle){block.box.x + code_px, block.box.y + (height_px - block.box.height) / 2,
                         block.box.width + code_px, height_px};
    struct image image = add_picture(
        result, &block, request->kind == IMPORT_WARNING ? &warning_colors : &notice_colors, 1);
    if (code_px)
        qr_draw(request->text.link, most_px, &image);
    return true;
}
