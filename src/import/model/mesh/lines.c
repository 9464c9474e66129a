#include "model/mesh/lines.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#include "files/limits.h"

struct lines lines_of(GBytes *file) {
    size_t size;
    const char *start = g_bytes_get_data(file, &size);
    size_t mark = size >= 3 && memcmp(start, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    return (struct lines){.start = start, .at = start + mark, .end = start + size};
}

bool lines_check_text(struct lines *lines, struct error *err) {
    if (lines->end - lines->start >= 2 &&
        (memcmp(lines->start, "\xff\xfe", 2) == 0 || memcmp(lines->start, "\xfe\xff", 2) == 0))
        return error_set(err, "this is UTF-16 text; save or export it as UTF-8");
    lines->end -= lines->end > lines->at && lines->end[-1] == '\0';
    return !memchr(lines->at, '\0', (size_t)(lines->end - lines->at)) ||
           error_set(err, "the file is damaged, as its text contains a zero byte; copy it again");
}

static bool ends_line(char c) {
    return c == '\n' || c == '\r';
}

static bool is_blank(char c) {
    return (unsigned char)c <= ' ' && !ends_line(c);
}

static const char *line_end(const struct lines *lines) {
    const char *at = lines->at;
    while (at < lines->end && !ends_line(*at))
        at++;
    return at;
}

/* If "at" points to a backslash that continues the line, returns the start of the next line.
 * Otherwise returns NULL. */
static const char *joined(const struct lines *lines, const char *at) {
    if (*at != '\\' || !lines->joins)
        return NULL;
    while (++at < lines->end && is_blank(*at))
        continue;
    if (at == lines->end || !ends_line(*at))
        return NULL;
    return at + 1 + (*at == '\r' && at + 1 < lines->end && at[1] == '\n');
}

bool lines_word(struct lines *lines, struct word *word) {
    const char *at = lines->at, *end = lines->end, *next;
    for (;; at = next) {
        while (at < end && is_blank(*at))
            at++;
        if (at == end || !(next = joined(lines, at)))
            break;
    }
    word->text = at;
    while (at < end && (unsigned char)*at > ' ' &&
           !(*at == '#' && lines->has_comments && (at == word->text || at[-1] != '.')) &&
           !joined(lines, at))
        at++;
    word->length = (size_t)(at - word->text);
    lines->at = at;
    return word->length > 0;
}

bool lines_next(struct lines *lines, struct word *first) {
    if (lines->is_in_line)
        lines->at = line_end(lines);
    while (lines->at < lines->end && (unsigned char)*lines->at <= ' ')
        lines->at++;
    lines->is_in_line = true;
    *first = (struct word){lines->at, 0};
    while (lines->at < lines->end && (unsigned char)*lines->at > ' ')
        lines->at++;
    first->length = (size_t)(lines->at - first->text);
    return first->length > 0;
}

int lines_numbers(struct lines *lines, double *numbers, int most) {
    int count = 0;
    for (struct word word; count < most && lines_word(lines, &word); count++) {
        if (!word_number(word, &numbers[count])) {
            lines->at = word.text;
            break;
        }
    }
    return count;
}

char *lines_rest(struct lines *lines) {
    const char *start = lines->at;
    lines->at = line_end(lines);
    return g_strstrip(g_strndup(start, MIN_OF((size_t)(lines->at - start), 4096)));
}

bool lines_refuse(const struct lines *lines, const char *what, struct error *err) {
    if (line_end(lines) == lines->end)
        return error_set(err, CUT_SHORT);
    size_t number = 1;
    for (const char *at = lines->start; (at = memchr(at, '\n', (size_t)(lines->at - at))); at++)
        number++;
    char detail[128];
    text_format(detail, sizeof detail, "line %zu: %s", number, what);
    errno = 0;
    return limits_damaged(detail, "copy or export it again", err);
}

bool word_is(struct word word, const char *text) {
    size_t i = 0;
    while (i < word.length && text[i] && (word.text[i] | 0x20) == (text[i] | 0x20))
        i++;
    return i == word.length && !text[i];
}

static bool read_any_number(struct word word, double *number) {
    char text[400], *end;
    if (word.length >= sizeof text)
        return false;
    *(char *)mempcpy(text, word.text, word.length) = '\0';
    *number = g_ascii_strtod(g_strdelimit(text, ",", '.'), &end);
    if (*end == '#') /* as in Microsoft's "-1.#IND00" */
        *number = NAN;
    return end != text && (!*end || *end == '#');
}

/* A fast path for plain decimals, which are nearly all of a mesh file. strtod() takes several times
 * as long. */
bool word_number(struct word word, double *number) {
    static const double powers[] = {1,    1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,
                                    1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19};
    const char *at = word.text, *end = at + word.length, *point = NULL;
    at += *at == '-';
    uint64_t digits = 0;
    int count = 0;
    for (; at < end && count < 19; at++) {
        if (*at >= '0' && *at <= '9') {
            digits = 10 * digits + (uint64_t)(*at - '0');
            count++;
        } else if (*at == '.' && !point) {
            point = at;
        } else {
            break;
        }
    }
    if (at < end || count == 0)
        return read_any_number(word, number);
    *number = (*word.text == '-' ? -1 : 1) * (double)digits / powers[point ? end - point - 1 : 0];
    return true;
}
