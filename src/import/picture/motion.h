/* Tells clips from still pictures, without FFmpeg. */
#pragma once

enum motion {
    MOTION_NONE, /* also for a file that cannot be read */
    MOTION_ANIMATION,
    MOTION_VIDEO,
};

enum motion motion_of(const char *path, const char *root);
