#include "import/font.h"

#include <fontconfig/fontconfig.h>
#include <pango/pangocairo.h>
#include <string.h>

#include "import/limits.h"

#define FONT_MAX_BYTES (64 * MEGABYTE)
#define SYSTEM_FONT "Sans"
/* The file's font goes by this name, so that an installed one of its family cannot stand in. */
#define OWN_FAMILY "kmspin own font"

static const char *add_file(struct result *result, const char *path) {
    struct error err;
    g_autoptr(GBytes) file = result_read_source(result, path, FONT_MAX_BYTES, &err);
    FcFontSet *added = file && FcConfigAppFontAddFile(NULL, (const FcChar8 *)path)
                           ? FcConfigGetFonts(NULL, FcSetApplication)
                           : NULL;
    for (int i = 0; added && i < added->nfont; i++) {
        FcPatternDel(added->fonts[i], FC_FAMILY);
        FcPatternAddString(added->fonts[i], FC_FAMILY, (const FcChar8 *)OWN_FAMILY);
    }
    if (added && added->nfont > 0)
        return OWN_FAMILY;
    if (file)
        error_set(&err, "this is not a font that kmspin reads; copy a TTF or OTF file");
    result_note_about(result, path, err.text);
    return SYSTEM_FONT;
}

static const char *find_family(struct result *result, const char *family) {
    if (pango_font_map_get_family(pango_cairo_font_map_get_default(), family))
        return family;
    PangoFontFamily **families;
    int count;
    const char *found = NULL;
    pango_font_map_list_families(pango_cairo_font_map_get_default(), &families, &count);
    for (int i = 0; i < count; i++)
        if (g_ascii_strcasecmp(pango_font_family_get_name(families[i]), family) == 0)
            found = family;
    g_free(families);
    if (!found)
        result_note(result,
                    "scene.font: no font called \"%.60s\" is installed; copy its file into the "
                    "content folder",
                    family);
    return found ? found : SYSTEM_FONT;
}

PangoFontDescription *font_open(struct result *result, const char *font) {
    const char *family = !font[0]            ? SYSTEM_FONT
                         : strchr(font, '/') ? add_file(result, font)
                                             : find_family(result, font);
    g_autofree char *families = g_strconcat(family, "," SYSTEM_FONT, NULL);
    PangoFontDescription *description = pango_font_description_new();
    pango_font_description_set_family(description, families);
    return description;
}
