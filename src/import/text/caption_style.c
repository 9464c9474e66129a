#include "text/caption_style.h"

#include <string.h>

#include "base/text_extent.h"

/* Italics start at the start of a word and end at the end of a word, on one line. So "2 * 3" and a
 * footnote's "Soup*" keep their asterisks. Chinese and Japanese have no spaces between words. */
#define IN_WORD "[^\\W\\p{Han}\\p{Hiragana}\\p{Katakana}]|\\*"
#define ITALICS "(?<!" IN_WORD ")\\*([^*\\s](?:[^*]*[^*\\s])?)\\*(?!" IN_WORD ")"

static void append_line(GString *text, const char *line, const GRegex *italics, GArray *spans) {
    g_autoptr(GMatchInfo) match = NULL;
    int done = 0;
    for (g_regex_match(italics, line, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int start, end;
        g_match_info_fetch_pos(match, 1, &start, &end);
        g_string_append_len(text, line + done, start - 1 - done);
        struct styled_span span = {(guint)text->len, (guint)text->len + (guint)(end - start),
                                   STYLE_ITALIC};
        g_array_append_val(spans, span);
        g_string_append_len(text, line + start, end - start);
        done = end + 1;
    }
    g_string_append(text, line + done);
}

char *caption_style_read(const char *caption, bool is_run_in, GArray *spans) {
    g_autoptr(GRegex) italics = g_regex_new(ITALICS, 0, 0, NULL);
    GString *text = g_string_new(NULL);
    for (bool is_title = strchr(caption, '\n'); *caption;) {
        bool divides = text_line_divides(caption);
        g_autofree char *line = g_strndup(caption, strcspn(caption, "\n"));
        struct styled_span span = {(guint)text->len, .style = is_run_in ? STYLE_BOLD : STYLE_TITLE};
        append_line(text, divides ? "" : line, italics, spans);
        span.end = (guint)text->len;
        if (is_title && !divides)
            g_array_append_val(spans, span);
        is_title = divides || (is_title && !line[0]);
        caption += strlen(line);
        if (!*caption)
            break;
        caption++;
        if (!is_run_in || divides)
            g_string_append_c(text, '\n');
        else if (!text_line_divides(caption))
            g_string_append(text, "\u2002"); /* a wide space */
    }
    return g_string_free(text, FALSE);
}
