/* The kinds of value that a setting can have. */
#pragma once

#include "base/error.h"

struct value_rule {
    const struct value_type *type;
    double min, max;          /* numbers */
    const char *const *words; /* choices, ending in NULL */
};

struct value_input {
    const struct value_rule *rule;
    char *text;         /* cleaned as the type asks; the parser may change it */
    const char *folder; /* of the settings file, or NULL for the command line */
    const char *why;    /* the parser may say here what is wrong beyond "not allowed" */
};

struct value_type {
    size_t size;         /* of the field */
    bool is_free_text;   /* '#' and ';' are part of it */
    const char *allowed; /* for people; NULL if the rule says it */
    bool (*parse)(struct value_input *input, void *field);
};

extern const struct value_type value_number, value_choice, value_color, value_point, value_camera,
    value_text, value_budget, value_path, value_picture, value_device, value_connector, value_mode,
    value_qr, value_font, value_environment, value_shader, value_animation, value_optional_color;

/* On failure field is undefined, and err names the value and what is allowed. */
bool value_parse(const struct value_rule *rule, const char *text, const char *folder, void *field,
                 struct error *err);

void value_describe(const struct value_rule *rule, char *out, size_t size);

/* Whether a value is the path of some content, and not a keyword or a font's family. */
bool value_names_file(const struct value_type *type, const char *text);
