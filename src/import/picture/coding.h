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

struct coding {
    enum transfer transfer;
    double gamma;    /* of TRANSFER_POWER: light is the stored value to this power */
    double xy[4][2]; /* of red, green, blue and white */
};

/* From the code points of ITU-T H.273. Those that are not known count as sRGB's. */
struct coding coding_from_cicp(int primaries, int transfer);

/* Whether the profile is that of an HDR picture, and then its code points. */
bool coding_from_hdr_profile(GBytes *profile, struct coding *coding);

/* A gamma of about 2.2 stands for sRGB's curve, as in browsers. */
void coding_set_gamma(struct coding *coding, double gamma);

/* With sRGB's curve, 8 bits and this profile will do. It is NULL for sRGB itself. */
GBytes *coding_profile(const struct coding *coding);

/* With any other curve, 8 bits are too few. */
struct deep_image {
    uint8_t *samples; /* 16 bits each, in the machine's byte order */
    int width_px, height_px, pitch, channels;
    int bits; /* that are used */
};

/* Leaves 8-bit sRGB at the start of each row. Of HDR, what is brighter than white is compressed,
 * and all else is changed as little as that allows. */
void coding_to_srgb(const struct coding *coding, struct deep_image image);
