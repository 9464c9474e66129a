/* The lines of an INI file, as people really type and save them. */
#pragma once

#include "base/problems.h"

struct ini_setting {
    const char *section, *name;
    char *value; /* all that follows the '=' on its line, trimmed */
    int line;    /* from 1 */
};

struct ini_listener {
    void *context;
    /* A failure is reported with its line. */
    bool (*on_setting)(void *context, const struct ini_setting *setting, struct error *err);
    /* May be NULL. heading is the last line that began with '[', or is empty. It may change the
     * problem's code and message before they are reported. */
    void (*on_mistake)(void *context, const char *heading, const char *line,
                       enum problem_code *code, struct error *err);
    bool holds_secrets; /* then no problem quotes a line */
};

/* path is for the problems, which read "path:line: ...". */
void ini_file_read(const char *text, size_t size, const char *path, struct ini_listener listener,
                   struct problems *problems);
