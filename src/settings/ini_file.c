/* Reading a settings file with inih.
 *
 * Only Debian's inih can be told at run time to allow long lines and to leave indents and ';'
 * alone, and kmspin is also built against vendors' SDKs. So inih gets each line trimmed and cut to
 * its buffer, and finds the sections and names; the value comes from the whole line. */
#include <ini.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "settings/assign.h"
#include "settings/typed.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define MISTAKES_MAX 100

struct reader {
    struct assign_target target;
    struct problems *problems;
    const char *path;
    char *unread, *line;
    int line_number, mistakes;
    bool line_understood, is_in_schedule;
};

/* Also under a heading that is misspelt or missing. */
static bool is_about_schedule(const struct reader *reader) {
    return reader->is_in_schedule || strncasecmp(reader->line, "sched", 5) == 0 ||
           strncasecmp(reader->line, "until", 5) == 0 || strncasecmp(reader->line, "from", 4) == 0;
}

static void report(struct reader *reader, const char *what) {
    if (reader->target.schedule && is_about_schedule(reader))
        reader->target.schedule->has_mistake = true;
    if (++reader->mistakes <= MISTAKES_MAX)
        problems_add(reader->problems, "%s:%d: %s", reader->path, reader->line_number, what);
    else
        problems_add(reader->problems, "%s: more than %d mistakes; is this the right file?",
                     reader->path, MISTAKES_MAX);
}

static char *next_line(char *buffer, int size, void *context) {
    struct reader *reader = context;
    if (!reader->line_understood) {
        struct error err;
        error_set(&err, "cannot read \"%.60s\"; write [section], key = value or a # comment",
                  reader->line);
        report(reader, err.text);
    }
    if (!*reader->unread)
        return NULL;

    char *line = reader->unread;
    char *end = line + strcspn(line, "\r\n");
    reader->unread = end + (strncmp(end, "\r\n", 2) == 0 ? 2 : *end != '\0');
    *end = '\0';
    if (strncmp(line, BYTE_ORDER_MARK, 3) == 0)
        line += 3;
    reader->line = line = typed_trim(line);
    reader->line_number++;

    /* Not to the brim: newer inih takes a full buffer to mean that the line goes on. */
    text_format(buffer, (size_t)size - 4, "%s", line);
    if (line[0] == '[') {
        reader->is_in_schedule = strcasestr(line, "sched");
        const char *close = strchr(buffer, ']');
        reader->line_understood = close && strchr("#;", close[1 + strspn(close + 1, " \t")]);
        if (!close) /* keep its keys out of the section before */
            text_format(buffer, (size_t)size, "%.40s]", line);
    } else {
        reader->line_understood = line[0] == '\0' || line[0] == '#' || line[0] == ';';
    }
    return buffer;
}

static int on_setting(void *context, const char *section, const char *name, const char *cut_value) {
    (void)cut_value;
    struct reader *reader = context;
    reader->line_understood = true;
    char *value = typed_trim(reader->line + strcspn(reader->line, "=:") + 1);
    char key[128];
    text_format(key, sizeof key, "%s", name);
    struct error err;
    if (!settings_assign(reader->target, section, typed_trim(key), value, &err))
        report(reader, err.text);
    return 1;
}

static void apply(struct assign_target target, const char *text, size_t size, const char *path,
                  struct problems *problems) {
    while (size > 0 && text[size - 1] == '\0')
        size--;
    if (memchr(text, '\0', size) || (size >= 5 && strncmp(text, "{\\rtf", 5) == 0)) {
        problems_add(problems,
                     "%s:1: this is not plain UTF-8 text (UTF-16, \"Unicode\" or rich text?); "
                     "save it as UTF-8",
                     path);
        return;
    }
    char *copy = alloc_zeroed(size + 1, 1);
    memcpy(copy, text, size);
    char folder[PATH_MAX];
    path_folder(path, folder);
    struct reader reader = {.target = {target.item, target.device, target.schedule, folder},
                            .problems = problems,
                            .path = path,
                            .unread = copy,
                            .line_understood = true};
    ini_parse_stream(next_line, &reader, on_setting, &reader);
    free(copy);
}

void settings_apply_text(struct settings *settings, const char *text, size_t size, const char *path,
                         struct problems *problems) {
    apply((struct assign_target){.item = &settings->item, .device = &settings->device}, text, size,
          path, problems);
}

void item_settings_apply_text(struct item_settings *item, const char *text, const char *path,
                              struct problems *problems) {
    apply((struct assign_target){.item = item}, text, strlen(text), path, problems);
}

void folder_schedule_read(struct schedule *schedule, const char *text) {
    struct problems told_already = {0};
    *schedule = (struct schedule){.is_folders = true};
    apply((struct assign_target){.schedule = schedule}, text, strlen(text), "", &told_already);
    problems_clear(&told_already);
}
