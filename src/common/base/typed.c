#include "base/typed.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define NO_BREAK_SPACE "\u00a0"
#define DIGITS "0123456789"

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

char *typed_plain_text(char *text, size_t size) {
    while (size > 0 && text[size - 1] == '\0')
        size--;
    bool is_utf16 = starts_with(text, "\xff\xfe") || starts_with(text, "\xfe\xff");
    return is_utf16 || memchr(text, '\0', size) || starts_with(text, "{\\rtf") ? NULL : text;
}

char *typed_next_line(char **unread) {
    char *line = *unread, *end = line + strcspn(line, "\r\n");
    *unread = end + (starts_with(end, "\r\n") ? 2 : *end != '\0');
    *end = '\0';
    return typed_trim(line + (starts_with(line, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0));
}

char *typed_trim(char *text) {
    while (isspace((unsigned char)*text) || starts_with(text, NO_BREAK_SPACE))
        text += isspace((unsigned char)*text) ? 1 : 2;
    char *end = text + strlen(text);
    while (end > text) {
        if (isspace((unsigned char)end[-1]))
            end -= 1;
        else if (end - text >= 2 && starts_with(end - 2, NO_BREAK_SPACE))
            end -= 2;
        else
            break;
    }
    *end = '\0';
    return text;
}

char *typed_text(char *text) {
    static const char *const quotes[][2] = {
        {"\"", "\""}, {"'", "'"}, {"“", "”"}, {"‘", "’"}, {"„", "“"}, {"«", "»"},
    };
    text = typed_trim(text);
    for (int i = 0; i < COUNT_OF(quotes); i++) {
        if (!starts_with(text, quotes[i][0]))
            continue;
        char *inside = text + strlen(quotes[i][0]);
        char *close = strstr(inside, quotes[i][1]);
        if (!close)
            continue;
        const char *after = close + strlen(quotes[i][1]);
        after += strspn(after, " \t");
        if (*after == '\0' || *after == '#' || *after == ';') {
            *close = '\0';
            return inside;
        }
    }
    return text;
}

static void make_ascii(char *text) {
    static const struct {
        const char *typed;
        char plain;
    } swaps[] = {{NO_BREAK_SPACE, ' '},
                 {"\u202f", ' '},
                 {"\t", ' '},
                 {"−", '-'},
                 {"–", '-'},
                 {"—", '-'},
                 {"×", 'x'}};
    char *out = text;
    while (*text) {
        char plain = *text;
        size_t length = 1;
        for (int i = 0; i < COUNT_OF(swaps); i++) {
            if (starts_with(text, swaps[i].typed)) {
                plain = swaps[i].plain;
                length = strlen(swaps[i].typed);
            }
        }
        *out++ = plain;
        text += length;
    }
    *out = '\0';
}

char *typed_token(char *text) {
    text = typed_trim(typed_text(text));
    make_ascii(text);
    if (*text)
        text[1 + strcspn(text + 1, "#;")] = '\0'; /* a colour starts with '#' */
    char *slashes = strstr(text, "//");
    if (slashes)
        *slashes = '\0';
    return typed_trim(text);
}

bool typed_number(const char *text, double *number) {
    char plain[64];
    size_t length = strspn(text, DIGITS "+-.,eE");
    if (length == 0 || length >= sizeof plain)
        return false;
    text_format(plain, sizeof plain, "%.*s", (int)length, text);
    char *comma = strchr(plain, ',');
    if (comma)
        *comma = '.';

    /* kmspin never calls setlocale(), so strtod() always expects a point. */
    char *end;
    *number = strtod(plain, &end);
    if (*end || !isfinite(*number))
        return false;

    static const char *const units[] = {"", "%", "°", "deg", "degrees", "s", "hz"};
    const char *unit = text + length + strspn(text + length, " ");
    for (int i = 0; i < COUNT_OF(units); i++)
        if (strcasecmp(unit, units[i]) == 0)
            return true;
    return false;
}

bool typed_may_be_thousands(const char *text) {
    text += strspn(text, "+-");
    size_t whole = strspn(text, DIGITS);
    return whole >= 1 && whole <= 3 && text[0] != '0' && text[whole] == ',' &&
           strspn(text + whole + 1, DIGITS) == 3;
}
