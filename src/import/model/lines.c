#include "import/model/lines.h"

#include <math.h>
#include <string.h>

struct lines lines_of(GBytes *file) {
    size_t size;
    const char *start = g_bytes_get_data(file, &size);
    struct lines lines = {.next = start, .end = start + size};
    if (size >= 3 && memcmp(start, "\xef\xbb\xbf", 3) == 0)
        lines.next += 3;
    lines.copied = lines.next;
    return lines;
}

static bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

static bool ends_line(char c) {
    return c == '\n' || c == '\r';
}

bool lines_next(struct lines *lines) {
    const char *at = lines->next;
    while (at < lines->end && (is_blank(*at) || ends_line(*at)))
        at++;
    lines->word_count = 0;
    while (at < lines->end && !ends_line(*at)) {
        const char *word = at;
        while (at < lines->end && !is_blank(*at) && !ends_line(*at))
            at++;
        if (lines->word_count < LINE_WORDS_MAX)
            lines->words[lines->word_count] = (struct word){word, (int)(at - word)};
        lines->word_count++;
        while (at < lines->end && is_blank(*at))
            at++;
    }
    lines->next = at;
    return lines->word_count > 0;
}

bool lines_word_is(const struct lines *lines, int index, const char *text) {
    return index < lines->word_count && (size_t)lines->words[index].length == strlen(text) &&
           g_ascii_strncasecmp(lines->words[index].text, text, strlen(text)) == 0;
}

double lines_number(const struct lines *lines, int index) {
    char text[64] = "", *end;
    if (index >= MIN_OF(lines->word_count, LINE_WORDS_MAX) ||
        lines->words[index].length >= (int)sizeof text)
        return NAN;
    memcpy(text, lines->words[index].text, (size_t)lines->words[index].length);
    double number = strtod(g_strdelimit(text, ",", '.'), &end);
    return *end || end == text ? NAN : number;
}

bool is_far_away(const double position[3]) {
    return fabs(position[0]) + fabs(position[1]) + fabs(position[2]) > 100;
}

bool lines_take_position(struct lines *lines, const int places[3], struct error *err) {
    if (lines->has_origin && !lines->moved && places[2] < lines->word_count)
        return true;
    double position[3];
    for (int i = 0; i < 3; i++)
        if (!isfinite(position[i] = lines_number(lines, places[i])))
            return error_set(err,
                             "a position is missing, NaN or infinite; copy or export it again");
    if (!lines->has_origin) {
        lines->has_origin = true;
        memcpy(lines->origin, position, sizeof position);
        lines->moved = is_far_away(position) ? g_string_new(NULL) : NULL;
    }
    for (int i = 0; i < 3 && lines->moved; i++) {
        const struct word *word = &lines->words[places[i]];
        char digits[32];
        text_format(digits, sizeof digits, "%.9g", position[i] - lines->origin[i]);
        g_string_append(
            g_string_append_len(lines->moved, lines->copied, word->text - lines->copied), digits);
        lines->copied = word->text + word->length;
    }
    return true;
}

GBytes *lines_finish(struct lines *lines, GBytes *file, bool ok) {
    size_t rest = (size_t)(lines->end - lines->copied);
    GBytes *bytes =
        lines->moved
            ? g_string_free_to_bytes(g_string_append_len(lines->moved, lines->copied, (gssize)rest))
            : g_bytes_new_from_bytes(file, g_bytes_get_size(file) - rest, rest);
    if (!ok)
        g_clear_pointer(&bytes, g_bytes_unref);
    return bytes;
}
