#include "config/config.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "config/assign.h"
#include "config/keys.h"
#include "config/typed.h"

#define EVERY_OUTPUT (-1)

static uint64_t bit_of(const struct config_key *key) {
    return UINT64_C(1) << (key - config_keys);
}

static void *field_of(struct config *config, const struct config_key *key, int output) {
    if (!key->per_connector)
        return (char *)config + key->offset;
    struct display_wish *display = &config->display;
    return (char *)(output == EVERY_OUTPUT ? &display->every_output : &display->outputs[output]) +
           key->offset;
}

static void apply_preset(struct config *config, const struct config_key *key, const char *preset) {
    struct error err;
    if (!value_parse(&key->rule, preset, NULL, field_of(config, key, EVERY_OUTPUT), &err))
        abort(); /* a mistake in the table, which every test would meet */
}

void config_set_defaults(struct config *config) {
    memset(config, 0, sizeof *config);
    for (int i = 0; i < config_key_count; i++)
        apply_preset(config, &config_keys[i], config_keys[i].preset);
}

static bool find_output(struct config *config, const struct config_key *key, const char *connector,
                        int *output, struct error *err) {
    if (!key->per_connector)
        return error_set(err, "%s.%s cannot differ between connectors; put it under [%s]",
                         key->section, key->name, key->section);
    char name[CONNECTOR_NAME_SIZE];
    if (!value_parse(&(struct value_rule){.type = &value_connector}, connector, NULL, name, err))
        return error_prefix(err, "the section's connector");

    struct display_wish *display = &config->display;
    for (*output = 0; *output < display->output_count; (*output)++)
        if (strcasecmp(display->outputs[*output].connector, name) == 0)
            return true;
    if (!name[0])
        *output = EVERY_OUTPUT;
    else if (display->output_count == CONNECTOR_SECTIONS_MAX)
        return error_set(err, "more than %d connectors have a section", CONNECTOR_SECTIONS_MAX);
    else
        memcpy(display->outputs[display->output_count++].connector, name, sizeof name);
    return true;
}

static bool unknown_key(const char *section, const char *name, struct error *err) {
    const struct config_key *nearest = config_key_nearest(section, name);
    char allowed[384];
    config_keys_describe(section, allowed, sizeof allowed);
    return error_set(err, "unknown setting %.40s%s%.40s%s; the nearest is %s.%s (%s)", section,
                     section[0] ? "." : "", name, section[0] ? "" : " outside any [section]",
                     nearest->section, nearest->name, allowed);
}

bool config_assign(struct config *config, const char *section, const char *name, const char *value,
                   struct origin origin, struct error *err) {
    char heading[128];
    const char *dot = strrchr(name, '.');
    if (dot) {
        text_format(heading, sizeof heading, "%.*s", (int)(dot - name), name);
        name = dot + 1;
    } else {
        text_format(heading, sizeof heading, "%s", section);
    }
    char *word = typed_trim(heading);
    char *connector = word + strcspn(word, " \t.:");
    if (*connector)
        *connector++ = '\0';

    const struct config_key *key = config_key_find(word, name);
    if (!key)
        return unknown_key(word, name, err);
    bool is_of_item = !key->per_connector && key->offset < offsetof(struct config, display) &&
                      key->offset != offsetof(struct config, content_path);
    if (origin.is_content && !is_of_item)
        return error_set(err, "%s.%s is for the whole show; move it to the main settings file",
                         key->section, key->name);
    int output = EVERY_OUTPUT;
    if (*connector && !find_output(config, key, connector, &output, err))
        return false;

    uint64_t *given = output == EVERY_OUTPUT ? &config->given : &config->given_for_output[output];
    if (!value_parse(&key->rule, value, origin.folder, field_of(config, key, output), err)) {
        *given &= ~bit_of(key);
        if (output == EVERY_OUTPUT)
            apply_preset(config, key, key->preset);
        return error_prefix(err, "%s.%s", key->section, key->name);
    }
    *given |= bit_of(key);

    /* The command line wins over the file, and so over its sections for single connectors. */
    if (!origin.folder && output == EVERY_OUTPUT)
        for (int i = 0; i < config->display.output_count; i++)
            config->given_for_output[i] &= ~bit_of(key);
    return true;
}

bool config_apply_argument(struct config *config, const char *argument, struct error *err) {
    char *name = text_duplicate(argument);
    char *equals = strchr(name, '=');
    bool ok = false;
    if (equals) {
        *equals = '\0';
        ok = config_assign(config, "", typed_trim(name), equals + 1, (struct origin){0}, err);
    } else {
        error_set(err, "\"%.80s\" has no value; write section.key=value", argument);
    }
    free(name);
    return ok || error_prefix(err, "--set");
}

void config_finish(struct config *config) {
    bool phong = config->look.shading == SHADING_PHONG;
    config->look.is_highlight_given =
        config->given & (bit_of(config_key_find("material", "specular")) |
                         bit_of(config_key_find("material", "shininess")));
    for (int i = 0; i < config_key_count; i++) {
        const struct config_key *key = &config_keys[i];
        if (key->phong_preset && !(config->given & bit_of(key)))
            apply_preset(config, key, phong ? key->phong_preset : key->preset);
        if (key->model_preset && !(config->given & bit_of(key)))
            apply_preset(config, key, config->model[0] ? key->model_preset : key->preset);
        for (int output = 0; key->per_connector && output < config->display.output_count; output++)
            if (!(config->given_for_output[output] & bit_of(key)))
                memcpy(field_of(config, key, output), field_of(config, key, EVERY_OUTPUT),
                       key->rule.type->size);
    }
}
