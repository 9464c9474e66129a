/* A schedule as the API gives and takes it: each weekday's hours, and dates in one format, however
 * the settings spell them. docs/api.md has the members. */
#pragma once

#include "control/json.h"
#include "settings/schedule.h"

/* Reads the schedule from the text of a settings file, and passes over any mistake. */
void schedule_of_settings(const char *text, bool is_main, struct schedule *schedule);

void schedule_json_describe(const struct schedule *schedule, json_object *out);

/* Returns the settings, edited so that they say this schedule. The lines that say it already stay
 * as they were typed. The caller frees the text. */
char *schedule_json_apply(json_object *wanted, const char *old, bool is_main, struct error *err);
