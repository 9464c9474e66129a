/* Colour spaces that a file describes by CICP (the coding-independent code points of ITU-T H.273),
 * or by a gamma and primaries, instead of by an ICC profile. These include HDR. */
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
    double gamma;     /* for TRANSFER_POWER: light is the stored value to this power */
    double xy[4][2];  /* the chromaticities of red, green, blue and white */
    double peak_nits; /* the brightest light in HDR; 0 has it measured from the picture */
};

/* Unknown code points are treated as sRGB's. */
struct cicp cicp_from_code_points(int primaries, int transfer);

/* If the ICC profile has a cicp tag for PQ or HLG, fills in *cicp and returns true. */
bool cicp_from_hdr_profile(GBytes *profile, struct cicp *cicp);

/* A gamma of about 2.2 is treated as sRGB's transfer curve, as browsers do. */
void cicp_set_gamma(struct cicp *cicp, double gamma);

/* Returns an ICC profile for these primaries, or NULL if they are sRGB's. A picture with sRGB's
 * transfer curve needs only this profile and 8 bits for each sample. */
GBytes *cicp_icc_profile(const struct cicp *cicp);

/* A picture with any other transfer curve needs more than 8 bits for each sample. */
struct deep_image {
    uint8_t *samples; /* 16 bits each, in the machine's byte order */
    int width_px, height_px, pitch, channels;
    int bits; /* how many of the 16 bits are used */
};

/* Converts in place, and leaves 8-bit sRGB at the start of each row. HDR is tone-mapped: light
 * above white is compressed, and the rest changes as little as possible. */
void cicp_to_srgb(const struct cicp *cicp, struct deep_image image);
