#include "base/text_extent.h"

#include <string.h>

#include "base/util.h"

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

struct text_extent text_extent_of(const char *text) {
    struct text_extent extent = {0};
    for (bool is_title = strchr(text, '\n'); *text; is_title = false) {
        int hundredths = 0;
        for (; *text && *text != '\n'; text++)
            hundredths += width_of((unsigned char)*text);
        text += *text == '\n';
        int em = hundredths / 100 + 1;
        if (is_title) {
            extent.title_em = em;
        } else {
            extent.body_em += em;
            extent.body_lines++;
            extent.longest_line_em = MAX_OF(extent.longest_line_em, em);
        }
    }
    return extent;
}

struct text_extent text_extent_max(struct text_extent one, struct text_extent other) {
    return (struct text_extent){MAX_OF(one.title_em, other.title_em),
                                MAX_OF(one.body_em, other.body_em),
                                MAX_OF(one.body_lines, other.body_lines),
                                MAX_OF(one.longest_line_em, other.longest_line_em)};
}
