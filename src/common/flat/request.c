#include "flat/request.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/path.h"

/* One member of a request, and its option on the command line. A list ends with no prefix. */
struct field {
    const char *prefix;
    size_t offset;
    bool is_string;
};

#define NUMBER(name, member)                                                                       \
    { "--" name "=", offsetof(struct import_request, member), false }
#define STRING(name, member)                                                                       \
    { "--" name "=", offsetof(struct import_request, member), true }
#define FIELDS(...)                                                                                \
    { STRING("root", root), __VA_ARGS__ }
#define FIELDS_MAX 14
#define CACHE_PREFIX "--cache="

static const struct field file_fields[FIELDS_MAX] = FIELDS();
static const struct field face_fields[FIELDS_MAX] =
    FIELDS(NUMBER("width", face.width_px), NUMBER("height", face.height_px),
           NUMBER("fit", face.fit), NUMBER("aspect", face.aspect),
           NUMBER("plain-bars", face.has_plain_bars), NUMBER("still", face.is_still));
#define SPACE(name, placing)                                                                       \
    NUMBER(name "-width", shaped.spaces[placing].width_px),                                        \
        NUMBER(name "-height", shaped.spaces[placing].height_px)
static const struct field shaped_fields[FIELDS_MAX] =
    FIELDS(NUMBER("layout", shaped.layout), NUMBER("fit", shaped.fit),
           SPACE("showroom", PLACING_SHOWROOM), SPACE("full", PLACING_FULL),
           SPACE("below", PLACING_BAND_BELOW), SPACE("beside", PLACING_BAND_BESIDE),
           NUMBER("side-max", shaped.side_max_px), STRING("overlays", shaped.overlays));
static const struct field box_fields[FIELDS_MAX] =
    FIELDS(NUMBER("width", box.width_px), NUMBER("height", box.height_px),
           NUMBER("color", box.background));
static const struct field text_fields[FIELDS_MAX] =
    FIELDS(NUMBER("width", text.width_px), NUMBER("height", text.height_px),
           NUMBER("type", text.type_px), NUMBER("color", text.ink), NUMBER("place", text.place),
           NUMBER("plate", text.plate), STRING("font", text.font), STRING("link", text.link));
static const struct field catalog_fields[FIELDS_MAX] = FIELDS(
    STRING("main-settings", catalog.main_settings), STRING("main-backdrop", catalog.main_backdrop),
    STRING("main-logo", catalog.main_logo), STRING("main-shader", catalog.main_shader));
static const struct field model_fields[FIELDS_MAX] =
    FIELDS(NUMBER("width", model.texture_side_px), NUMBER("texture-mb", model.texture_mb),
           NUMBER("triangles", model.triangles), NUMBER("deformed", model.deformed_vertices),
           NUMBER("up", model.up), NUMBER("phong", model.is_for_phong),
           STRING("animation", model.animation));
static const struct field environment_fields[FIELDS_MAX] = FIELDS(
    NUMBER("color", environment.color), NUMBER("exposure", environment.exposure),
    NUMBER("eye-bearing", environment.eye_bearing), NUMBER("eye-height", environment.eye_height));

static const struct {
    const char *name;
    const struct field *fields;
    enum flat_kind result;
    const char *title; /* NULL if the subject is a path */
} kinds[] = {
    [IMPORT_FACE] = {"face", face_fields, FLAT_PICTURE, NULL},
    [IMPORT_SHAPED_FACE] = {"shaped-face", shaped_fields, FLAT_PICTURE, NULL},
    [IMPORT_BACKDROP] = {"backdrop", box_fields, FLAT_PICTURE, NULL},
    [IMPORT_LOGO] = {"logo", box_fields, FLAT_PICTURE, NULL},
    [IMPORT_QR] = {"qr", box_fields, FLAT_PICTURE, "the QR code"},
    [IMPORT_ARROW] = {"arrow", box_fields, FLAT_PICTURE, "an arrow"},
    [IMPORT_CAPTION] = {"caption", text_fields, FLAT_PICTURE, "the caption"},
    [IMPORT_NOTICE] = {"notice", text_fields, FLAT_PICTURE, "the notice"},
    [IMPORT_WARNING] = {"warning", text_fields, FLAT_PICTURE, "the notice"},
    [IMPORT_CATALOG] = {"catalog", catalog_fields, FLAT_CATALOG, NULL},
    [IMPORT_FILE_CATALOG] = {"file-catalog", catalog_fields, FLAT_CATALOG, NULL},
    [IMPORT_MODEL] = {"model", model_fields, FLAT_MODEL, NULL},
    [IMPORT_ENVIRONMENT] = {"environment", environment_fields, FLAT_ENVIRONMENT, "the environment"},
    [IMPORT_LIGHTING] = {"lighting", file_fields, FLAT_PICTURE, NULL},
    [IMPORT_SHADER_TEXT] = {"shader-text", file_fields, FLAT_BYTES, NULL},
};

