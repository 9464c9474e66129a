/* The command line. */
#pragma once

#include "settings/load.h"

enum exit_status {
    EXIT_DONE = 0,
    EXIT_FAILED = 1,
    EXIT_BAD_USAGE = 2, /* or bad settings */
};

/* The options that only some commands take. */
enum takes {
    TAKES_CONTENT = 1 << 0,
    TAKES_FRAMES = 1 << 1,
    TAKES_NO_WAIT = 1 << 2,
    TAKES_SIZE = 1 << 3,
    TAKES_TIME = 1 << 4,
    TAKES_JSON = 1 << 5,
    TAKES_CONNECTOR = 1 << 6,
    TAKES_DATE = 1 << 7,
    TAKES_SELF_CONTAINED = 1 << 8,
    TAKES_PICTURE = 1 << 9,
    TAKES_SECONDS = 1 << 10,
    TAKES_FORMAT = 1 << 11,
    TAKES_GOTO = 1 << 12,
};

enum report_format {
    FORMAT_TEXT,
    FORMAT_JSON,
    FORMAT_TAP,
    FORMAT_JUNIT,
};

struct options;

struct command {
    const char *name;
    const char *operand; /* the name of the operand that it requires, or NULL */
    unsigned takes;
    const char *help;
    enum exit_status (*run)(const struct options *options);
};

/* The strings point into argv. */
struct options {
    const struct command *command;
    const char *operand, *connector, *goto_name;
    struct settings_arguments settings;
    uint64_t frames;         /* 0 for no limit */
    int width_px, height_px; /* 0 for the default */
    int64_t time_ns;
    int64_t length_ns;   /* 0 for the command's default */
    int64_t date_minute; /* as in struct local_time */
    enum report_format format;
    bool has_date;
    bool no_wait, by_picture, self_contained, verbose, help, version;
};

/* commands ends with a NULL name, and its first entry is the default command. Call options_free()
 * whether or not this succeeds. */
bool options_parse(int argc, char **argv, const struct command *commands, struct options *options,
                   struct error *err);
void options_free(struct options *options);

void options_print_help(const struct command *commands);
