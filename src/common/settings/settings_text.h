/* What the text of a settings file says about dates, also where it cannot be obeyed. */
#pragma once

#include "settings/settings.h"

/* Ends the message of a problem that keeps a folder off the screen. */
#define WITHHELD_MEANWHILE "; its folder is not shown until this is mended"

/* Whether the bytes seem to name a first or a last day; and whether they have that or a [schedule]
 * heading. These also see into UTF-16 and rich text. */
bool settings_text_names_dates(const char *bytes, size_t size);
bool settings_text_has_schedule(const char *bytes, size_t size);

/* Gives the first and the last day of the main settings as a folder's settings, which are empty if
 * there are no such days. Returns false if it seems to name one that cannot be read. */
#define SETTINGS_DATES_SIZE 128
bool settings_text_read_dates(const char *bytes, size_t size, char out[SETTINGS_DATES_SIZE]);

/* Of main settings, the lines that a folder may have too, less the schedule. Each keeps its number.
 * The caller frees the text. */
char *settings_text_for_folder(const char *text);
