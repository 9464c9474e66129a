/* Prints the settings table as the reference page, the commented settings file or the man page. */
#include <stdio.h>
#include <string.h>

#include "settings/keys.h"

#define WIDTH 78
#define MADE_BY "Made from src/common/settings/keys.c by 'make docs'."

static const char *const rules[] = {
    "Every key is optional. A --set section.key=value on the command line wins over the file. "
    "Relative paths start at the file's folder.",
    "The file is UTF-8 text, up to 256 kB. Letter case, indents, a byte order mark, Windows line "
    "ends, quotes round a value and a decimal comma make no difference. A line that starts with # "
    "or ; is a comment. A comment may also follow a number, a colour, a keyword or a quoted value; "
    "in a bare path or caption, # and ; are part of the text.",
    "A section such as [display HDMI-A-1] overrides [display] for that connector, for the keys "
    "that are marked as per connector.",
    "Under [schedule], a key may also be several days, as in mon-fri or sat, sun; a date, as in "
    "2027-12-25; or two dates with 'to' between them, with up to 100 such keys for dates. The "
    "value is written as for daily, and the key that covers the fewest days wins.",
    "A mistake is reported with its path and line. 'kmspin check' and 'kmspin render' then exit "
    "with 2. The service logs the mistake and uses that key's default. After a mistake in a "
    "folder's own file, it uses the value from the folder above.",
};

static bool starts_section(int index) {
    return index == 0 || strcmp(setting_keys[index].section, setting_keys[index - 1].section) != 0;
}

static void describe_values(const struct setting_key *key, char *out, size_t size) {
    text_format(out, size, "%s",
                !key->automatic[SCENE_SPINNING] ? ""
                : key->rule.words               ? "auto, "
                                                : "auto, or ");
    value_describe(&key->rule, out + strlen(out), size - strlen(out));
    text_append(out, size, "%s", key->scope == SCOPE_CONNECTOR ? "; per connector" : "");
}

static void describe_default(const struct setting_key *key, char *out, size_t size) {
    static const char *const scenes[SCENE_KIND_COUNT] = {[SCENE_RESTING] = "if it rests",
                                                         [SCENE_FULL] = "with full-screen pictures",
                                                         [SCENE_MODEL] = "for a model",
                                                         [SCENE_CLASSIC] = "in the classic scenes",
                                                         [SCENE_CLASSIC_PHONG] = "with Phong"};
    text_format(out, size, "%s", key->preset[0] ? key->preset : "empty");
    if (key->automatic[SCENE_SPINNING])
        text_append(out, size, ": %s", key->automatic[SCENE_SPINNING]);
    for (int scene = SCENE_SPINNING + 1; scene < SCENE_KIND_COUNT; scene++)
        if (key->automatic[scene])
            text_append(out, size, "; %s %s", key->automatic[scene], scenes[scene]);
}

static void print_wrapped(const char *lead, const char *text) {
    while (*text) {
        int length = (int)strlen(text);
        if (length > WIDTH)
            for (length = WIDTH; text[length] != ' ';)
                length--;
        printf("%s%.*s\n", lead, length, text);
        text += length + (text[length] == ' ');
    }
}

static void print_markdown(void) {
    puts("# Settings\n\n<!-- " MADE_BY " -->\n\n"
         "On an SD card or a stick, the settings are in `kmspin/kmspin.conf`. On an installed "
         "system, kmspin reads the INI file `/etc/kmspin/kmspin.conf`, unless `-c` names another.");
    for (int i = 0; i < COUNT_OF(rules); i++)
        printf("\n%s\n", rules[i]);
    for (int i = 0; i < setting_key_count; i++) {
        const struct setting_key *key = &setting_keys[i];
        if (starts_section(i))
            printf("\n## [%s]\n\n| Key | Values | Default | Meaning |\n|---|---|---|---|\n",
                   key->section);
        char values[256], preset[192];
        describe_values(key, values, sizeof values);
        describe_default(key, preset, sizeof preset);
        printf("| `%s` | %s | %s | %s |\n", key->name, values, preset, key->help);
    }
}

static void print_conf(void) {
    puts("# kmspin's settings. Each line below shows a default. To change one, remove the #\n"
         "# in front of it and edit the value. See 'man kmspin.conf'.");
    for (int i = 0; i < setting_key_count; i++) {
        const struct setting_key *key = &setting_keys[i];
        if (starts_section(i))
            printf("\n[%s]\n", key->section);
        char values[256], text[768];
        describe_values(key, values, sizeof values);
        text_format(text, sizeof text, "%s Write %s.", key->help, values);
        char preset[192];
        describe_default(key, preset, sizeof preset);
        if (key->automatic[SCENE_SPINNING])
            text_append(text, sizeof text, " The default is %s.", preset);
        putchar('\n');
        print_wrapped("# ", text);
        printf("#%s =%s%s\n", key->name, key->preset[0] ? " " : "", key->preset);
    }
}

static void print_scdoc_line(const char *lead, const char *text) {
    fputs(lead, stdout);
    for (; *text; text++)
        printf("%s%c", strchr("*_\\#", *text) ? "\\" : "", *text);
    putchar('\n');
}

static void print_scdoc(void) {
    puts("kmspin.conf(5)\n\n; " MADE_BY "\n\n# NAME\n\nkmspin.conf - settings for kmspin\n\n"
         "# DESCRIPTION\n\n*kmspin*(1) reads the INI file _/etc/kmspin/kmspin.conf_.");
    for (int i = 0; i < COUNT_OF(rules); i++)
        print_scdoc_line("\n", rules[i]);
    for (int i = 0; i < setting_key_count; i++) {
        const struct setting_key *key = &setting_keys[i];
        if (starts_section(i))
            printf("\n# [%s]\n", key->section);
        char values[256], preset[192], text[768];
        describe_values(key, values, sizeof values);
        describe_default(key, preset, sizeof preset);
        text_format(text, sizeof text, "%s Write %s. Default: %s.", key->help, values, preset);
        print_scdoc_line("\n", key->name);
        print_scdoc_line("\t", text);
    }
    puts("\n# SEE ALSO\n\n*kmspin*(1)");
}

int main(int argc, char **argv) {
    const char *format = argc == 2 ? argv[1] : "";
    if (strcmp(format, "markdown") == 0)
        print_markdown();
    else if (strcmp(format, "conf") == 0)
        print_conf();
    else if (strcmp(format, "scdoc") == 0)
        print_scdoc();
    else {
        fputs("usage: settings-doc markdown|conf|scdoc\n", stderr);
        return 2;
    }
    return 0;
}
