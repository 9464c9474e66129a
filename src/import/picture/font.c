#include "picture/font.h"

#include <fontconfig/fontconfig.h>
#include <pango/pangocairo.h>
#include <string.h>
#include <sys/mman.h>

#include "base/file.h"
#include "files/limits.h"
#include "files/vfs.h"

#define FONT_MAX_BYTES (64 * MEGABYTE)
#define FONTS_IN_A_FOLDER_MAX 32
#define SYSTEM_FONT "Sans"
/* The owner's font file is registered under this name, so that an installed font of the same family
 * cannot be chosen instead. */
#define OWN_FAMILY "kmspin own font"

/* fontconfig needs a path, and may read it at any time, so the copy's descriptor stays open. */
static bool add_copy(GBytes *file) {
    char path[32];
    int fd = memfd_create("font", MFD_CLOEXEC);
    text_format(path, sizeof path, "/proc/self/fd/%d", fd);
    return fd >= 0 && file_write_all(fd, g_bytes_get_data(file, NULL), g_bytes_get_size(file)) &&
           FcConfigAppFontAddFile(NULL, (const FcChar8 *)path);
}

static bool add_font(const char *path, GBytes *file) {
    return vfs_is_packed(path) ? add_copy(file)
                               : FcConfigAppFontAddFile(NULL, (const FcChar8 *)path);
}

void font_add_folder(struct result *result, const char *folder) {
    struct error ignored;
    result_depend_on(result, folder);
    g_autoptr(GPtrArray) names = vfs_list(folder, &ignored);
    for (guint i = 0, count = 0; names && i < names->len && count < FONTS_IN_A_FOLDER_MAX; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        g_autoptr(GBytes) file =
            path_is_font(path) ? result_read_source(result, path, FONT_MAX_BYTES, &ignored) : NULL;
        count += file && add_font(path, file);
    }
}

static const char *add_file(struct result *result, const char *path) {
    struct error err;
    g_autoptr(GBytes) file = result_read_source(result, path, FONT_MAX_BYTES, &err);
    bool is_added = file && add_font(path, file);
    FcFontSet *added = is_added ? FcConfigGetFonts(NULL, FcSetApplication) : NULL;
    for (int i = 0; added && i < added->nfont; i++) {
        FcPatternDel(added->fonts[i], FC_FAMILY);
        FcPatternAddString(added->fonts[i], FC_FAMILY, (const FcChar8 *)OWN_FAMILY);
    }
    if (added && added->nfont > 0)
        return OWN_FAMILY;
    if (file)
        error_set(&err, "this is not a font that kmspin reads; copy a TTF or OTF file");
    result_note(result, path, "%s", err.text);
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
        result_note(result, "",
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

static bool has_family(const FcPattern *font, const FcChar8 *family) {
    FcChar8 *own;
    for (int i = 0; FcPatternGetString(font, FC_FAMILY, i, &own) == FcResultMatch; i++)
        if (FcStrCmpIgnoreCase(own, family) == 0)
            return true;
    return false;
}

bool font_is_installed(const char *family) {
    FcPattern *wanted = FcPatternBuild(NULL, FC_FAMILY, FcTypeString, family, NULL);
    FcConfigSubstitute(NULL, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    FcPattern *font = FcFontMatch(NULL, wanted, &(FcResult){0});
    FcValue name;
    FcValueBinding binding;
    bool is_there = false;
    for (int i = 0; font && !is_there &&
                    FcPatternGetWithBinding(wanted, FC_FAMILY, i, &name, &binding) == FcResultMatch;
         i++)
        is_there = binding != FcValueBindingWeak && name.type == FcTypeString &&
                   has_family(font, name.u.s);
    if (font)
        FcPatternDestroy(font);
    FcPatternDestroy(wanted);
    return is_there;
}

bool font_has_letters(const char *text) {
    PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
    g_autoptr(PangoLayout) layout = pango_layout_new(context);
    g_object_unref(context);
    pango_layout_set_text(layout, text, -1);
    return pango_layout_get_unknown_glyphs_count(layout) == 0;
}

void font_depend_on_installed(struct result *result) {
    result_depend_on(result, "/var/cache/fontconfig");
}
