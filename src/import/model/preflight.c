/* The preflight of OBJ and STL. */
#include <string.h>

#include "import/model/lines.h"
#include "import/model/readers.h"

#define STL_HEADER_BYTES 84
#define STL_TRIANGLE_BYTES 50

static const int after_keyword[3] = {1, 2, 3};

static bool has_some_within_limits(uint64_t triangles, struct error *err) {
    return triangles ? draft_allow_triangles(triangles, ASSIMP_BYTES_PER_TRIANGLE, err)
                     : error_set(err, "it has no triangles; points and lines cannot be shown");
}

static int count_slashes(struct word word) {
    int count = 0;
    for (int i = 0; i < word.length; i++)
        count += word.text[i] == '/';
    return word.text[word.length - 1] == '/' ? -1 : count;
}

/* OBJ has no length and no end mark, so only a cut that breaks a face can be told. */
static bool is_whole_face(const struct lines *lines) {
    int last = MIN_OF(lines->word_count, LINE_WORDS_MAX) - 1;
    return lines->next < lines->end ||
           (last >= 3 && count_slashes(lines->words[1]) == count_slashes(lines->words[last]));
}

GBytes *preflight_obj(GBytes *file, struct error *err) {
    struct lines lines = lines_of(file);
    uint64_t triangles = 0;
    bool ok = !memchr(lines.next, '\0', (size_t)(lines.end - lines.next)) ||
              error_set(err, "this is not plain text; copy it again, or export it as UTF-8");
    while (ok && triangles <= MODEL_TRIANGLES_MAX && lines_next(&lines)) {
        if (lines_word_is(&lines, 0, "v")) {
            ok = lines_take_position(&lines, after_keyword, err);
        } else if (lines_word_is(&lines, 0, "f")) {
            triangles += (uint64_t)MAX_OF(lines.word_count - 3, 0);
            ok = is_whole_face(&lines) || error_set(err, MODEL_CUT_SHORT);
        }
    }
    return lines_finish(&lines, file, ok && has_some_within_limits(triangles, err));
}

static GBytes *preflight_text_stl(GBytes *file, struct error *err) {
    struct lines lines = lines_of(file);
    uint64_t corners = 0;
    bool ok = true, has_ended = false;
    while (ok && lines_next(&lines)) {
        has_ended = lines_word_is(&lines, 0, "endsolid") || lines_word_is(&lines, 1, "solid") ||
                    (has_ended && !lines_word_is(&lines, 0, "solid"));
        if (lines_word_is(&lines, 0, "vertex")) {
            ok = lines_take_position(&lines, after_keyword, err);
            corners++;
        }
    }
    ok = ok && (has_ended || error_set(err, MODEL_CUT_SHORT));
    return lines_finish(&lines, file, ok && has_some_within_limits(corners / 3, err));
}

GBytes *preflight_stl(GBytes *file, struct error *err) {
    size_t size;
    const char *bytes = g_bytes_get_data(file, &size);
    /* A binary file may begin with "solid" too, but its count has a zero byte in it. */
    if (size < STL_HEADER_BYTES || !memchr(bytes, '\0', STL_HEADER_BYTES))
        return preflight_text_stl(file, err);
    uint32_t count;
    memcpy(&count, bytes + STL_HEADER_BYTES - sizeof count, sizeof count);
    count = GUINT32_FROM_LE(count);
    if (!has_some_within_limits(count, err))
        return NULL;
    size_t needed = STL_HEADER_BYTES + (size_t)count * STL_TRIANGLE_BYTES;
    if (size >= needed)
        return g_bytes_new_from_bytes(file, 0, needed);
    error_set(err, MODEL_CUT_SHORT);
    return NULL;
}
