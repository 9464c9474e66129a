#include "import/text.h"
#include "import/formats/decoder.h"

#include <math.h>
#include <pango/pangocairo.h>

#include "flat/picture.h"
#include "import/texture.h"

#define FONT_MIN_PX 8

static const struct style {
    double size;        /* of the font, in shorter sides of the screen */
    double most_height; /* in screen heights */
    PangoAlignment alignment;
    double box[4];
} caption = {1 / 18.0, 0.28, PANGO_ALIGN_CENTER, {0, 0, 0, 0.55}},
  notice = {1 / 42.0, 0.2, PANGO_ALIGN_LEFT, {0.45, 0.08, 0.05, 0.92}};

static PangoLayout *create_layout(const char *text, const struct style *style) {
    PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
    /* Grey edges: coloured ones would be wrong on a panel that is turned. */
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    pango_cairo_context_set_font_options(context, options);
    cairo_font_options_destroy(options);
    PangoLayout *layout = pango_layout_new(context);
    g_object_unref(context);
    pango_layout_set_text(layout, text, -1); /* never markup */
    pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
    pango_layout_set_alignment(layout, style->alignment);
    return layout;
}

/* Shrinks the font until the text fits. Returns the padding that goes with that size. */
static int fit(PangoLayout *layout, const struct style *style, int width_px, int height_px,
               PangoRectangle *extent) {
    g_autoptr(PangoFontDescription) font = pango_font_description_from_string("Sans");
    int most_px = (int)(height_px * style->most_height);
    for (int size_px = (int)fmax(fmin(width_px, height_px) * style->size, FONT_MIN_PX);;
         size_px = MAX_OF(size_px * 9 / 10, FONT_MIN_PX)) {
        int padding = size_px / 2;
        pango_font_description_set_absolute_size(font, size_px * PANGO_SCALE);
        pango_layout_set_font_description(layout, font);
        pango_layout_set_width(layout, MAX_OF(width_px * 94 / 100 - 2 * padding, 1) * PANGO_SCALE);
        if (size_px == FONT_MIN_PX) {
            pango_layout_set_height(layout, most_px * PANGO_SCALE);
            pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
        }
        pango_layout_get_pixel_extents(layout, NULL, extent);
        if (extent->height + padding <= most_px || size_px == FONT_MIN_PX)
            return padding;
    }
}

static void draw(PangoLayout *layout, const struct style *style, struct image image,
                 PangoRectangle box, int radius) {
    cairo_surface_t *surface = cairo_image_surface_create_for_data(
        image.pixels, CAIRO_FORMAT_ARGB32, box.width, box.height, image.width_px * 4);
    cairo_t *cairo = cairo_create(surface);
    for (int corner = 0; corner < 4; corner++)
        cairo_arc(cairo, corner == 0 || corner == 3 ? box.width - radius : radius,
                  corner < 2 ? box.height - radius : radius, radius, corner * M_PI_2,
                  (corner + 1) * M_PI_2);
    cairo_set_source_rgba(cairo, style->box[0], style->box[1], style->box[2], style->box[3]);
    cairo_fill(cairo);
    cairo_set_source_rgb(cairo, 1, 1, 1);
    cairo_move_to(cairo, box.x, box.y);
    pango_cairo_show_layout(cairo, layout);
    cairo_destroy(cairo);
    cairo_surface_destroy(surface);
    decode_from_cairo(image.pixels, (size_t)image.width_px * (size_t)box.height);
}

bool import_text(struct result *result, const struct import_request *request, struct error *err) {
    const char *text = request->subject;
    bool is_notice = request->options.is_notice;
    int screen_width_px = request->options.screen_width_px;
    int screen_height_px = request->options.screen_height_px;
    if (!is_notice && !g_utf8_validate(text, -1, NULL))
        return error_set(err, "it is not UTF-8; save the settings file as UTF-8");
    const struct style *style = is_notice ? &notice : &caption;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(PangoLayout) layout = create_layout(valid, style);
    PangoRectangle extent;
    int padding =
        fit(layout, style, MIN_OF(screen_width_px, PICTURE_SIDE_MAX_PX), screen_height_px, &extent);
    if (!is_notice && pango_layout_get_unknown_glyphs_count(layout) > 0)
        result_note(result,
                    "no font has all the characters of the caption \"%.60s\"; install one, "
                    "such as fonts-noto-core or fonts-noto-cjk",
                    valid);

    PangoRectangle box = {padding - extent.x, padding / 2 - extent.y,
                          MIN_OF(extent.width + 2 * padding, screen_width_px),
                          MIN_OF(extent.height + padding, screen_height_px)};
    box.width = MIN_OF(box.width, PICTURE_SIDE_MAX_PX);
    box.height = MIN_OF(box.height, PICTURE_SIDE_MAX_PX);
    struct image image = texture_reserve(result, power_of_two_from(box.width, PICTURE_SIDE_MAX_PX),
                                         power_of_two_from(box.height, PICTURE_SIDE_MAX_PX), false);
    texture_set_used(image, box.width, box.height);
    draw(layout, style, image, box, padding);
    /* It changes when a font is installed. Only now, as fontconfig may just have written to it. */
    result_depend_on(result, "/var/cache/fontconfig");
    return true;
}
