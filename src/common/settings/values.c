#include "settings/values.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/path.h"
#include "base/typed.h"
#include "settings/settings.h"

#define COORDINATE_MAX 1e6
#define MODE_SIDE_MAX_PX 16384

static bool refuse(struct value_input *input, const char *why) {
    input->why = why;
    return false;
}

static bool in_range(const struct value_rule *rule, double number) {
    return number >= rule->min && number <= rule->max;
}

static bool parse_number(struct value_input *input, void *field) {
    double *number = field;
    if (!typed_number(input->text, number))
        return false;
    if (typed_may_be_thousands(input->text) && in_range(input->rule, *number * 1000))
        return refuse(input, "could have a decimal comma or a thousands separator");
    return in_range(input->rule, *number);
}

static bool parse_choice(struct value_input *input, void *field) {
    static const char *const synonyms[][2] = {
        {"yes", "on"}, {"true", "on"},   {"1", "on"},  {"blinn-phong", "blinn"},
        {"no", "off"}, {"false", "off"}, {"0", "off"}, {"-90", "270"},
        {"+x", "x"},   {"+y", "y"},      {"+z", "z"},
    };
    char digits[32] = "";
    double number;
    if (typed_number(input->text, &number))
        text_format(digits, sizeof digits, "%g", number);
    const char *typed = digits[0] ? digits : input->text;

    for (int i = 0; input->rule->words[i]; i++) {
        const char *word = input->rule->words[i];
        bool matches = strcasecmp(typed, word) == 0;
        for (int j = 0; j < COUNT_OF(synonyms); j++)
            matches |= strcasecmp(typed, synonyms[j][0]) == 0 && strcmp(word, synonyms[j][1]) == 0;
        if (matches) {
            memcpy(field, &i, sizeof i);
            return true;
        }
    }
    return false;
}

static bool parse_color(struct value_input *input, void *field) {
    bool marked = input->text[0] == '#';
    const char *hex = input->text + marked;
    size_t digits = strspn(hex, "0123456789abcdefABCDEF");
    /* Without its '#', "255" is more likely a grey level than a short colour. */
    if (hex[digits] || !(digits == 6 || (digits == 3 && marked)))
        return false;
    unsigned long value = strtoul(hex, NULL, 16);
    int bits = digits == 6 ? 8 : 4;
    unsigned long full = (1UL << bits) - 1;
    *(struct rgb *)field = (struct rgb){(float)(value >> 2 * bits) / (float)full,
                                        (float)(value >> bits & full) / (float)full,
                                        (float)(value & full) / (float)full};
    return true;
}

/* Reads exactly three numbers that stand between the separators. */
static bool read_three(const char *text, const char *separators, double out[3]) {
    char copy[128];
    if (!text_format(copy, sizeof copy, "%s", text))
        return false;
    int count = 0;
    char *rest = NULL;
    for (char *part = strtok_r(copy, separators, &rest); part;
         part = strtok_r(NULL, separators, &rest)) {
        char *last = part + strlen(part) - 1;
        if (*last == ',')
            *last = '\0';
        if (count == 3 || !typed_number(typed_trim(part), &out[count]) ||
            fabs(out[count]) > COORDINATE_MAX)
            return false;
        count++;
    }
    return count == 3;
}

static bool parse_point(struct value_input *input, void *field) {
    /* Spaces first, so that "1,5 2 3" has a decimal comma; then commas alone, for "1,2,3". */
    double xyz[3];
    if (!read_three(input->text, " ()[]", xyz) && !read_three(input->text, ",()[]", xyz))
        return false;
    *(struct point *)field = (struct point){xyz[0], xyz[1], xyz[2]};
    return true;
}

static bool parse_camera(struct value_input *input, void *field) {
    struct camera_place *camera = field;
    *camera = (struct camera_place){.is_auto = strcasecmp(input->text, "auto") == 0};
    if (camera->is_auto)
        return true;
    if (!parse_point(input, &camera->at))
        return false;
    if (hypot(hypot(camera->at.x, camera->at.y), camera->at.z) < CAMERA_MIN_DISTANCE)
        return refuse(input, "is inside the cube, or inside the sphere that its corners sweep");
    return true;
}

/* Whether free text is really a keyword, perhaps with a comment after it. */
static bool is_keyword(const char *text, const char *word) {
    size_t length = strlen(word);
    if (strncasecmp(text, word, length) != 0)
        return false;
    size_t gap = strspn(text + length, " \t");
    return text[length] == '\0' || (gap > 0 && strchr("#;", text[length + gap]));
}

