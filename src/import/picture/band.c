#include "picture/band.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

struct size band_space(const struct shaped_face_options *options, enum placing placing) {
    return (struct size){MAX_OF(options->spaces[placing].width_px, 1),
                         MAX_OF(options->spaces[placing].height_px, 1)};
}

bool band_is_needed(const struct shaped_face_options *options, struct pixel_view view,
                    struct size shown, bool is_document) {
    struct size screen = band_space(options, PLACING_FULL);
    double scale = (double)view.width_px / shown.width_px;
    const int origin_px[4] = {(screen.width_px - shown.width_px) / 2,
                              (screen.height_px - shown.height_px) / 2};
    for (char *unread = (char *)options->overlays; g_ascii_isdigit(*unread);) {
        int rect_px[4];
        for (int i = 0; i < 4; i++)
            rect_px[i] = (int)lround((strtod(unread, &unread) - origin_px[i]) * scale);
        unread += *unread == ' ';
        if (lettering_is_within(view, is_document, rect_px[0], rect_px[1],
                                (struct size){rect_px[2], rect_px[3]}))
            return true;
    }
    return false;
}

enum placing band_choose(const struct shaped_face_options *options, double aspect) {
    return size_fitted(aspect, band_space(options, PLACING_BAND_BESIDE)).height_px >
                   size_fitted(aspect, band_space(options, PLACING_BAND_BELOW)).height_px
               ? PLACING_BAND_BESIDE
               : PLACING_BAND_BELOW;
}
