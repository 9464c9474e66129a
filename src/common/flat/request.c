#include "flat/request.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    enum flat_kind result;
    const char *title; /* of one whose subject is text */
} kinds[] = {
    [IMPORT_FACE] = {"face", FLAT_PICTURE, NULL},
    [IMPORT_BACKDROP] = {"backdrop", FLAT_PICTURE, NULL},
    [IMPORT_LOGO] = {"logo", FLAT_PICTURE, NULL},
    [IMPORT_QR] = {"qr", FLAT_PICTURE, "the QR code"},
    [IMPORT_CAPTION] = {"caption", FLAT_PICTURE, "the caption"},
    [IMPORT_NOTICE] = {"notice", FLAT_PICTURE, "the notice"},
    [IMPORT_WARNING] = {"warning", FLAT_PICTURE, "the notice"},
    [IMPORT_CATALOG] = {"catalog", FLAT_CATALOG, NULL},
    [IMPORT_FILE_CATALOG] = {"file-catalog", FLAT_CATALOG, NULL},
    [IMPORT_MODEL] = {"model", FLAT_MODEL, NULL},
    [IMPORT_ENVIRONMENT] = {"environment", FLAT_ENVIRONMENT, "the environment"},
};

#define NUMBER(field) offsetof(struct import_request, options.field), false
#define PATH(field) offsetof(struct import_request, field), true
static const struct flag {
    const char *prefix;
    size_t offset;
    bool is_path;
} flags[] = {
    {"--root=", PATH(root)},
    {"--font=", PATH(font)},
    {"--animation=", PATH(animation)},
    {"--link=", PATH(link)},
    {"--main-settings=", PATH(passed_over[0])},
    {"--main-backdrop=", PATH(passed_over[1])},
    {"--main-logo=", PATH(passed_over[2])},
    {"--width=", NUMBER(width_px)},
    {"--height=", NUMBER(height_px)},
    {"--fit=", NUMBER(fit)},
    {"--aspect=", NUMBER(aspect)},
    {"--classic=", NUMBER(is_classic)},
    {"--color=", NUMBER(color)},
    {"--type=", NUMBER(type_px)},
    {"--text-place=", NUMBER(text_place)},
    {"--plate=", NUMBER(plate)},
    {"--up=", NUMBER(up)},
    {"--triangles=", NUMBER(triangles)},
    {"--texture-mb=", NUMBER(texture_mb)},
    {"--deformed=", NUMBER(deformed_vertices)},
    {"--exposure=", NUMBER(exposure)},
    {"--eye-bearing=", NUMBER(eye_bearing)},
    {"--eye-height=", NUMBER(eye_height)},
};
#define CACHE_PREFIX "--cache="

struct import_request import_request_make(enum import_kind kind, const char *subject,
                                          const char *root, struct import_options options) {
    struct import_request request = {.kind = kind, .options = options};
    text_format(request.subject, sizeof request.subject, "%s", subject);
    text_format(request.root, sizeof request.root, "%s", root ? root : "");
    return request;
}

bool import_request_names_path(const struct import_request *request) {
    return !kinds[request->kind].title;
}

const char *import_request_title(const struct import_request *request) {
    return import_request_names_path(request) ? request->subject : kinds[request->kind].title;
}

enum flat_kind import_request_result(const struct import_request *request) {
    return kinds[request->kind].result;
}

uint64_t import_request_hash(const struct import_request *request) {
    uint64_t hash = hash_text(HASH_START, kinds[request->kind].name);
    hash = hash_text(hash_text(hash, request->subject), request->root);
    hash = hash_text(hash_text(hash, request->font), request->animation);
    hash = hash_text(hash, request->link);
    for (int i = 0; i < COUNT_OF(request->passed_over); i++)
        hash = hash_text(hash, request->passed_over[i]);
    return hash_bytes(hash, &request->options, sizeof request->options);
}

char **import_request_write(const struct import_request *request, const char *program,
                            const char *cache) {
    struct command_line {
        const char *words[COUNT_OF(flags) + 6];
        char texts[COUNT_OF(flags) + 1][PATH_MAX + 32];
    } *line = alloc_zeroed(1, sizeof *line);
    const char **word = line->words;
    *word++ = program;
    for (int i = 0; i < COUNT_OF(flags); i++) {
        const void *field = (const char *)request + flags[i].offset;
        char *text = line->texts[i];
        if (flags[i].is_path)
            text_format(text, sizeof line->texts[i], "%s%s", flags[i].prefix, (const char *)field);
        else
            text_format(text, sizeof line->texts[i], "%s%d", flags[i].prefix, *(const int *)field);
        *word++ = text;
    }
    text_format(line->texts[COUNT_OF(flags)], sizeof line->texts[0], CACHE_PREFIX "%s", cache);
    *word++ = line->texts[COUNT_OF(flags)];
    *word++ = "--"; /* the subject is the owner's text, and is never taken for an option */
    *word++ = kinds[request->kind].name;
    *word = request->subject;
    return (char **)line;
}

static const char *value_after(const char *word, const char *prefix) {
    return strncmp(word, prefix, strlen(prefix)) == 0 ? word + strlen(prefix) : NULL;
}

static bool read_flag(const char *word, struct import_request *request) {
    for (const struct flag *flag = flags; flag < flags + COUNT_OF(flags); flag++) {
        const char *value = value_after(word, flag->prefix);
        void *field = (char *)request + flag->offset;
        if (!value)
            continue;
        if (flag->is_path)
            return text_format(field, PATH_MAX, "%s", value);
        *(int *)field = (int)strtol(value, NULL, 10);
        return true;
    }
    return false;
}

bool import_request_read(int argc, char **argv, struct import_request *request,
                         const char **cache) {
    if (argc < 4 || strcmp(argv[argc - 3], "--") != 0)
        return false;
    int kind = 0;
    while (kind < COUNT_OF(kinds) && strcmp(kinds[kind].name, argv[argc - 2]) != 0)
        kind++;
    *request = import_request_make(kind, argv[argc - 1], NULL, (struct import_options){0});
    *cache = "";
    for (int i = 1; i < argc - 3; i++) {
        const char *path = value_after(argv[i], CACHE_PREFIX);
        if (path)
            *cache = path;
        else if (!read_flag(argv[i], request))
            return false;
    }
    return kind < COUNT_OF(kinds);
}
