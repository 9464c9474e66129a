/* The settings file of a show, or the main settings if the folder is "". */
#pragma once

#include "remote/change.h"

/* The text is empty if there is no such file. The caller frees it. */
char *settings_file_read(const struct remote *remote, const char *folder, struct error *err);

/* What GET /api/settings gives. If the settings cannot be read, the result has no keys, and the
 * reason is among its problems. */
json_object *settings_file_describe(const struct remote *remote, const char *folder,
                                    bool is_withheld);

/* Returns the edited text, or refuses the request and returns NULL. */
typedef char *settings_editor(struct request *request, const char *old, json_object *body);

/* Handles a request whose body is a JSON object that changes the settings of the request's folder.
 * If the result would have a new mistake, nothing is changed. */
void settings_file_change(struct change *change, settings_editor *edit);
