/* Settings: a file and --set arguments become one plain struct. */
#pragma once

#include "base/error.h"
#include "base/look.h"
#include "base/screen.h"
#include "config/hours.h"

#define CONFIG_MAX_BYTES ((size_t)256 * 1024)

enum picture_kind {
    PICTURE_UNSET,
    PICTURE_NONE,
    PICTURE_FILE,
};

struct picture_setting {
    enum picture_kind kind;
    char path[PATH_MAX];
};

struct config {
    struct look look;
    struct picture_setting texture;
    struct picture_setting faces[FACE_COUNT];
    enum fit fit;
    char model[PATH_MAX];
    enum up_axis up;
    double max_triangles; /* 0 for what suits the GPU */
    char caption[CAPTION_SIZE];
    char content_path[PATH_MAX];
    double seconds;

    /* A folder of the playlist cannot have these to itself. */
    struct display_wish display;
    enum toggle cec, touch;
    struct schedule schedule;

    /* One bit for each row of the table: the keys that the user has set. */
    uint64_t given;
    uint64_t given_for_output[CONNECTOR_SECTIONS_MAX];
};

void config_set_defaults(struct config *config);

/* Applies INI text on top of config. Each mistake is added to problems as "path:line: ...", and
 * leaves its key at the default. Relative paths start at path's folder. */
void config_apply_text(struct config *config, const char *text, size_t size, const char *path,
                       struct problems *problems);

/* The same for a kmspin.conf inside the content, which may only change the look. */
void config_apply_folder_text(struct config *config, const char *text, const char *path,
                              struct problems *problems);

/* The same for a file. Returns false, with config untouched, if it cannot be read at all. */
bool config_apply_file(struct config *config, const char *path, struct problems *problems,
                       struct error *err);

/* Applies "section.key=value". Relative paths stay relative to the working directory. */
bool config_apply_argument(struct config *config, const char *argument, struct error *err);

/* Fills in the defaults that depend on other keys. Call it after the last change. */
void config_finish(struct config *config);
