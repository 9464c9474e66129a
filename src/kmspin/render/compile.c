#include "render/compile.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define LOG_SIZE 8192
#define PLACE_MARK "\n@\n"

static int count_lines(const char *text, size_t size) {
    int count = 0;
    for (size_t i = 0; i < size; i++)
        count += text[i] == '\n';
    return count;
}

/* Drivers write a place as "0:12(5):", "0:12:", "0(12) :" or "(12:0) :". Returns what follows. */
static const char *read_place(const char *text, int *line) {
    text += strncasecmp(text, "error: ", 7) == 0 ? 7 : 0;
    bool is_second = text[0] == '0' && (text[1] == ':' || text[1] == '(');
    char *rest = (char *)text;
    *line = is_second || text[0] == '(' ? (int)strtol(text + 1 + is_second, &rest, 10) : 0;
    if (*line)
        rest += strspn(rest, "0123456789(): ");
    return rest + (strncasecmp(rest, "error: ", 7) == 0 ? 7 : 0);
}

/* The first error is the cause of most that follow. Warnings may come before it. */
static void explain(char *log, struct error *err) {
    char *chosen = log;
    for (char *unread = log, *line; (line = strsep(&unread, "\n"));) {
        if (line[0] && !strcasestr(line, "warning")) {
            chosen = line;
            break;
        }
    }
    int line;
    const char *message = read_place(chosen, &line);
    error_set(err, "%s", message[0] ? message : "the GL driver gives no reason");
    err->line = line;
}

/* The parts are joined here, because drivers disagree on how to number the lines of several. */
static char *assemble(const struct program_text *text, GLenum stage, int *lines_before) {
    bool is_fragment = stage == GL_FRAGMENT_SHADER;
    const char *source = is_fragment ? text->fragment : text->vertex;
    const char *body = strchr(source, '\n') + 1, *mark = strstr(body, PLACE_MARK);
    const char *rest = mark ? mark + strlen(PLACE_MARK) - 1 : strchr(body, '\0');
    const char *owners = mark ? text->owners : "", *appendix = is_fragment ? text->appendix : "";
    size_t size = strlen(source) + strlen(text->defines) + strlen(owners) + strlen(appendix) + 32;
    char *whole = alloc_zeroed(size, 1);
    text_format(whole, size, "%.*s\n%s%.*s",
                text->version ? (int)strlen(text->version) : (int)(body - 1 - source),
                text->version ? text->version : source, text->defines,
                (int)((mark ? mark + 1 : rest) - body), body);
    *lines_before = count_lines(whole, strlen(whole));
    text_append(whole, size, "%s%s%s", owners, rest, appendix);
    return whole;
}

/* An error after the owner's text, such as a missing brace, belongs to that text's last line. */
static int owners_line(const char *owners, int line) {
    size_t size = owners ? strlen(owners) : 0;
    while (size > 0 && isspace((unsigned char)owners[size - 1]))
        size--;
    return owners && line > 0 ? MIN_OF(line, count_lines(owners, size) + 1) : 0;
}

static bool attach(GLuint program, GLenum stage, const struct program_text *text,
                   struct error *err) {
    int lines_before;
    char *source = assemble(text, stage, &lines_before);
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, (const char *[]){source}, NULL);
    free(source);
    glCompileShader(shader);
    GLint compiled = GL_FALSE;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled) {
        glAttachShader(program, shader);
    } else {
        char log[LOG_SIZE] = "";
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        explain(log, err);
        int line = err->line - lines_before, own_line = owners_line(text->owners, line);
        if (own_line && own_line < line && strstr(err->text, "syntax error"))
            error_set(err, "syntax error at the end of the text; look for a missing }");
        err->line = own_line;
    }
    glDeleteShader(shader);
    return compiled;
}

static bool link_program(GLuint program, const char *const *attributes, struct error *err) {
    for (GLuint i = 0; attributes[i]; i++)
        glBindAttribLocation(program, i, attributes[i]);
    glLinkProgram(program);
    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked)
        return true;
    char log[LOG_SIZE] = "";
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    explain(log, err);
    err->line = 0;
    return false;
}

GLuint compile_program(const struct program_text *text, const char *const *attributes,
                       struct error *err) {
    GLuint name = glCreateProgram();
    if (attach(name, GL_VERTEX_SHADER, text, err) && attach(name, GL_FRAGMENT_SHADER, text, err) &&
        link_program(name, attributes, err))
        return name;
    glDeleteProgram(name);
    return 0;
}
