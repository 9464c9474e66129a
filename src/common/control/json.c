#include "control/json.h"

#include <stdio.h>
#include <stdlib.h>

#include "control/client.h"

json_object *json_text(const char *text) {
    char *copy = text_duplicate(text);
    text_make_printable(copy);
    json_object *value = json_object_new_string(copy);
    free(copy);
    return value;
}

static json_object *set(json_object *object, const char *key, json_object *value) {
    json_object_object_add(object, key, value);
    return value;
}

void json_set_text(json_object *object, const char *key, const char *text) {
    set(object, key, json_text(text));
}

void json_set_count(json_object *object, const char *key, int64_t count) {
    set(object, key, json_object_new_int64(count));
}

void json_set_number(json_object *object, const char *key, double number) {
    char digits[48];
    text_format(digits, sizeof digits, "%.2f", number);
    set(object, key, json_object_new_double_s(number, digits));
}

void json_set_flag(json_object *object, const char *key, bool flag) {
    set(object, key, json_object_new_boolean(flag));
}

void json_describe_problem(json_object *object, const struct problem *problem) {
    json_set_text(object, "code", problem_code_name(problem->about.code));
    json_set_text(object, "path", problem->about.path);
    json_set_count(object, "line", problem->about.line);
    json_set_text(object, "message", problem->message);
}

json_object *json_set_object(json_object *object, const char *key) {
    return set(object, key, json_object_new_object());
}

json_object *json_set_array(json_object *object, const char *key) {
    return set(object, key, json_object_new_array());
}

json_object *json_append_object(json_object *array) {
    json_object *element = json_object_new_object();
    json_object_array_add(array, element);
    return element;
}

json_object *json_member(json_object *object, const char *key) {
    return json_object_object_get(object, key);
}

const char *json_get_text(json_object *object, const char *key) {
    const char *text = json_object_get_string(json_member(object, key));
    return text ? text : "";
}

double json_get_number(json_object *object, const char *key) {
    return json_object_get_double(json_member(object, key));
}

bool json_get_flag(json_object *object, const char *key) {
    return json_object_get_boolean(json_member(object, key));
}

json_object *json_element(json_object *object, const char *key, size_t index) {
    json_object *array = json_member(object, key);
    return json_object_is_type(array, json_type_array) ? json_object_array_get_idx(array, index)
                                                       : NULL;
}

double json_count_frames(json_object *status) {
    double frames = 0;
    json_object *display;
    for (size_t i = 0; (display = json_element(status, "displays", i)); i++)
        frames += json_get_number(display, "frames");
    return frames;
}

void json_print(json_object *object) {
    puts(json_object_to_json_string_ext(object, JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED |
                                                    JSON_C_TO_STRING_NOSLASHESCAPE));
}

json_object *json_ask(const char *request, int *attachment, struct error *err) {
    char *text = control_ask(request, attachment, err);
    json_object *reply = text ? json_tokener_parse(text) : NULL;
    if (text && !reply)
        error_set(err, "the service's reply makes no sense; restart it after an upgrade");
    free(text);
    return reply;
}
