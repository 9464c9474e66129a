#include "text/qr.h"

#include <qrencode.h>
#include <string.h>

#include "files/limits.h"
#include "picture/texture.h"

#define QUIET_MODULES 4 /* on each side, as the standard asks */
#define GOOD_MODULE_PX 3
#define LEAST_MODULE_PX 2

static int module_px_of(const QRcode *code, int side_px) {
    return side_px / (code->width + 2 * QUIET_MODULES);
}

static int side_px_of(const QRcode *code, int module_px) {
    return (code->width + 2 * QUIET_MODULES) * module_px;
}

/* Draws the code in the top left corner of image. */
static void draw(struct image image, const QRcode *code, int module_px) {
    size_t side_px = (size_t)side_px_of(code, module_px);
    for (size_t y = 0; y < side_px; y++)
        memset(image.pixels + 4 * y * (size_t)image.width_px, 0xff, 4 * side_px);
    for (int y = 0; y < code->width * module_px; y++) {
        size_t start = (size_t)(y + QUIET_MODULES * module_px) * (size_t)image.width_px +
                       (size_t)(QUIET_MODULES * module_px);
        for (int x = 0; x < code->width * module_px; x++)
            if (code->data[y / module_px * code->width + x / module_px] & 1)
                memset(image.pixels + 4 * (start + (size_t)x), 0, 3);
    }
}

bool import_qr(struct result *result, const struct import_request *request, struct error *err) {
    int side_px = MIN_OF(request->box.width_px, request->box.height_px);
    /* A screen is not scuffed like paper, so large modules matter more than error correction. */
    QRcode *code = QRcode_encodeString8bit(request->subject, 0, QR_ECLEVEL_M);
    if (code && module_px_of(code, side_px) < GOOD_MODULE_PX) {
        QRcode_free(code);
        code = QRcode_encodeString8bit(request->subject, 0, QR_ECLEVEL_L);
    }
    if (!code)
        return limits_no_memory(err); /* the setting's own limit is well within the format's */
    int module_px = module_px_of(code, side_px);
    if (module_px < LEAST_MODULE_PX)
        result_note(result, "",
                    "the QR code for \"%.60s\" is too fine to scan on a screen of this size; use a "
                    "shorter link or, for a preview, a larger --size",
                    request->subject);
    module_px = MAX_OF(module_px, 1);
    side_px = side_px_of(code, module_px);
    draw(texture_reserve(result, side_px, side_px, false), code, module_px);
    QRcode_free(code);
    return true;
}

int qr_draw(const char *text, int most_px, const struct image *image) {
    QRcode *code = QRcode_encodeString8bit(text, 0, QR_ECLEVEL_L);
    int module_px = code ? module_px_of(code, most_px) : 0;
    if (module_px && image)
        draw(*image, code, module_px);
    int side_px = code ? side_px_of(code, module_px) : 0;
    QRcode_free(code);
    return side_px;
}
