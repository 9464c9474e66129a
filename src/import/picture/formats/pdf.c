#include "picture/formats/pdf.h"

#include <errno.h>
#include <math.h>
#include <poppler.h>
#include <string.h>

#include "files/limits.h"
#include "files/optional.h"
#include "picture/font.h"
#include "picture/formats/decoder.h"
#include "picture/formats/drawing.h"
#include "picture/formats/pdf_trim.h"
#include "picture/formats/signatures.h"

#define PAGES_MAX 500
#define SEAM_WITHIN_POINTS 2 /* Poppler rounds a picture's size up to whole points */

/* clang-format off */
#define FUNCTIONS(each) \
    each(poppler_error_quark) \
    each(poppler_document_new_from_bytes) \
    each(poppler_document_get_n_pages) \
    each(poppler_document_get_page) \
    each(poppler_page_get_size) \
    each(poppler_page_render) \
    each(poppler_page_get_image_mapping) \
    each(poppler_page_free_image_mapping) \
    each(poppler_font_info_new) \
    each(poppler_font_info_scan) \
    each(poppler_fonts_iter_get_name) \
    each(poppler_fonts_iter_is_embedded) \
    each(poppler_fonts_iter_get_font_type) \
    each(poppler_fonts_iter_next) \
    each(poppler_fonts_iter_free)
/* clang-format on */

static struct { FUNCTIONS(DYNAMIC_FIELD) } library;

/* Poppler keeps drawing after data that it cannot read, and reports that only in its log. */
static struct {
    bool lacks_tables;
    char damage[160];
} logged;

static void on_log(const char *, GLogLevelFlags, const char *message, void *) {
    static const char *const losses[] = {"in flate stream", "DCT", "Bad block header",
                                         "Weird page contents", "Bad image parameters"};
    logged.lacks_tables |= strstr(message, "Missing language pack") != NULL;
    for (int i = 0; i < COUNT_OF(losses) && !logged.damage[0]; i++)
        if (strstr(message, losses[i]))
            text_format(logged.damage, sizeof logged.damage, "%s", message);
}

static bool load_library(struct error *err) {
    static const char *const names[] = {FUNCTIONS(DYNAMIC_NAME) NULL};
    static const struct optional_library poppler = {
        "libpoppler-glib.so.8", "PDF", "libpoppler-glib8 (on Debian 13, libpoppler-glib8t64)",
        names};
    if (library.poppler_fonts_iter_free)
        return true;
    g_log_set_handler("Poppler", G_LOG_LEVEL_INFO | G_LOG_LEVEL_WARNING, on_log, NULL);
    return optional_load(&poppler, &library, err);
}

/* Without this check, Poppler would show whatever it can of a half-copied file. */
static bool has_end(const uint8_t *bytes, size_t size) {
    while (size > 0 && (bytes[size - 1] == '\0' || g_ascii_isspace(bytes[size - 1])))
        size--;
    size_t tail = MIN_OF(size, PDF_MARK_WITHIN_BYTES);
    return memmem(bytes + size - tail, tail, "%%EOF", 5);
}

static bool refuse(const GError *failure, struct error *err) {
    if (g_error_matches(failure, library.poppler_error_quark(), POPPLER_ERROR_ENCRYPTED))
        return error_set(err, "it is locked with a password; export it without a password");
    return decode_damaged(failure ? failure->message : "no pages in it", err);
}

/* Trimming reads the whole file, so it is done only for a page that is drawn. */
static PopplerDocument *open_document(const uint8_t *bytes, size_t size, bool trims,
                                      struct error *err) {
    if (!load_library(err) || !(has_end(bytes, size) || error_set(err, CUT_SHORT)))
        return NULL;
    errno = 0;
    g_autoptr(GBytes) file = trims ? pdf_trim(bytes, size) : g_bytes_new_static(bytes, size);
    g_autoptr(GError) failure = NULL;
    PopplerDocument *document = library.poppler_document_new_from_bytes(file, NULL, &failure);
    int pages = document ? library.poppler_document_get_n_pages(document) : 0;
    if (pages > PAGES_MAX)
        error_set(err, "its %d pages are over the limit of %d; export only the pages to be shown",
                  pages, PAGES_MAX);
    else if (pages < 1)
        refuse(failure, err);
    else
        return document;
    g_clear_object(&document);
    return NULL;
}

int pdf_count_pages(const uint8_t *bytes, size_t size, struct error *err) {
    PopplerDocument *document = open_document(bytes, size, false, err);
    int pages = document ? library.poppler_document_get_n_pages(document) : 0;
    g_clear_object(&document);
    return pages;
}

/* A PDF gives each glyph's width, so a substitute font changes the look but not the layout. That is
 * why this is only a remark. */
static void remark_on_fonts(PopplerDocument *document, struct result *result) {
    PopplerFontInfo *info = library.poppler_font_info_new(document);
    PopplerFontsIter *fonts = NULL;
    library.poppler_font_info_scan(info, PAGES_MAX, &fonts);
    for (bool has_more = fonts; has_more; has_more = library.poppler_fonts_iter_next(fonts)) {
        const char *name = library.poppler_fonts_iter_get_name(fonts);
        g_autofree char *family = name ? g_strndup(name, strcspn(name, "-,")) : NULL;
        if (family && !library.poppler_fonts_iter_is_embedded(fonts) &&
            library.poppler_fonts_iter_get_font_type(fonts) != POPPLER_FONT_TYPE_TYPE3 &&
            !font_is_installed(family))
            result_remark(result,
                          "another font stands in for \"%.60s\"; export the PDF with its fonts "
                          "embedded",
                          family);
    }
    if (fonts)
        library.poppler_fonts_iter_free(fonts);
    g_object_unref(info);
}

