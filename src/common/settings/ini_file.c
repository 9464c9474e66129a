/* inih is not used, because it cuts long values, ends a value at " ;", joins an indented line to
 * the line above, and does not report the comments and positions that an editor needs. */
#include "settings/ini_file.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/typed.h"

#define MISTAKES_MAX 100
#define ADVICE "write [section], key = value or a # comment"
#define HEAD_SIZE 196 /* a line's ']', '=' or ':' must come this early; a value has no limit */

/* The offset of the first of these marks, or -1 if there is none before a " ;" comment. */
static int find_mark(const char *text, const char *marks) {
    for (int i = 0; i < HEAD_SIZE - 1 && text[i]; i++) {
        if (strchr(marks, text[i]))
            return i;
        if (isspace((unsigned char)text[i]) && text[i + 1] == ';')
            break;
    }
    return -1;
}

static void read_heading(struct ini_line *line) {
    char head[HEAD_SIZE];
    text_format(head, sizeof head, "%s", line->text);
    const char *close = strchr(head, ']');
    line->is_malformed = !close || !strchr("#;", close[1 + strspn(close + 1, " \t")]);
    if (!close) /* it still starts a section, so that its keys stay out of the section before */
        text_format(head, sizeof head, "%.40s]", line->text);
    int end = find_mark(head, "]");
    if (end > 0)
        text_format(line->section, sizeof line->section, "%.*s", end - 1, head + 1);
}

static void read_setting(struct ini_line *line, int separator) {
    char name[sizeof line->name];
    text_format(name, sizeof name, "%.*s", separator, line->text);
    text_format(line->name, sizeof line->name, "%s", typed_trim(name));
    line->separator = line->text + separator;
    line->value = typed_trim(line->text + separator + 1);
}

void ini_line_read(char **unread, struct ini_line *line) {
    char *text = typed_next_line(unread);
    while (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0) /* a tool doubled it */
        text = typed_trim(text + strlen(BYTE_ORDER_MARK));
    line->number++;
    line->text = text;
    line->is_malformed = false;
    int separator = find_mark(text, "=:");
    if (!text[0]) {
        line->kind = INI_BLANK;
    } else if (text[0] == '#' || text[0] == ';') {
        line->kind = INI_COMMENT;
        /* An editor breaks the line at U+2028, so the rest would look like a line that counts. */
        line->is_malformed = strstr(text, "\u2028");
    } else if (text[0] == '[') {
        line->kind = INI_HEADING;
        read_heading(line);
    } else if (separator >= 0) {
        line->kind = INI_SETTING;
        read_setting(line, separator);
    } else {
        line->kind = INI_UNKNOWN;
        line->is_malformed = true;
    }
}

static bool take_line(struct ini_listener listener, const struct ini_line *line,
                      struct error *err) {
    if (line->is_malformed && listener.holds_secrets)
        return error_set(err, "cannot read this line; " ADVICE);
    if (line->is_malformed)
        return error_set(err, "cannot read \"%.60s\"; " ADVICE, line->text);
    return line->kind != INI_SETTING || listener.on_setting(listener.context, line, err);
}

void ini_file_read(const char *text, size_t size, const char *path, struct ini_listener listener,
                   struct problems *problems) {
    char *copy = alloc_zeroed(size + 1, 1);
    memcpy(copy, text, size);
    char *unread = typed_plain_text(copy, size);
    if (!unread)
        problems_add(problems, (struct problem_subject){PROBLEM_UNREADABLE_SETTINGS, path, 1},
                     NOT_PLAIN_TEXT);
    struct ini_line line = {0};
    const char *heading = "";
    for (int mistakes = 0; unread && *unread;) {
        ini_line_read(&unread, &line);
        if (line.kind == INI_HEADING)
            heading = line.text;
        struct error err;
        if (take_line(listener, &line, &err))
            continue;
        struct problem_subject about = {PROBLEM_SETTING, path, line.number};
        if (listener.on_mistake)
            listener.on_mistake(listener.context, heading, line.text, &about.code, &err);
        if (++mistakes <= MISTAKES_MAX)
            problems_add(problems, about, "%s", err.text);
        else
            problems_add(problems, ABOUT(PROBLEM_SETTING, path),
                         "more than %d mistakes; is this the right file?", MISTAKES_MAX);
    }
    free(copy);
}
