#include "settings/settings.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/typed.h"
#include "settings/assign.h"
#include "settings/keys.h"

#define EVERY_OUTPUT (-1)

static void *field_of(struct assign_target target, const struct setting_key *key, int output) {
    if (key->scope == SCOPE_ITEM)
        return (char *)target.item + key->offset;
    if (key->scope == SCOPE_DEVICE)
        return (char *)target.device + key->offset;
    struct display_config *display = &target.device->display;
    return (char *)(output == EVERY_OUTPUT ? &display->every_output : &display->outputs[output]) +
           key->offset;
}

static struct assign_target command_line(struct settings *settings) {
    return (struct assign_target){.item = &settings->item, .device = &settings->device};
}

void settings_set_defaults(struct settings *settings) {
    memset(settings, 0, sizeof *settings);
    for (const struct setting_key *key = setting_keys; key < setting_keys + setting_key_count;
         key++)
        setting_key_preset(key, key->preset, field_of(command_line(settings), key, EVERY_OUTPUT));
}

static bool find_output(struct device_settings *device, const struct setting_key *key,
                        const char *connector, int *output, struct error *err) {
    if (key->scope != SCOPE_CONNECTOR)
        return error_set(err, "%s.%s cannot differ between connectors; put it under [%s]",
                         key->section, key->name, key->section);
    char name[CONNECTOR_NAME_SIZE];
    if (!value_parse(&(struct value_rule){.type = &value_connector}, connector, NULL, name, err))
        return error_prefix(err, "the section's connector");

    struct display_config *display = &device->display;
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

/* Lists the headings that have a key of this name, as in "[camera] or [light]". */
static bool find_headings(const char *name, char *out, size_t size) {
    text_format(out, size, "%s", weekdays_read(name) ? "[schedule]" : "");
    if (out[0])
        return true;
    for (const struct setting_key *key = setting_keys; key < setting_keys + setting_key_count;
         key++)
        if (setting_key_find(key->section, name) == key)
            text_append(out, size, "%s[%s]", out[0] ? " or " : "", key->section);
    return out[0];
}

static bool misplaced_key(const char *section, const char *name, const char *headings,
                          struct error *err) {
    if (!section[0])
        return error_set(err, "%.40s has no heading above it; move it under %s", name, headings);
    if (!setting_section_is_known(section))
        return error_set(err, "[%.40s] is not a heading; %.40s belongs under %s", section, name,
                         headings);
    return error_set(err, "%.40s does not belong under [%.40s]; move it under %s", name, section,
                     headings);
}

/* The command line names a key as section.key, and a file names it by the heading above it. */
static bool unknown_key(const char *section, const char *name, bool is_in_file, struct error *err) {
    char advice[384];
    if (is_in_file && find_headings(name, advice, sizeof advice))
        return misplaced_key(section, name, advice, err);
    bool means_until = strcasecmp(name, "till") == 0 || strcasecmp(name, "to") == 0;
    const struct setting_key *nearest =
        means_until ? setting_key_find("schedule", "until") : setting_key_nearest(section, name);
    if (!nearest)
        setting_keys_describe(section, advice, sizeof advice);
    else if (!is_in_file)
        text_format(advice, sizeof advice, "the nearest is %s.%s", nearest->section, nearest->name);
    else if (strcasecmp(nearest->section, section) == 0)
        text_format(advice, sizeof advice, "perhaps you meant %s", nearest->name);
    else
        text_format(advice, sizeof advice, "perhaps you meant %s, under [%s]", nearest->name,
                    nearest->section);
    if (!section[0])
        return error_set(err, "unknown setting %.40s; %s", name, advice);
    if (is_in_file)
        return error_set(err, "unknown setting %.40s under [%.40s]; %s", name, section, advice);
    return error_set(err, "unknown setting %.40s.%.40s; %s", section, name, advice);
}

static bool asks_for_automatic(const struct setting_key *key, const char *value) {
    char copy[64];
    text_format(copy, sizeof copy, "%s", value);
    return key->automatic[SCENE_SPINNING] && strcasecmp(typed_token(copy), "auto") == 0;
}

/* "auto" takes back what a file has set. item_settings_finish() then finds the value. */
static bool assign_automatic(struct assign_target target, const struct setting_key *key) {
    if (!target.folder || !target.item->forced[setting_key_row(key)])
        target.item->given[setting_key_row(key)] = false;
    target.item->forced[setting_key_row(key)] |= !target.folder;
    return true;
}

static bool assign_to_schedule(struct assign_target target, const char *name, const char *value,
                               struct error *err) {
    struct schedule *own = target.device ? &target.device->schedule : target.schedule;
    struct schedule *scratch = own ? NULL : alloc_zeroed(1, sizeof *scratch);
    bool ok = schedule_assign(own ? own : scratch, name, value, !target.folder, err);
    free(scratch);
    return ok;
}

/* After a mistake, the key keeps the value from the folder above. A value from the command line is
 * never replaced. */
static bool assign_in_folder(struct assign_target target, const struct setting_key *key,
                             const char *value, struct error *err) {
    void *parsed = alloc_zeroed(1, key->rule.type->size);
    bool ok = value_parse(&key->rule, value, target.folder, parsed, err);
    if (ok && !target.item->forced[setting_key_row(key)]) {
        memcpy((char *)target.item + key->offset, parsed, key->rule.type->size);
        target.item->given[setting_key_row(key)] = true;
    }
    free(parsed);
    return ok;
}

static bool assign_in_main(struct assign_target target, const struct setting_key *key, int output,
                           const char *value, struct error *err) {
    struct device_settings *device = target.device;
    bool *given = key->scope == SCOPE_ITEM ? target.item->given
                  : output == EVERY_OUTPUT ? device->given
                                           : device->given_for_output[output];
    void *field = field_of(target, key, output);
    if (!value_parse(&key->rule, value, target.folder, field, err)) {
        given[setting_key_row(key)] = false;
        setting_key_preset(key, key->preset, field);
        return false;
    }
    given[setting_key_row(key)] = true;

    /* The command line wins over every file, and so over sections for single connectors. */
    if (!target.folder && output == EVERY_OUTPUT) {
        target.item->forced[setting_key_row(key)] |= key->scope == SCOPE_ITEM;
        for (int i = 0; i < device->display.output_count; i++)
            device->given_for_output[i][setting_key_row(key)] = false;
    }
    return true;
}

/* A key as it was typed, taken apart. The texts point into it, or into the typed name. */
struct typed_key {
    char heading[128];
    const char *section, *connector, *name;
    bool is_day_or_date;
};

static void split_key(const char *section, const char *name, struct typed_key *typed) {
    /* A date may contain dots, so a schedule's key is not split at its last dot. */
    bool is_prefixed = strncasecmp(name, "schedule.", strlen("schedule.")) == 0;
    const char *rest = is_prefixed ? strchr(name, '.') + 1 : name;
    *typed = (struct typed_key){.section = "schedule", .connector = "", .name = rest};
    text_format(typed->heading, sizeof typed->heading, "%s", section);
    typed->is_day_or_date =
        (is_prefixed || strcasecmp(typed_trim(typed->heading), "schedule") == 0) &&
        schedule_has_key(rest);
    if (typed->is_day_or_date)
        return;

    const char *dot = strrchr(name, '.');
    if (dot)
        text_format(typed->heading, sizeof typed->heading, "%.*s", (int)(dot - name), name);
    char *word = typed_trim(typed->heading), *connector = word + strcspn(word, " \t.:");
    if (*connector)
        *connector++ = '\0';
    typed->section = word;
    typed->connector = connector;
    typed->name = dot ? dot + 1 : name;
}

const struct setting_key *settings_name_key(const char *section, const char *name,
                                            char out[SETTING_NAME_SIZE]) {
    struct typed_key typed;
    split_key(section, name, &typed);
    const struct setting_key *key = setting_key_find(typed.section, typed.name);
    char own[128], connector[128];
    text_format(own, sizeof own, "%s", key ? key->name : typed.name);
    text_format(connector, sizeof connector, "%s", typed.connector);
    text_format(out, SETTING_NAME_SIZE, "%s%s%s.%s", typed.section, connector[0] ? " " : "",
                typed_trim(connector), typed.is_day_or_date ? typed_token(own) : own);
    for (char *c = out; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return key;
}

bool settings_assign(struct assign_target target, const char *section, const char *name,
                     const char *value, struct error *err) {
    struct typed_key typed;
    split_key(section, name, &typed);
    if (typed.is_day_or_date)
        return assign_to_schedule(target, typed.name, value, err);
    const struct setting_key *key = setting_key_find(typed.section, typed.name);
    if (!key)
        return unknown_key(typed.section, typed.name, target.folder != NULL, err);
    if (!target.device && key->scope != SCOPE_ITEM)
        return error_set(err,
                         "%s applies to the whole screen; move this line to the main settings "
                         "(kmspin/kmspin.conf on an SD card or a stick)",
                         key->name);
    if (!target.item)
        return true;
    int output = EVERY_OUTPUT;
    if (typed.connector[0] && !find_output(target.device, key, typed.connector, &output, err))
        return false;
    if (asks_for_automatic(key, value))
        return assign_automatic(target, key);
    bool ok = target.device ? assign_in_main(target, key, output, value, err)
                            : assign_in_folder(target, key, value, err);
    return ok || error_prefix(err, "%s.%s", key->section, key->name);
}

bool settings_apply_argument(struct settings *settings, const char *argument, struct error *err) {
    char *name = text_duplicate(argument);
    char *equals = strchr(name, '=');
    bool ok = false;
    if (equals) {
        *equals = '\0';
        ok = settings_assign(command_line(settings), "", typed_trim(name), equals + 1, err);
    } else {
        error_set(err, "\"%.80s\" has no value; write section.key=value", argument);
    }
    free(name);
    return ok || error_prefix(err, "--set");
}

void settings_finish(struct settings *settings) {
    item_settings_finish(&settings->item, (struct item_pictures){0});
    if (settings->device.pattern != PATTERN_NONE) /* a pattern must stay exact */
        settings->device.display.quality = QUALITY_CONFIG_FULL;
    struct assign_target target = command_line(settings);
    for (const struct setting_key *key = setting_keys; key < setting_keys + setting_key_count;
         key++)
        for (int output = 0; output < settings->device.display.output_count; output++)
            if (key->scope == SCOPE_CONNECTOR &&
                !settings->device.given_for_output[output][setting_key_row(key)])
                memcpy(field_of(target, key, output), field_of(target, key, EVERY_OUTPUT),
                       key->rule.type->size);
}