static void tell_findings(PopplerDocument *document, const struct decode_request *request) {
    int pages = library.poppler_document_get_n_pages(document);
    if (logged.lacks_tables)
        result_note(request->result, request->path,
                    "some of its text is left out; install the package poppler-data, or export "
                    "it with its fonts embedded");
    if (!request->page && pages > 1)
        result_remark(request->result, "only the first of its %d pages is shown here", pages);
    if (request->page <= 1)
        remark_on_fonts(document, request->result);
    font_depend_on_installed(request->result);
}

/* Adds the outline of a picture to the path, two pixels wide. */
static void add_outline(cairo_t *cairo, PopplerRectangle area) {
    cairo_user_to_device(cairo, &area.x1, &area.y1);
    cairo_user_to_device(cairo, &area.x2, &area.y2);
    double left = round(area.x1) - 1, top = round(area.y1) - 1, right = round(area.x2) - 1,
           bottom = round(area.y2) - 1;
    cairo_save(cairo);
    cairo_identity_matrix(cairo);
    for (int end = 0; end < 2; end++) {
        cairo_rectangle(cairo, left, end ? bottom : top, right - left + 2, 2);
        cairo_rectangle(cairo, end ? right : left, top, 2, bottom - top + 2);
    }
    cairo_restore(cairo);
}

static bool touch(PopplerRectangle one, PopplerRectangle other) {
    double across = fmax(one.x1, other.x1) - fmin(one.x2, other.x2),
           down = fmax(one.y1, other.y1) - fmin(one.y2, other.y2);
    return fabs(fmax(across, down)) < SEAM_WITHIN_POINTS;
}

/* Some programs cut a picture into strips or tiles. Cairo smooths the edge of each piece, so the
 * background shows through between them. Those edges are drawn again, with no smoothing. */
static void mend_seams(PopplerPage *page, cairo_t *cairo) {
    GList *pictures = library.poppler_page_get_image_mapping(page);
    bool has_seams = false;
    cairo_new_path(cairo);
    for (const GList *one = pictures; one && one->next; one = one->next) {
        PopplerRectangle area = ((PopplerImageMapping *)one->data)->area,
                         next = ((PopplerImageMapping *)one->next->data)->area;
        if (touch(area, next)) {
            add_outline(cairo, area);
            add_outline(cairo, next);
            has_seams = true;
        }
    }
    library.poppler_page_free_image_mapping(pictures);
    if (!has_seams)
        return;
    cairo_save(cairo);
    cairo_clip(cairo);
    cairo_set_operator(cairo, CAIRO_OPERATOR_CLEAR);
    cairo_paint(cairo);
    cairo_set_operator(cairo, CAIRO_OPERATOR_OVER);
    cairo_set_antialias(cairo, CAIRO_ANTIALIAS_NONE);
    library.poppler_page_render(page, cairo);
    cairo_restore(cairo);
}

static bool draw(PopplerPage *page, const struct decode_request *request, struct decoded *out,
                 struct error *err) {
    double width, height;
    library.poppler_page_get_size(page, &width, &height);
    if (!(width > 0 && height > 0 && width + height < 1e9))
        return decode_damaged("a page has no size", err);
    struct size size = decode_drawing_size(request, width, height);
    if (request->info)
        return decode_report_drawing(request, size, false);
    cairo_t *cairo = decode_start_drawing(out, size, err);
    if (!cairo)
        return false;
    /* Blend modes must see only the page's own content beneath them, so the white paper is painted
     * behind it afterwards. */
    cairo_scale(cairo, size.width_px / width, size.height_px / height);
    logged.damage[0] = '\0';
    library.poppler_page_render(page, cairo);
    mend_seams(page, cairo);
    bool ran_out = cairo_status(cairo) == CAIRO_STATUS_NO_MEMORY, is_drawn = !cairo_status(cairo);
    cairo_identity_matrix(cairo);
    cairo_set_operator(cairo, CAIRO_OPERATOR_DEST_OVER);
    cairo_set_source_rgb(cairo, 1, 1, 1);
    cairo_paint(cairo);
    decode_finish_drawing(out, cairo);
    if (!is_drawn)
        return ran_out ? limits_no_memory(err)
                       : error_set(err, "Poppler cannot draw this page; export it as PNG");
    return !logged.damage[0] || decode_damaged(logged.damage, err);
}

bool decode_pdf(const struct decode_request *request, struct decoded *out, struct error *err) {
    PopplerDocument *document = open_document(request->bytes, request->size, !request->info, err);
    if (!document)
        return false;
    int number = MAX_OF(request->page, 1);
    bool has_page = number <= library.poppler_document_get_n_pages(document);
    PopplerPage *page = has_page ? library.poppler_document_get_page(document, number - 1) : NULL;
    bool ok = page       ? draw(page, request, out, err)
              : has_page ? decode_damaged("a page is missing", err)
                         : error_set(err, "the PDF has no such page; check the number");
    if (ok && request->result)
        tell_findings(document, request);
    g_clear_object(&page);
    g_object_unref(document);
    return ok;
}
