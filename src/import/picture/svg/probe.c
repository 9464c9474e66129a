#include "picture/svg/probe.h"

#include <librsvg/rsvg.h>
#include <string.h>

#include "base/digest.h"

#define SIDE_PX 24
#define COLORS_TRIED_MAX 500

static uint64_t draw(const char *attributes, const char *content, bool has_text) {
    g_autofree char *text = g_strdup_printf(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 24 24' fill='#123457' font-size='9'>"
        "<path id='p' d='M1 22h22v-9H9z' transform='rotate(9)' %s/>"
        "<circle cx='17' cy='5' r='4' %s/><text x='1' y='9' %s>%s</text>%s</svg>",
        attributes, attributes, attributes, has_text ? "ab" : "", content);
    RsvgHandle *handle = rsvg_handle_new_from_data((const uint8_t *)text, strlen(text), NULL);
    if (!handle)
        return 0;
    uint32_t pixels[SIDE_PX * SIDE_PX] = {0};
    cairo_surface_t *surface = cairo_image_surface_create_for_data(
        (uint8_t *)pixels, CAIRO_FORMAT_ARGB32, SIDE_PX, SIDE_PX, 4 * SIDE_PX);
    cairo_t *cairo = cairo_create(surface);
    rsvg_handle_render_document(handle, cairo, &(RsvgRectangle){0, 0, SIDE_PX, SIDE_PX}, NULL);
    cairo_destroy(cairo);
    cairo_surface_destroy(surface);
    g_object_unref(handle);
    return digest_bytes(pixels, sizeof pixels);
}

static bool changes_drawing(const char *attributes, const char *content, bool has_text) {
    static GHashTable *answers;
    answers = answers ? answers : g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *question = g_strconcat(attributes, content, NULL);
    void *answer;
    if (g_hash_table_lookup_extended(answers, question, NULL, &answer))
        return answer;
    if (!has_text && g_hash_table_size(answers) > COLORS_TRIED_MAX)
        return true;
    uint64_t with = draw(attributes, content, has_text);
    bool changes = with && with != draw("", "", has_text);
    g_hash_table_insert(answers, g_steal_pointer(&question), changes ? answers : NULL);
    return changes;
}

bool probe_attributes(const char *attributes) {
    return changes_drawing(attributes, "", true);
}

bool probe_content(const char *content) {
    return changes_drawing("", content, true);
}

bool probe_color(const char *value) {
    g_autofree char *attribute = g_markup_printf_escaped("style=\"fill:%s\"", value);
    return changes_drawing(attribute, "", false);
}