static void *member(const struct import_request *request, const struct field *field) {
    return (char *)request + field->offset;
}

static const char *string_of(const struct import_request *request, const struct field *field) {
    const char *string = *(const char **)member(request, field);
    return string ? string : "";
}

/* The bytes that the subject and the other strings take, with their terminators. */
static size_t string_bytes(const struct import_request *request) {
    size_t bytes = strlen(request->subject) + 1;
    for (const struct field *field = kinds[request->kind].fields; field->prefix; field++)
        bytes += field->is_string ? strlen(string_of(request, field)) + 1 : 0;
    return bytes;
}

struct import_request *import_request_copy(const struct import_request *request) {
    struct import_request *copy = alloc_zeroed(1, sizeof *copy + string_bytes(request));
    *copy = *request;
    char *next = (char *)(copy + 1);
    copy->subject = next;
    next = stpcpy(next, request->subject) + 1;
    for (const struct field *field = kinds[request->kind].fields; field->prefix; field++) {
        if (field->is_string) {
            *(const char **)member(copy, field) = next;
            next = stpcpy(next, string_of(request, field)) + 1;
        }
    }
    return copy;
}

bool import_request_is_face(const struct import_request *request) {
    return request->kind == IMPORT_FACE || request->kind == IMPORT_SHAPED_FACE;
}

bool import_request_is_for_shader(const struct import_request *request) {
    bool may_be = import_request_is_face(request) || request->kind == IMPORT_BACKDROP ||
                  request->kind == IMPORT_FILE_CATALOG;
    return request->kind == IMPORT_LIGHTING || (may_be && path_is_shader(request->subject));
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
    uint64_t hash = hash_text(hash_text(HASH_START, kinds[request->kind].name), request->subject);
    for (const struct field *field = kinds[request->kind].fields; field->prefix; field++)
        hash = field->is_string ? hash_text(hash, string_of(request, field))
                                : hash_bytes(hash, member(request, field), sizeof(int));
    return hash;
}

char **import_request_write(const struct import_request *request, const char *program,
                            const char *cache) {
    const size_t word_count = FIELDS_MAX + 6, option_bytes = 32; /* a prefix and a number */
    const char **words = alloc_zeroed(1, word_count * (sizeof *words + option_bytes) +
                                             string_bytes(request) + strlen(cache));
    const char **word = words;
    char *next = (char *)(words + word_count);
    *word++ = program;
    for (const struct field *field = kinds[request->kind].fields; field->prefix; field++) {
        *word++ = next;
        next = stpcpy(next, field->prefix);
        if (field->is_string)
            next = stpcpy(next, string_of(request, field)) + 1;
        else
            next += sprintf(next, "%d", *(int *)member(request, field)) + 1;
    }
    *word++ = next;
    stpcpy(stpcpy(next, CACHE_PREFIX), cache);
    *word++ = "--"; /* the subject is the owner's text, and is never taken for an option */
    *word++ = kinds[request->kind].name;
    *word = request->subject;
    return (char **)words;
}

/* Returns the value of the last option with this prefix, or an empty string. */
static const char *find_option(char **options, int count, const char *prefix, int *known) {
    const char *value = "";
    for (int i = 0; i < count; i++) {
        if (strncmp(options[i], prefix, strlen(prefix)) == 0) {
            value = options[i] + strlen(prefix);
            ++*known;
        }
    }
    return value;
}

bool import_request_read(int argc, char **argv, struct import_request *request,
                         const char **cache) {
    if (argc < 4 || strcmp(argv[argc - 3], "--") != 0)
        return false;
    int kind = 0, count = argc - 4, known = 0;
    while (strcmp(kinds[kind].name, argv[argc - 2]) != 0)
        if (++kind == COUNT_OF(kinds))
            return false;
    *request = (struct import_request){.kind = kind, .subject = argv[argc - 1]};
    *cache = find_option(argv + 1, count, CACHE_PREFIX, &known);
    for (const struct field *field = kinds[kind].fields; field->prefix; field++) {
        const char *value = find_option(argv + 1, count, field->prefix, &known);
        if (field->is_string)
            *(const char **)member(request, field) = value;
        else
            *(int *)member(request, field) = (int)strtol(value, NULL, 10);
    }
    return known == count;
}