static bool parse_path(struct value_input *input, void *field) {
    char *text = input->text;
    if (input->folder) {
        for (char *c = text; (c = strchr(c, '\\'));)
            *c = '/'; /* the file was edited on Windows */
        if (isalpha((unsigned char)text[0]) && strncmp(text + 1, ":/", 2) == 0)
            return refuse(input, "names a Windows drive, which the board does not have");
    }
    bool relative = input->folder && text[0] && text[0] != '/';
    return text_format(field, PATH_MAX, "%s%s%s", relative ? input->folder : "",
                       relative ? "/" : "", text) ||
           refuse(input, "is too long");
}

static bool parse_text(struct value_input *input, void *field) {
    return (text_count_characters(input->text) <= CAPTION_MAX_CHARACTERS &&
            text_format(field, CAPTION_SIZE, "%s", input->text)) ||
           refuse(input, "is too long");
}

static bool parse_qr(struct value_input *input, void *field) {
    return text_format(field, QR_SIZE, "%s", input->text) || refuse(input, "is too long");
}

static bool is_font_file(const char *text) {
    return path_is_font(text) || strpbrk(text, "/\\");
}

static bool parse_font(struct value_input *input, void *field) {
    if (!is_font_file(input->text))
        return is_keyword(input->text, "auto") || text_format(field, PATH_MAX, "%s", input->text);
    input->folder = input->folder ? input->folder : "."; /* a file's path has a slash */
    return parse_path(input, field);
}

static bool parse_environment(struct value_input *input, void *field) {
    memset(field, 0, PATH_MAX);
    return is_keyword(input->text, "studio") || is_keyword(input->text, "auto") ||
           parse_path(input, field);
}

static bool parse_shader(struct value_input *input, void *field) {
    memset(field, 0, PATH_MAX);
    return is_keyword(input->text, "none") || parse_path(input, field);
}

static bool parse_animation(struct value_input *input, void *field) {
    memset(field, 0, ANIMATION_NAME_SIZE);
    bool is_off = is_keyword(input->text, "off") || is_keyword(input->text, "none");
    bool is_auto = !input->text[0] || is_keyword(input->text, "auto");
    return text_format(field, ANIMATION_NAME_SIZE, "%s",
                       is_off    ? "off"
                       : is_auto ? "auto"
                                 : input->text);
}

static bool parse_optional_color(struct value_input *input, void *field) {
    struct color_setting *setting = field;
    setting->is_given = strcasecmp(input->text, "auto") != 0;
    return !setting->is_given || parse_color(input, &setting->color);
}

/* Reads a count. A comma, dot or space in it can only be a thousands separator. */
static bool parse_budget(struct value_input *input, void *field) {
    if (strcasecmp(input->text, "auto") == 0)
        return true;
    double *count = field;
    for (const char *c = input->text; *c; c++) {
        if (isdigit((unsigned char)*c))
            *count = *count * 10 + (*c - '0');
        else if (!strchr(",. '_", *c) || strspn(c + 1, "0123456789") != 3)
            return false;
    }
    return *count >= 100 && *count <= 2e6;
}

static bool parse_picture(struct value_input *input, void *field) {
    struct picture_setting *picture = field;
    memset(picture, 0, sizeof *picture);
    if (is_keyword(input->text, "none"))
        picture->kind = PICTURE_NONE;
    else if (input->text[0])
        picture->kind = PICTURE_FILE;
    return picture->kind != PICTURE_FILE || parse_path(input, picture->path);
}

static bool parse_device(struct value_input *input, void *field) {
    memset(field, 0, PATH_MAX);
    return is_keyword(input->text, "auto") || (input->text[0] && parse_path(input, field));
}

static bool parse_connector(struct value_input *input, void *field) {
    memset(field, 0, CONNECTOR_NAME_SIZE);
    if (strcasecmp(input->text, "all") == 0 || strcasecmp(input->text, "auto") == 0)
        return true;
    const char *dash = strrchr(input->text, '-');
    return dash && dash > input->text && isdigit((unsigned char)dash[1]) &&
           !strchr(input->text, ' ') && text_format(field, CONNECTOR_NAME_SIZE, "%s", input->text);
}

