#include "cli/options.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/screen.h"
#include "base/typed.h"
#include "settings/values.h"

#define TIME_MAX_S 4e9
#define LENGTH_MAX_S (365 * 86400)

static const struct flag {
    const char *name, *value;
    char code;
    unsigned needs;
    const char *help;
} flags[] = {
    {"config", "FILE", 'c', 0, "settings, in place of " KMSPIN_SYSCONFDIR "/kmspin/kmspin.conf"},
    {"set", "SECTION.KEY=VALUE", 's', 0, "one setting; wins over the file; repeatable"},
    {"frames", "N", 'f', TAKES_FRAMES, "exit after N frames, or at once with no display"},
    {"no-wait", NULL, 'n', TAKES_NO_WAIT, "exit if there is no display, instead of waiting"},
    {"size", "WxH", 'z', TAKES_SIZE, "the size (1280x720; 640x360 for an animation)"},
    {"time", "SECONDS", 't', TAKES_TIME, "the moment to draw (0)"},
    {"seconds", "SECONDS", 'l', TAKES_SECONDS, "the length (one loop; 600 for burn-in)"},
    {"date", "DATE", 'd', TAKES_DATE, "such as 2027-03-01T10:00, for schedules (now)"},
    {"goto", "NAME", 'g', TAKES_GOTO, "start with this file of the content, due or not"},
    {"self-contained", NULL, 'S', TAKES_SELF_CONTAINED,
     "the settings may name only files in their own folder"},
    {"connector", "NAME", 'o', TAKES_CONNECTOR, "the display to take it from (the first)"},
    {"picture", NULL, 'p', TAKES_PICTURE, "go on by one picture, and not by a whole item"},
    {"json", NULL, 'j', TAKES_JSON, "print JSON"},
    {"format", "FORMAT", 'F', TAKES_FORMAT, "text, json, tap or junit (text)"},
    {"verbose", NULL, 'v', 0, "say more"},
    {"help", NULL, 'h', 0, "print this"},
    {"version", NULL, 'V', 0, "print the version"},
};

static bool read_size(const char *text, struct options *options, struct error *err) {
    struct mode_config size;
    if (!value_parse(&(struct value_rule){.type = &value_mode}, text, NULL, &size, err) ||
        size.width_px == 0 || size.refresh_hz != 0)
        return error_set(err,
                         "--size: \"%s\" is not allowed; write WxH, each from 1 to 16384, "
                         "such as 1920x1080",
                         text);
    options->width_px = size.width_px;
    options->height_px = size.height_px;
    return true;
}

static bool read_format(const char *text, struct options *options, struct error *err) {
    const char *const names[] = {"text", "json", "tap", "junit", NULL};
    return value_parse(&(struct value_rule){.type = &value_choice, .words = names}, text, NULL,
                       &options->format, err) ||
           error_prefix(err, "--format");
}

static bool read_flag(int code, const char *text, struct options *options, struct error *err) {
    double number;
    const char *why;
    switch (code) {
    case 'c':
        options->settings.path = text;
        return true;
    case 's':
        options->settings.sets[options->settings.set_count++] = text;
        return true;
    case 'o':
        options->connector = text;
        return true;
    case 'g':
        options->goto_name = text;
        return true;
    case 'j':
        options->format = FORMAT_JSON;
        return true;
    case 'F':
        return read_format(text, options, err);
    case 'z':
        return read_size(text, options, err);
    case 'f':
        if (!typed_number(text, &number) || number < 1 || number > 1e15 || strpbrk(text, ".,"))
            return error_set(err, "--frames: \"%s\" is not allowed; write a whole number from 1 up",
                             text);
        options->frames = (uint64_t)number;
        return true;
    case 'l':
        if (!typed_number(text, &number) || number < 0.01 || number > LENGTH_MAX_S)
            return error_set(err, "--seconds: \"%s\" is not allowed; write seconds from 0.01 to %d",
                             text, LENGTH_MAX_S);
        options->length_ns = llround(number * NS_PER_S);
        return true;
    case 'd':
        options->has_date = true;
        return date_read_moment(text, &options->date_minute, &why) ||
               error_set(err, "--date: \"%s\" %s; write a date and a time such as 2027-03-01T10:00",
                         text, why);
    case 't':
        if (!typed_number(text, &number) || number < 0 || number > TIME_MAX_S)
            return error_set(err, "--time: \"%s\" is not allowed; write seconds from 0 to %.0f",
                             text, TIME_MAX_S);
        options->time_ns = llround(number * NS_PER_S);
        return true;
    default:
        options->no_wait |= code == 'n';
        options->self_contained |= code == 'S';
        options->by_picture |= code == 'p';
        options->verbose |= code == 'v';
        options->help |= code == 'h';
        options->version |= code == 'V';
        return true;
    }
}

