/* Files that owners bring and kmspin does not play, and what to tell them of each. */
#pragma once

#include "base/error.h"

enum file_family {
    FAMILY_OTHER,
    FAMILY_MODEL,
    FAMILY_PICTURE, /* or what a picture is exported from */
    FAMILY_VIDEO,
};

struct file_kind {
    const char *endings; /* in lower case, each between spaces */
    enum file_family family;
    const char *advice;
};

#define OTHER_VIDEO_FORMAT "this is a video in a format that kmspin does not read; export it as MP4"

extern const struct file_kind file_kind_camera_raw, file_kind_video;

/* Judges by the file's extension. Returns NULL if the extension is not known. */
const struct file_kind *file_kind_named(const char *path);

/* For a file that no picture decoder knows. path may be NULL, and so may the result. */
const struct file_kind *file_kind_of(const char *path, const uint8_t *head, size_t size);

/* For a file that no decoder knows, sets err to say what it is, from its first bytes and its path.
 * path may be NULL. Always returns false. */
bool file_kind_refuse(const char *path, const uint8_t *head, size_t size, struct error *err);
