/* The parser of INI files, as people really type and save them. Everything that reads or edits a
 * settings file takes its lines from here. */
#pragma once

#include "base/problems.h"

enum ini_line_kind {
    INI_BLANK,
    INI_COMMENT,
    INI_HEADING,
    INI_SETTING,
    INI_UNKNOWN,
};

struct ini_line {
    enum ini_line_kind kind;
    bool is_malformed;
    int number;       /* from 1 */
    char *text;       /* the whole line, trimmed */
    char section[50]; /* as typed in this heading, or in the last heading above this line */

    /* These are set only for INI_SETTING. */
    char name[128];
    const char *separator; /* the '=' or ':' in text */
    char *value;           /* all that follows the separator, trimmed; it may end in a comment */
};

/* Cuts the next line off *unread, in place, and parses it. line must describe the line before, or
 * be zero at the start of a file. */
void ini_line_read(char **unread, struct ini_line *line);

struct ini_listener {
    void *context;
    /* If this fails, err is reported with the line's number. */
    bool (*on_setting)(void *context, const struct ini_line *setting, struct error *err);
    /* May be NULL. It may change the problem's code and message before they are reported. heading
     * is the last line that began with '[', or is empty. */
    void (*on_mistake)(void *context, const char *heading, const char *line,
                       enum problem_code *code, struct error *err);
    bool holds_secrets; /* if so, no problem quotes a line */
};

/* Reads a whole file. path is used only in the problems, which read "path:line: ...". */
void ini_file_read(const char *text, size_t size, const char *path, struct ini_listener listener,
                   struct problems *problems);
