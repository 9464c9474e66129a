#include "loader/shader_text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define FOR_GLES                                                                                   \
    "for GLSL ES 1.00, remove the #version line, write varying for in, gl_FragColor for the out "  \
    "variable, texture2D() for texture(), and 1.0 for 1 wherever a float is meant"

static const char *const given_names[] = {
    "iResolution", "iTime",     "iGlobalTime", "iTimeDelta", "iFrame",    "iFrameRate", "iMouse",
    "iDate",       "iChannel0", "iChannel1",   "iChannel2",  "iChannel3", NULL};

static bool is_in_word(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

static const char *find_word(const char *text, const char *from, const char *word) {
    for (const char *at = from; (at = strstr(at, word)); at++)
        if ((at == text || !is_in_word(at[-1])) && !is_in_word(at[strlen(word)]))
            return at;
    return NULL;
}

static bool has_any(const char *text, const char *const *words) {
    while (*words && !find_word(text, text, *words))
        words++;
    return *words;
}

static int line_of(const char *text, const char *at) {
    int line = 1;
    for (; text < at; text++)
        line += *text == '\n';
    return line;
}

/* The number of the first line that has the word, or 0. */
static int line_with(const char *text, const char *word) {
    const char *at = find_word(text, text, word);
    return at ? line_of(text, at) : 0;
}

static char *blank(char *from, const char *end) {
    for (; from < end; from++)
        *from = *from == '\n' ? '\n' : ' ';
    return from;
}

/* A backslash must still come right before the end of its line. Text that is copied from a web page
 * can have spaces that do not break. */
static void tidy(char *text) {
    char *out = text;
    for (const char *in = text + 3 * (strncmp(text, "\xef\xbb\xbf", 3) == 0); *in; in++) {
        bool is_odd_space = strncmp(in, "\xc2\xa0", 2) == 0;
        in += is_odd_space || strncmp(in, "\r\n", 2) == 0;
        *out++ = (char)(is_odd_space ? ' ' : *in == '\r' ? '\n' : *in);
    }
    *out = '\0';
}

/* A comment that is never closed is left for the compiler to report. */
static void blank_comments(char *text) {
    for (char *at = text; (at = strchr(at, '/'));) {
        const char *close = at[1] == '*' ? strstr(at + 2, "*/") : NULL;
        if (at[1] == '*' && !close)
            return;
        at = close ? blank(at, close + 2) : at[1] == '/' ? blank(at, strchrnul(at, '\n')) : at + 1;
    }
}

/* Returns the number of a line that asks for any version but 100, or 0. */
static int blank_directives(char *text, long *version) {
    int found = 0;
    for (char *line = text, *end; *line; line = end + (*end == '\n')) {
        end = strchrnul(line, '\n');
        char *hash = line + strspn(line, " \t"), *name = hash + (*hash == '#');
        name += strspn(name, " \t");
        bool is_version = *hash == '#' && strncmp(name, "version", 7) == 0;
        if (is_version && !found && (*version = strtol(name + 7, NULL, 10)) != 100)
            found = line_of(text, line);
        if (is_version || (*hash == '#' && strncmp(name, "extension", 9) == 0))
            blank(line, end);
    }
    return found;
}

/* A shader that has been ported to another player declares them. */
static void blank_given_uniforms(char *text) {
    for (char *at = text, *end;
         (at = (char *)find_word(text, at, "uniform")) && (end = strchr(at, ';')); at = end) {
        *end = '\0';
        bool is_given = has_any(at, given_names);
        *end = ';';
        if (is_given)
            blank(at, end + 1);
    }
}

static bool judge_lighting(const char *text, int version_line, long version, struct error *err) {
    if (line_with(text, "mainImage"))
        return error_set(err, "it has a mainImage(), which makes it a moving picture; put it among "
                              "the content, and not in material.shader");
    if (version_line)
        error_set(err, "#version %ld is %s; " FOR_GLES, version,
                  version == 300 || version == 310 || version == 320 ? "too new" : "desktop GLSL");
    else if (!line_with(text, "main"))
        error_set(err,
                  "it has no main(); start from textbook_phong.frag, in /usr/share/kmspin/shaders");
    else if (!has_any(text, (const char *[]){"gl_FragColor", NULL}))
        error_set(err, "it never sets gl_FragColor; %s",
                  line_with(text, "out") ? FOR_GLES : "set that to the pixel's colour");
    else
        return true;
    err->line = version_line ? version_line : MAX_OF(line_with(text, "main"), 1);
    return false;
}

static bool judge_picture(const char *text, struct error *err) {
    if (line_with(text, "mainImage"))
        return true;
    if (has_any(text, (const char *[]){"mainSound", "mainCubemap", "mainVR", NULL}))
        return error_set(err, "shaders for sound, cube maps and VR are not supported; use one that "
                              "has a mainImage()");
    return error_set(
        err, "it has no mainImage(), so it is not a moving picture; %s",
        line_with(text, "main")
            ? "to light the cube with it, or to check it, use --set material.shader=FILE"
            : "if it is another shader's Common tab, paste it at that shader's top");
}

bool shader_text_prepare(char *text, size_t size, struct shader_traits *traits, struct error *err) {
    if (strlen(text) != size)
        return error_set(err, "it is not plain text; save it as UTF-8");
    tidy(text);
    if (!text[strspn(text, " \t\n")])
        return error_set(err, "it is empty; save it again");
    blank_comments(text);
    long version = 0;
    int version_line = blank_directives(text, &version);
    if (traits->is_lighting) {
        traits->is_animated = line_with(text, "u_time") > 0;
        return judge_lighting(text, version_line, version, err);
    }
    blank_given_uniforms(text);
    traits->is_animated =
        has_any(text, (const char *[]){"iTime", "iGlobalTime", "iFrame", "iDate", NULL});
    return judge_picture(text, err);
}

/* A linker names no line, but it quotes a name, as in `v_uv'. */
static int line_of_quoted(const char *text, const char *message) {
    const char *name = strchr(message, '`');
    char word[64];
    return name && text_format(word, sizeof word, "%.*s", (int)strcspn(name + 1, "'["), name + 1) &&
                   word[0]
               ? line_with(text, word)
               : 0;
}

static const char *advice_on(const char *text, const char *message) {
    if (line_with(text, "mainImage") && line_with(text, "main"))
        return "keep only mainImage(), and remove main() and its in and out variables";
    if (strstr(message, "shader input") || strstr(message, "shader varying"))
        return "the varyings are v_position, v_normal and v_texcoord";
    bool lacks_point = line_with(message, "int") || strstr(message, "implicitly convert");
    return lacks_point ? "write 1.0 for 1 wherever a float is meant" : NULL;
}

bool shader_text_explain(const char *text, const struct error *drivers, struct error *err) {
    const char *message = drivers->text, *advice = advice_on(text, message),
               *list = strstr(message, "; candidates are");
    if (strstr(message, "iChannel"))
        error_set(err, "it reads an iChannel, but textures, buffers (several passes), sound and "
                       "the keyboard are not supported; use a shader with one pass and no inputs");
    else if (strstr(message, "iSampleRate"))
        error_set(err, "it reads iSampleRate, but sound is not supported; write 44100.0 instead");
    else
        error_set(err, "%.*s%s%s", (int)(list ? (size_t)(list - message) : strlen(message)),
                  message, advice ? "; " : "", advice ? advice : "");
    err->line = drivers->line ? drivers->line : line_of_quoted(text, message);
    return false;
}