static bool read_side(char **text, int *side_px) {
    long side = strtol(*text, text, 10);
    *text += strspn(*text, " ");
    *side_px = (int)CLAMP_TO(side, 0, MODE_SIDE_MAX_PX);
    return side >= 1 && side <= MODE_SIDE_MAX_PX;
}

static bool parse_mode(struct value_input *input, void *field) {
    struct mode_config *mode = field;
    *mode = (struct mode_config){0};
    char *text = input->text;
    if (strcasecmp(text, "auto") == 0)
        return true;
    if (!read_side(&text, &mode->width_px) || !*text || !strchr("xX*", *text++) ||
        !read_side(&text, &mode->height_px))
        return false;
    return !*text || (*text == '@' && typed_number(typed_trim(text + 1), &mode->refresh_hz) &&
                      mode->refresh_hz >= 1 && mode->refresh_hz <= 1000);
}

const struct value_type value_number = {sizeof(double), false, NULL, parse_number};
const struct value_type value_choice = {sizeof(int), false, NULL, parse_choice};
const struct value_type value_color = {sizeof(struct rgb), false,
                                       "a colour code such as #ffffff (white)", parse_color};
const struct value_type value_point = {sizeof(struct point), false,
                                       "three numbers x y z, each up to a million", parse_point};
const struct value_type value_camera = {sizeof(struct camera_place), false,
                                        "auto, or three numbers x y z at least 1.75 from 0 0 0",
                                        parse_camera};
const struct value_type value_text = {CAPTION_SIZE, true, "text of up to 2047 characters",
                                      parse_text};
const struct value_type value_qr = {QR_SIZE, true, "text of up to 1023 bytes", parse_qr};
const struct value_type value_environment = {PATH_MAX, true, "studio, or the path of an .hdr file",
                                             parse_environment};
const struct value_type value_shader = {PATH_MAX, true, "none, or the path of a fragment shader",
                                        parse_shader};
const struct value_type value_animation = {ANIMATION_NAME_SIZE, true, "auto, off, or a name",
                                           parse_animation};
const struct value_type value_font = {PATH_MAX, true, "a font's file or family", parse_font};
const struct value_type value_optional_color = {sizeof(struct color_setting), false,
                                                "auto, or a colour code such as #ffffff (white)",
                                                parse_optional_color};
const struct value_type value_budget = {
    sizeof(double), false, "auto, or a whole number from 100 to 2000000", parse_budget};
const struct value_type value_path = {PATH_MAX, true, "a path", parse_path};
const struct value_type value_picture = {sizeof(struct picture_setting), true,
                                         "a picture's path, or none", parse_picture};
const struct value_type value_device = {PATH_MAX, true, "auto, or a graphics device's path",
                                        parse_device};
const struct value_type value_connector = {CONNECTOR_NAME_SIZE, false,
                                           "all, or a name such as HDMI-A-1", parse_connector};
const struct value_type value_mode = {sizeof(struct mode_config), false,
                                      "auto, or a mode such as 1920x1080 or 1920x1080@50",
                                      parse_mode};

bool value_names_file(const struct value_type *type, const char *text) {
    if (type == &value_font)
        return is_font_file(text);
    if (type == &value_environment)
        return text[0] && !is_keyword(text, "studio") && !is_keyword(text, "auto");
    return text[0] && (type == &value_path || ((type == &value_picture || type == &value_shader) &&
                                               !is_keyword(text, "none")));
}

void value_describe(const struct value_rule *rule, char *out, size_t size) {
    out[0] = '\0';
    if (rule->type->allowed)
        text_format(out, size, "%s", rule->type->allowed);
    else if (!rule->words)
        text_format(out, size, "a number from %g to %g", rule->min, rule->max);
    else
        for (int i = 0; rule->words[i]; i++)
            text_append(out, size, "%s%s", i == 0 ? "" : (rule->words[i + 1] ? ", " : " or "),
                        rule->words[i]);
}

bool value_parse(const struct value_rule *rule, const char *text, const char *folder, void *field,
                 struct error *err) {
    char *copy = text_duplicate(text);
    struct value_input input = {
        .rule = rule,
        .text = rule->type->is_free_text ? typed_text(copy) : typed_token(copy),
        .folder = folder,
        .why = "is not allowed",
    };
    memset(field, 0, rule->type->size);
    bool ok = rule->type->parse(&input, field);
    free(copy);
    if (ok)
        return true;
    char allowed[256];
    value_describe(rule, allowed, sizeof allowed);
    return error_set(err, "\"%.80s\" %s; write %s", text, input.why, allowed);
}
