#include "settings/setup.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/typed.h"
#include "settings/ini_file.h"
#include "settings/values.h"

#define SETUP_MAX_BYTES 65536

/* Returns NULL, or what to write instead. */
typedef const char *value_reader(char *text, void *field);

#define LETTERS "abcdefghijklmnopqrstuvwxyz"

/* Returns the word's index, or -1. */
static int read_choice(const char *text, const char *const *words) {
    int choice;
    struct error quotes_the_text;
    return value_parse(&(struct value_rule){.type = &value_choice, .words = words}, text, NULL,
                       &choice, &quotes_the_text)
               ? choice
               : -1;
}

static const char *read_switch(char *text, void *field) {
    int choice = read_choice(text, (const char *const[]){"off", "on", NULL});
    *(bool *)field = choice == 1;
    return choice < 0 ? "write on or off" : NULL;
}

/* After a typing mistake, sticks are off, so that the board is never more open than was meant. */
static const char *read_sticks(char *text, void *field) {
    int choice = read_choice(text, (const char *const[]){"password", "any", "off", NULL});
    *(enum sticks *)field = choice < 0 ? STICKS_OFF : (enum sticks)choice;
    return choice < 0 ? "write password, any or off" : NULL;
}

#define SIZE_OF(field) sizeof(((struct setup *)NULL)->field)

/* Stores the text in field and returns NULL. If the text is too long or not allowed, returns
 * advice. Unprintable text has its own message. */
static const char *keep(const char *text, bool is_allowed, void *field, size_t size,
                        const char *advice) {
    if (strlen(text) < size && !text_is_printable(text))
        return "it has a tab, or an accent that is not UTF-8; save the file as UTF-8";
    if (text[0] && (!is_allowed || strlen(text) >= size))
        return advice;
    text_format(field, size, "%s", text);
    return NULL;
}

static const char *read_wifi(char *text, void *field) {
    return keep(typed_text(text), true, field, SIZE_OF(wifi),
                "a Wi-Fi name has at most 32 characters");
}

static const char *read_wifi_password(char *text, void *field) {
    text = typed_text(text);
    size_t length = strlen(text);
    bool is_raw_key = strspn(text, "0123456789abcdefABCDEF") == length;
    return keep(text, length >= 8 && (length < 64 || is_raw_key), field, SIZE_OF(wifi_password),
                "a Wi-Fi password has 8 to 63 characters");
}

