/* Only Debian's inih can be told at run time to allow long lines and to leave indents and ';'
 * alone, and kmspin is also built against vendors' SDKs. So inih gets each line trimmed and cut to
 * its buffer, and finds the sections and names; the value comes from the whole line. */
#include "settings/ini_file.h"

#include <ini.h>
#include <stdlib.h>
#include <string.h>

#include "base/typed.h"

#define MISTAKES_MAX 100
#define ADVICE "write [section], key = value or a # comment"

struct reader {
    struct ini_listener listener;
    struct problems *problems;
    const char *path, *heading;
    char *unread, *line;
    int line_number, mistakes;
    bool line_understood;
};

static void report(struct reader *reader, struct error *err) {
    struct problem_subject about = {PROBLEM_SETTING, reader->path, reader->line_number};
    if (reader->listener.on_mistake)
        reader->listener.on_mistake(reader->listener.context, reader->heading, reader->line,
                                    &about.code, err);
    if (++reader->mistakes <= MISTAKES_MAX)
        problems_add(reader->problems, about, "%s", err->text);
    else
        problems_add(reader->problems, ABOUT(PROBLEM_SETTING, reader->path),
                     "more than %d mistakes; is this the right file?", MISTAKES_MAX);
}

static char *next_line(char *buffer, int size, void *context) {
    struct reader *reader = context;
    if (!reader->line_understood) {
        struct error err;
        if (reader->listener.holds_secrets)
            error_set(&err, "cannot read this line; " ADVICE);
        else
            error_set(&err, "cannot read \"%.60s\"; " ADVICE, reader->line);
        report(reader, &err);
    }
    if (!*reader->unread)
        return NULL;

    char *line = reader->line = typed_next_line(&reader->unread);
    reader->line_number++;

    /* Not to the brim: newer inih takes a full buffer to mean that the line goes on. */
    text_format(buffer, (size_t)size - 4, "%s", line);
    if (line[0] == '[') {
        reader->heading = line;
        const char *close = strchr(buffer, ']');
        reader->line_understood = close && strchr("#;", close[1 + strspn(close + 1, " \t")]);
        if (!close) /* keep its keys out of the section before */
            text_format(buffer, (size_t)size, "%.40s]", line);
    } else {
        /* An editor shows a line break at U+2028, so what follows it does not look like a comment.
         */
        reader->line_understood = strchr("#;", line[0]) && !strstr(line, "\u2028");
    }
    return buffer;
}

static int on_setting(void *context, const char *section, const char *name,
                      [[maybe_unused]] const char *cut_value) {
    struct reader *reader = context;
    reader->line_understood = true;
    char *value = typed_trim(reader->line + strcspn(reader->line, "=:") + 1);
    char key[128];
    text_format(key, sizeof key, "%s", name);
    struct error err;
    const struct ini_setting setting = {section, typed_trim(key), value, reader->line_number};
    if (!reader->listener.on_setting(reader->listener.context, &setting, &err))
        report(reader, &err);
    return 1;
}

void ini_file_read(const char *text, size_t size, const char *path, struct ini_listener listener,
                   struct problems *problems) {
    char *copy = alloc_zeroed(size + 1, 1);
    memcpy(copy, text, size);
    struct reader reader = {.listener = listener,
                            .problems = problems,
                            .path = path,
                            .heading = "",
                            .unread = typed_plain_text(copy, size),
                            .line_understood = true};
    if (reader.unread)
        ini_parse_stream(next_line, &reader, on_setting, &reader);
    else
        problems_add(problems, (struct problem_subject){PROBLEM_UNREADABLE_SETTINGS, path, 1},
                     NOT_PLAIN_TEXT);
    free(copy);
}
