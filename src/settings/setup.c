#include "settings/setup.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "settings/ini_file.h"
#include "settings/settings.h"
#include "settings/typed.h"
#include "settings/values.h"

#define SETUP_MAX_BYTES 65536

/* Returns NULL, or what to write instead. */
typedef const char *value_reader(char *text, void *field);

static const char *read_switch(char *text, void *field) {
    static const char *const words[] = {"off", "on", NULL};
    int choice;
    struct error quotes_the_text;
    if (!value_parse(&(struct value_rule){.type = &value_choice, .words = words}, text, NULL,
                     &choice, &quotes_the_text))
        return "write on or off";
    *(bool *)field = choice == 1;
    return NULL;
}

static const struct setup_key {
    const char *section, *name;
    value_reader *read;
    size_t offset;
} keys[] = {
    {"debug", "report", read_switch, offsetof(struct setup, wants_report)},
    {"debug", "serial", read_switch, offsetof(struct setup, wants_serial_log)},
};

/* No two keys share a name, so one that has strayed from its section is still understood. */
static const struct setup_key *find_key(const char *typed) {
    char name[64];
    const char *dot = strrchr(typed, '.');
    text_format(name, sizeof name, "%s", dot ? dot + 1 : typed);
    for (char *gap; (gap = strpbrk(name, " -"));)
        *gap = '_';
    for (const struct setup_key *key = keys; key < keys + COUNT_OF(keys); key++)
        if (strcasecmp(name, key->name) == 0)
            return key;
    return NULL;
}

static bool assign(void *setup, const char *section, const char *name, char *value,
                   struct error *err) {
    (void)section;
    const struct setup_key *key = find_key(name);
    if (!key) {
        error_set(err, "there is no such key; this file takes");
        for (int i = 0; i < COUNT_OF(keys); i++)
            text_append(err->text, sizeof err->text, "%s %s", i ? "," : "", keys[i].name);
        return false;
    }
    const char *advice = key->read(value, (char *)setup + key->offset);
    return !advice || error_set(err, "%s.%s: %s", key->section, key->name, advice);
}

bool setup_load(const char *path, struct setup *setup, struct problems *problems) {
    *setup = (struct setup){0};
    struct error err;
    size_t size;
    char *text = file_read_text(path, SETUP_MAX_BYTES, &size, &err);
    if (!text) {
        problems_add(problems, "%s", err.text);
        return false;
    }
    ini_file_read(text, size, path, (struct ini_listener){setup, assign, .holds_secrets = true},
                  problems);
    free(text);
    return true;
}
