/* Settings: a file and --set arguments become plain structs. */
#pragma once

#include "base/look.h"
#include "base/problems.h"
#include "base/screen.h"
#include "settings/schedule.h"

#define NO_TIMEZONE                                                                                \
    "no time zone is set, so dates and hours go by UTC; write one under [schedule] in the main "   \
    "settings, as in timezone = Europe/Berlin"

#define SETTINGS_MAX_BYTES ((size_t)256 * 1024)

enum picture_kind {
    PICTURE_UNSET,
    PICTURE_NONE,
    PICTURE_FILE,
};

struct picture_setting {
    enum picture_kind kind;
    char path[PATH_MAX];
};

enum shape {
    SHAPE_AUTO,
    SHAPE_CUBE,
    SHAPE_BOX,
};

struct color_setting {
    bool is_given;
    struct rgb color;
};

#define SETTING_KEYS_MAX 96
#define QR_SIZE 1024
#define ANIMATION_NAME_SIZE 256

/* What the keys that are "auto" depend on. */
enum scene_kind {
    SCENE_SPINNING,
    SCENE_RESTING, /* on each picture, facing the viewer */
    SCENE_FULL,    /* resting, and some of its pictures fill the screen */
    SCENE_MODEL,
    SCENE_CLASSIC,
    SCENE_CLASSIC_PHONG,
    SCENE_KIND_COUNT,
};

/* What each item of the playlist may have to itself, through its folder's kmspin.conf. */
struct item_settings {
    struct look look;
    struct picture_setting texture;
    struct picture_setting faces[FACE_COUNT];
    enum fit fit;
    enum shape shape;
    char model[PATH_MAX];
    enum up_axis up;
    double max_triangles;                /* 0 for what suits the GPU */
    char animation[ANIMATION_NAME_SIZE]; /* "auto", "off" or a name */
    char environment[PATH_MAX];          /* empty for the studio */
    char shader[PATH_MAX];               /* empty for kmspin's own lighting */
    char caption[CAPTION_SIZE];
    struct picture_setting backdrop, logo;
    char qr[QR_SIZE];
    char font[PATH_MAX]; /* a file's path if it has a slash, or else a family */
    struct color_setting text_color;
    enum picture_layout layout;
    double text_size, logo_size;
    double seconds;
    int may_browse, has_sound;
    char hint[CAPTION_SIZE];

    /* For each row of the table. */
    bool given[SETTING_KEYS_MAX];  /* by the user, anywhere */
    bool forced[SETTING_KEYS_MAX]; /* on the command line, which wins over every file */
};

enum convert_config {
    CONVERT_AUTO,
    CONVERT_NEVER,
};

/* The settings that apply to the whole screen. */
struct device_settings {
    char content_path[PATH_MAX];
    struct display_config display;
    enum toggle cec, touch, hud;
    enum pattern pattern;
    enum convert_config convert;
    struct schedule schedule;

    bool given[SETTING_KEYS_MAX],
        given_for_output[CONNECTOR_SECTIONS_MAX][SETTING_KEYS_MAX]; /* as for an item */
};

struct settings {
    struct item_settings item; /* which a folder's own settings start from */
    struct device_settings device;

    char path[PATH_MAX];        /* of the main settings, which need not exist */
    char system_path[PATH_MAX]; /* of the system's settings, if path was applied over them */
    bool names_own_content;     /* CONTENT's own main settings name something else to show */
};

enum content_kind {
    CONTENT_NONE, /* object.texture and the built-in picture decide */
    CONTENT_PICTURE,
    CONTENT_MODEL,
    CONTENT_FOLDER,
};

/* What CONTENT on the command line, or failing that the settings, names. */
struct content {
    enum content_kind kind;
    char path[PATH_MAX];
    bool may_be_empty;            /* a default folder, which the owner has not asked for */
    bool lacks_timezone;          /* so that its schedules go by UTC */
    char main_settings[PATH_MAX]; /* which may lie in the folder, and is then not the folder's */
};

void settings_set_defaults(struct settings *settings);

/* Applies INI text on top of the settings. Each mistake is added to problems as "path:line: ...",
 * and leaves its key at the default. Relative paths start at path's folder. */
void settings_apply_text(struct settings *settings, const char *text, size_t size, const char *path,
                         struct problems *problems);

/* Applies a folder's kmspin.conf. A key with a mistake keeps the value from the folder above. */
void item_settings_apply_text(struct item_settings *item, const char *text, const char *path,
                              struct problems *problems);

/* Applies "section.key=value". Relative paths stay relative to the working directory. */
bool settings_apply_argument(struct settings *settings, const char *argument, struct error *err);

/* Reads the [schedule] of a folder's kmspin.conf, and passes over the rest. */
void folder_schedule_read(struct schedule *schedule, const char *text);

/* Fills in the defaults that depend on other keys. Call it after the last change. */
void settings_finish(struct settings *settings);

/* What an item's cube has on it. All zeros is a logo, the built-in picture, or no picture. */
struct item_pictures {
    bool has_any, has_photo, has_several;
    bool suits_screen; /* a PDF's page, a clip, a shader, or a picture in the screen's shape */
    bool is_cube_art;  /* a setting or a file's name makes a picture part of a cube's design */
    bool has_video_among_others; /* a video takes turns with other pictures */
};

/* Like settings_finish(), for one item, once it is known what the item shows. */
void item_settings_finish(struct item_settings *item, struct item_pictures pictures);

/* Whether the user has set a key anywhere. */
bool item_settings_has(const struct item_settings *item, const char *section, const char *name);
/* Whether a key was set on the command line, which wins over every file. */
bool item_settings_forces(const struct item_settings *item, const char *section, const char *name);

/* Unsets object.model, wherever it was set. */
void item_settings_drop_model(struct item_settings *item);
