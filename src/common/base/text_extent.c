#include "base/text_extent.h"

#include <string.h>

#include "base/util.h"

#define NOTICING_S 1.5
#define READ_EM_PER_S 8.0 /* about 150 words a minute */

/* A generous estimate of a character's width, in hundredths of an em, from its first byte in
 * UTF-8. */
static int width_of(unsigned char byte) {
    if (byte < 0x80)
        return byte >= 'A' && byte <= 'Z' ? 72 : byte == ' ' ? 32 : 58;
    if (byte < 0xc0)
        return 0;
    /* From 0xe3 come Chinese, Japanese and Korean, and from 0xf0 emoji. */
    return byte < 0xe3 ? 64 : byte < 0xf0 ? 100 : 125;
}

bool text_line_divides(const char *line) {
    const char *at = line;
    while (*at == '-' || strncmp(at, "\u2013", 3) == 0 || strncmp(at, "\u2014", 3) == 0)
        at += *at == '-' ? 1 : 3;
    return at - line >= 3 && *at == '\n';
}

struct text_extent text_extent_of(const char *text) {
    struct text_extent extent = {0};
    for (bool is_title = strchr(text, '\n'); *text;) {
        bool divides = text_line_divides(text);
        int hundredths = 0;
        for (; *text && *text != '\n'; text++)
            hundredths += width_of((unsigned char)*text);
        text += *text == '\n';
        int em = hundredths / 100 + 1;
        if (is_title && !extent.title_em) {
            extent.title_em = em;
        } else {
            /* A later title is counted as two lines of body, which is a little generous. */
            extent.body_em += is_title ? 2 * em : em;
            extent.body_lines += is_title ? 2 : 1;
            extent.longest_line_em = MAX_OF(extent.longest_line_em, is_title ? 2 * em : em);
        }
        extent.dividers += divides;
        is_title = divides;
    }
    return extent;
}

double text_reading_s(struct text_extent extent) {
    int em = extent.title_em + extent.body_em;
    return em ? NOTICING_S + em / READ_EM_PER_S : 0;
}

struct text_extent text_extent_max(struct text_extent one, struct text_extent other) {
    return (struct text_extent){
        MAX_OF(one.title_em, other.title_em), MAX_OF(one.body_em, other.body_em),
        MAX_OF(one.body_lines, other.body_lines),
        MAX_OF(one.longest_line_em, other.longest_line_em), MAX_OF(one.dividers, other.dividers)};
}
