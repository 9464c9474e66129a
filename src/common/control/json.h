/* Shorthand for building and reading reports with json-c. */
#pragma once

#include <json.h>

#include "base/problems.h"

/* Text is made printable first, as file names need not be UTF-8. */
json_object *json_text(const char *text);

void json_set_text(json_object *object, const char *key, const char *text);
void json_set_count(json_object *object, const char *key, int64_t count);
void json_set_number(json_object *object, const char *key, double number); /* two decimals */
void json_set_flag(json_object *object, const char *key, bool flag);

/* Sets the members "code", "path", "line" and "message". */
void json_describe_problem(json_object *object, const struct problem *problem);

/* These return the new, empty member. */
json_object *json_set_object(json_object *object, const char *key);
json_object *json_set_array(json_object *object, const char *key);
json_object *json_append_object(json_object *array);

/* A missing member reads as NULL, "", 0 or false. */
json_object *json_member(json_object *object, const char *key);
const char *json_get_text(json_object *object, const char *key);
double json_get_number(json_object *object, const char *key);
bool json_get_flag(json_object *object, const char *key);

/* The element of an array member, or NULL past its end. */
json_object *json_element(json_object *object, const char *key, size_t index);

/* Like control_ask(), with the reply parsed. The caller releases it with json_object_put(). */
json_object *json_ask(const char *request, int *attachment, struct error *err);

/* The frames that all the displays in the player's status have shown. */
double json_count_frames(json_object *status);

void json_print(json_object *object);
