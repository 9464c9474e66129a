/* The one table behind parsing, defaults, ranges and the reference docs. */
#pragma once

#include "settings/settings.h"

/* Which struct a key's field is in, and so where the key may be set. */
enum setting_scope {
    SCOPE_ITEM,      /* item_settings: in the main file, or in a folder's */
    SCOPE_DEVICE,    /* device_settings: in the main file only */
    SCOPE_CONNECTOR, /* output_config: under [display], or a section such as [display HDMI-A-1] */
};

struct setting_key {
    const char *section, *name;
    struct value_rule rule;
    enum setting_scope scope;
    size_t offset;
    const char *preset; /* parsed like any value, so the documented default is the real one */
    /* With a preset of "auto", what that stands for in each scene. One that is NULL is as for the
     * scene that it is a kind of. */
    const char *automatic[SCENE_KIND_COUNT];
    const char *help;
};

/* What "auto" stands for, for a key that has it. */
const char *setting_key_automatic(const struct setting_key *key, enum scene_kind scene);

extern const struct setting_key setting_keys[];
extern const int setting_key_count;

static inline ptrdiff_t setting_key_row(const struct setting_key *key) {
    return key - setting_keys;
}

/* Writes one of the key's values from the table into its field. */
void setting_key_preset(const struct setting_key *key, const char *preset, void *field);

/* Ignores letter case, reads "colour" as "color" and '-' or ' ' as '_'. NULL if
 * unknown. */
const struct setting_key *setting_key_find(const char *section, const char *name);

/* Gives the canonical spelling of the key that a line sets, such as "display hdmi-a-2.rotate" or
 * "schedule.mon-fri". Returns the key's row of the table, or NULL if it has none. */
#define SETTING_NAME_SIZE 264
const struct setting_key *settings_name_key(const char *section, const char *name,
                                            char out[SETTING_NAME_SIZE]);

bool setting_section_is_known(const char *section);

/* The key that was most likely meant, or NULL if none is close. */
const struct setting_key *setting_key_nearest(const char *section, const char *name);

/* Lists a section's keys, or all sections if there is no such section. */
void setting_keys_describe(const char *section, char *out, size_t size);