static char *in_lower_case(char *text) {
    for (char *letter = text; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return text;
}

static const char *read_country(char *text, void *field) {
    text = in_lower_case(typed_token(text));
    bool is_code = strlen(text) == 2 && strspn(text, LETTERS) == 2;
    char code[] = {(char)toupper((unsigned char)text[0]),
                   (char)toupper(text[0] ? (unsigned char)text[1] : 0), '\0'};
    return keep(!is_code                  ? text
                : strcmp(text, "uk") == 0 ? "GB"
                                          : code,
                is_code, field, SIZE_OF(country), "write its two letters, such as DE or US");
}

static const char *read_name(char *text, void *field) {
    text = in_lower_case(typed_token(text));
    size_t length = strspn(text, LETTERS "0123456789-");
    if (strcmp(text + length, ".local") == 0)
        text[length] = '\0';
    return keep(text, length > 0 && !text[length] && text[0] != '-' && text[length - 1] != '-',
                field, SIZE_OF(name),
                "use only the letters a to z, digits and hyphens, such as shop-window");
}

static const char *read_password(char *text, void *field) {
    text = typed_text(text);
    return keep(text, text_count_characters(text) >= PASSWORD_MIN_CHARACTERS, field,
                SIZE_OF(password),
                "it must have 8 to 255 characters; until then, the page and USB sticks are off");
}

static char *typed_link(char *text) {
    text = typed_text(text);
    text[strcspn(text, " \t")] = '\0'; /* a comment may follow */
    return text;
}

static const char *read_secure_link(char *text, void *field) {
    text = typed_link(text);
    return keep(text, strncasecmp(text, "https://", 8) == 0, field, SIZE_OF(source),
                "write a link that starts with https");
}

static const char *read_clock(char *text, void *field) {
    *(bool *)field = read_choice(text, (const char *const[]){"utc", NULL}) == 0;
    return *(bool *)field ? NULL : "set the clock in the computer's firmware to UTC, and write utc";
}

static const char *read_heartbeat(char *text, void *field) {
    text = typed_link(text);
    bool is_link = strncasecmp(text, "http://", 7) == 0 || strncasecmp(text, "https://", 8) == 0;
    return keep(text, is_link, field, SIZE_OF(heartbeat),
                "write a link that starts with http or https");
}

static const struct setup_key {
    const char *section, *name;
    value_reader *read;
    size_t offset;
} keys[] = {
    {"network", "wifi", read_wifi, offsetof(struct setup, wifi)},
    {"network", "wifi_password", read_wifi_password, offsetof(struct setup, wifi_password)},
    {"network", "country", read_country, offsetof(struct setup, country)},
    {"network", "name", read_name, offsetof(struct setup, name)},
    {"network", "clock", read_clock, offsetof(struct setup, is_clock_utc)},
    {"remote", "password", read_password, offsetof(struct setup, password)},
    {"remote", "usb", read_sticks, offsetof(struct setup, sticks)},
    {"remote", "heartbeat", read_heartbeat, offsetof(struct setup, heartbeat)},
    {"remote", "heartbeat_status", read_switch, offsetof(struct setup, heartbeat_has_status)},
    {"remote", "source", read_secure_link, offsetof(struct setup, source)},
    {"remote", "updates", read_secure_link, offsetof(struct setup, updates)},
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

static bool assign(void *setup, const struct ini_line *setting, struct error *err) {
    const char *name = setting->name;
    const struct setup_key *key = find_key(name);
    if (!key) {
        error_set(err, "there is no such key; this file takes");
        for (int i = 0; i < COUNT_OF(keys); i++)
            text_append(err->text, sizeof err->text, "%s %s", i ? "," : "", keys[i].name);
        return false;
    }
    const char *heading = strchr(name, '.') ? name : setting->section;
    if (key->read == read_password && heading[0] && !strcasestr(heading, "remote"))
        return error_set(err, "write wifi_password for the Wi-Fi password, or put the page's "
                              "password under [remote]");
    const char *advice = key->read(setting->value, (char *)setup + key->offset);
    if (key->read == read_wifi_password)
        ((struct setup *)setup)->has_bad_wifi_password = advice;
    return !advice || error_set(err, "%s.%s: %s", key->section, key->name, advice);
}

bool setup_load(const char *path, struct setup *setup, struct problems *problems) {
    *setup = (struct setup){0};
    struct error err;
    size_t size;
    char *text = file_read_text(path, SETUP_MAX_BYTES, &size, &err);
    if (!text) {
        problems_add(problems, ABOUT(PROBLEM_UNREADABLE_SETTINGS, path), "%s", err.text);
        return false;
    }
    ini_file_read(text, size, path, (struct ini_listener){setup, assign, .holds_secrets = true},
                  problems);
    free(text);
    const char *link = setup->heartbeat[0] ? "heartbeat"
                       : setup->source[0]  ? "source"
                       : setup->updates[0] ? "updates"
                                           : NULL;
    if (link && !setup->password[0])
        problems_add(problems, ABOUT(PROBLEM_SETTING, path), "remote.%s needs remote.password too",
                     link);
    if (setup->wifi_password[0] && !setup->wifi[0])
        problems_add(problems, ABOUT(PROBLEM_SETTING, path),
                     "network.wifi_password needs the Wi-Fi's name, as network.wifi");
    return true;
}
