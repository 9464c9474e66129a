/* Colours that a file describes by numbers, and not by an ICC profile. HDR is among them. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum transfer {
    TRANSFER_SRGB,
    TRANSFER_POWER,
    TRANSFER_PQ,
    TRANSFER_HLG,
};

struct cicp {
    enum transfer transfer;
    double gamma;    /* of TRANSFER_POWER: light is the stored value to this power */
    double xy[4][2]; /* of red, green, blue and white */
};

/* From the code points of ITU-T H.273. Those that are not known count as sRGB's. */
struct cicp cicp_from_code_points(int primaries, int transfer);

/* Whether the profile is that of an HDR picture, and then its code points. */
bool cicp_from_hdr_profile(GBytes *profile, struct cicp *cicp);

/* A gamma of about 2.2 stands for sRGB's curve, as in browsers. */
void cicp_set_gamma(struct cicp *cicp, double gamma);

/* With sRGB's curve, 8 bits and this profile will do. It is NULL for sRGB itself. */
GBytes *cicp_icc_profile(const struct cicp *cicp);

/* With any other curve, 8 bits are too few. */
struct deep_image {
    uint8_t *samples; /* 16 bits each, in the machine's byte order */
    int width_px, height_px, pitch, channels;
    int bits; /* that are used */
};

/* Leaves 8-bit sRGB at the start of each row. Of HDR, what is brighter than white is compressed,
 * and all else is changed as little as that allows. */
void cicp_to_srgb(const struct cicp *cicp, struct deep_image image);
