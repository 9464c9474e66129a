/* The one table behind parsing, defaults, ranges and the reference docs. */
#pragma once

#include "config/values.h"

struct config_key {
    const char *section, *name;
    struct value_rule rule;
    size_t offset;            /* in struct config, or in struct output_wish if per_connector */
    bool per_connector;       /* may also stand in a section such as [display HDMI-A-1] */
    const char *preset;       /* parsed like any value, so the documented default is the real one */
    const char *phong_preset; /* takes its place under Phong shading */
    const char *model_preset; /* takes its place for a model */
    const char *help;
};

extern const struct config_key config_keys[];
extern const int config_key_count;

/* Ignores letter case, reads "colour" as "color", "monday" as "mon", and '-' or ' ' as '_'. NULL if
 * unknown. */
const struct config_key *config_key_find(const char *section, const char *name);

/* The key that was most likely meant. Never NULL. */
const struct config_key *config_key_nearest(const char *section, const char *name);

/* Lists a section's keys, or all sections if there is no such section. */
void config_keys_describe(const char *section, char *out, size_t size);
