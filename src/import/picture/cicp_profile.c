/* The functions of cicp.h that deal with ICC profiles. kmspin-video does without them. */
#include <lcms2.h>
#include <math.h>
#include <string.h>

#include "picture/cicp.h"
#include "picture/color.h"

bool cicp_from_hdr_profile(GBytes *bytes, struct cicp *cicp) {
    cmsHPROFILE profile = bytes ? cmsOpenProfileFromMem(g_bytes_get_data(bytes, NULL),
                                                        (cmsUInt32Number)g_bytes_get_size(bytes))
                                : NULL;
    if (!profile)
        return false;
    const cmsVideoSignalType *points = cmsReadTag(profile, cmsSigcicpTag);
    struct cicp found = cicp_from_code_points(points ? points->ColourPrimaries : 0,
                                              points ? points->TransferCharacteristics : 0);
    cmsCloseProfile(profile);
    if (found.transfer >= TRANSFER_PQ)
        *cicp = found;
    return found.transfer >= TRANSFER_PQ;
}

GBytes *cicp_icc_profile(const struct cicp *cicp) {
    double distance = 0, xy[4][2];
    struct cicp srgb = cicp_from_code_points(0, 0);
    memcpy(xy, cicp->xy, sizeof xy);
    for (int i = 0; i < 8; i++)
        distance += fabs(xy[i / 2][i % 2] - srgb.xy[i / 2][i % 2]);
    return distance > 0.005 ? color_profile_from_primaries(xy) : NULL;
}