static bool read_words(char **words, int count, const struct command *commands,
                       struct options *options, struct error *err) {
    const struct command *command = commands;
    while (command->name && (count == 0 || strcmp(command->name, words[0]) != 0))
        command++;
    int next = command->name ? 1 : 0;
    if (!command->name && count > 0 && !strpbrk(words[0], "./") && access(words[0], F_OK) != 0)
        return error_set(err, "\"%s\" is neither a command nor a file", words[0]);
    options->command = command = command->name ? command : commands;

    if (command->operand && next == count)
        return error_set(err, "%s needs %s", command->name, command->operand);
    if (command->operand)
        options->operand = words[next++];
    if (command->takes & TAKES_CONTENT && next < count)
        options->settings.content = words[next++];
    return next == count || error_set(err, "%s does not take \"%s\"", command->name, words[next]);
}

bool options_parse(int argc, char **argv, const struct command *commands, struct options *options,
                   struct error *err) {
    *options = (struct options){0};
    options->settings.sets =
        (const char **)alloc_zeroed((size_t)argc, sizeof *options->settings.sets);
    struct option table[COUNT_OF(flags) + 1] = {{0}};
    for (int i = 0; i < COUNT_OF(flags); i++)
        table[i] = (struct option){flags[i].name, flags[i].value != NULL, NULL, flags[i].code};

    bool is_used[COUNT_OF(flags)] = {0};
    for (int code; (code = getopt_long(argc, argv, ":c:hvV", table, NULL)) != -1;) {
        if (code == ':')
            return error_set(err, "%s needs a value", argv[optind - 1]);
        if (code == '?' && optopt && strncmp(argv[optind - 1], "--", 2) != 0)
            return error_set(err, "unknown option -%c", optopt);
        if (code == '?')
            return error_set(err, "unknown option %s", argv[optind - 1]);
        if (!read_flag(code, optarg, options, err))
            return false;
        for (int i = 0; i < COUNT_OF(flags); i++)
            is_used[i] |= flags[i].code == code;
    }
    if (options->help || options->version)
        return true;
    if (!read_words(argv + optind, argc - optind, commands, options, err))
        return false;
    for (int i = 0; i < COUNT_OF(flags); i++)
        if (is_used[i] && flags[i].needs & ~options->command->takes)
            return error_set(err, "%s does not take --%s", options->command->name, flags[i].name);
    return true;
}

void options_free(struct options *options) {
    free((void *)options->settings.sets);
}

void options_print_help(const struct command *commands) {
    puts("Usage: kmspin [COMMAND] [OPTIONS]\n"
         "Shows a lit, spinning cube fullscreen, with no window system.\n\nCommands:");
    char usage[96];
    for (const struct command *command = commands; command->name; command++) {
        text_format(usage, sizeof usage, "%s%s%s%s", command->name, command->operand ? " " : "",
                    command->operand ? command->operand : "",
                    command->takes & TAKES_CONTENT ? " [CONTENT]" : "");
        printf("  %-26s%s\n", usage, command->help);
    }
    puts("\nOptions:");
    for (const struct flag *flag = flags; flag < flags + COUNT_OF(flags); flag++) {
        text_format(usage, sizeof usage, "%s--%s %s", flag->code == 'c' ? "-c, " : "", flag->name,
                    flag->value ? flag->value : "");
        char users[64] = "";
        for (const struct command *command = commands; command->name; command++)
            if (command->takes & flag->needs)
                text_append(users, sizeof users, "%s%s", users[0] ? ", " : "", command->name);
        printf("  %-26s%s%s%s\n", usage, users, users[0] ? ": " : "", flag->help);
    }
    puts("\nCONTENT is a picture, a clip, a shader, a PDF, a model, a folder or a zip.\n"
         "Exit status: 0 done, 1 the work failed, 2 bad usage or settings.\n"
         "See kmspin(1) and kmspin.conf(5).");
}
