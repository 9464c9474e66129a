/* What the text of a settings file says about dates, also where it cannot be obeyed. */
#pragma once

#include "settings/settings.h"

/* Ends the message of a problem that keeps a folder off the screen. */
#define WITHHELD_MEANWHILE "; its folder is not shown until this is mended"

/* Whether the bytes seem to name a first or a last day. It also searches UTF-16 and rich text. */
bool settings_text_names_dates(const char *bytes, size_t size);
/* Whether the bytes set "from" or "until", or have a [schedule] heading, in those formats too. */
bool settings_text_has_schedule(const char *bytes, size_t size);

/* Writes the first and the last day of the main settings to out, as the text of a folder's
 * settings. out is empty if there are no such days. Returns false if the text seems to name such a
 * day, but the day cannot be read. */
#define SETTINGS_DATES_SIZE 256
bool settings_text_read_dates(const char *bytes, size_t size, char out[SETTINGS_DATES_SIZE]);

/* Keeps only the lines of the main settings that a folder's settings may have too, apart from the
 * schedule. Each line keeps its number. The caller frees the text. */
char *settings_text_for_folder(const char *text);
