/* What a file's name says, as people really type and save it. The player, the helper and the page
 * all take their rules for names from this folder. This file and settings_names.c need no GLib. */
#pragma once

#include <limits.h>

#include "base/util.h"

#define CAPTION_NAME "caption.txt" /* the caption of a whole folder */
#define ORDER_NAME "kmspin-order.txt"
#define SHOW_FOLDER_NAME "kmspin" /* on an SD card, on a stick and in a backup */

/* Letter case does not count. Windows hides extensions, so any number of ".txt" may follow. */
bool name_is(const char *path, const char *name);
bool name_has_stem(const char *path, const char *stem);

/* Finds a file or folder that someone has named by hand, such as setup.conf. The name may also end
 * in ".pub" or ".rtf". The shortest such name wins. */
bool name_find_typed(const char *folder, const char *name, char path[PATH_MAX]);

bool name_is_text(const char *path);
bool name_is_picture(const char *path);
bool name_is_video(const char *path);
/* A picture, a video, a PDF, a model or a zip. */
bool name_is_playable(const char *path);

/* Whether it is one of the files that come with pictures and models, and that nobody expects to see
 * on screen. */
bool name_is_companion(const char *path);
/* A readme or a licence. */
bool name_is_about_content(const char *path);

enum litter {
    LITTER_NONE,
    LITTER_SYSTEM,    /* hidden, or left behind by an operating system or an office program */
    LITTER_SET_ASIDE, /* a backup copy or an unfinished download, which the owner may look for */
};

enum litter name_litter(const char *name, bool is_folder);

/* The files that hold a board's secrets. They are never copied as content, or served. */
bool name_is_secret(const char *name);

/* Cuts the last extension off. Returns whether there was one. */
bool name_drop_extension(char *name);
