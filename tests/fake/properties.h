/* The fake's property ids, shared by its queries and its commits. */
#pragma once

enum fake_property {
    P_CRTC_ID = 1,
    P_LINK_STATUS,
    P_EDID,
    P_ORIENTATION,
    P_MODE_ID,
    P_ACTIVE,
    P_TYPE,
    P_IN_FORMATS,
    P_FB_ID,
    P_SRC_X,
    P_SRC_Y,
    P_SRC_W,
    P_SRC_H,
    P_CRTC_X,
    P_CRTC_Y,
    P_CRTC_W,
    P_CRTC_H,
    P_ROTATION,
    P_COLOR_ENCODING,
    P_COLOR_RANGE,
    P_COUNT,
};
