/* Small helpers that every module uses. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define MIN_OF(a, b) ((a) < (b) ? (a) : (b))
#define MAX_OF(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP_TO(value, low, high) MIN_OF(MAX_OF(value, low), high)
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

/* Zeroed memory for small bookkeeping. Running out of that is not survivable, so these abort and
 * leave recovery to the service manager. Anything sized by the user's input uses malloc(). */
void *alloc_zeroed(size_t count, size_t size);
void *alloc_resized(void *memory, size_t count, size_t size);
char *text_duplicate(const char *text);

/* snprintf() for callers that accept truncation. Returns whether the whole text fitted. */
bool text_format(char *out, size_t size, const char *format, ...) PRINTF_LIKE(3, 4);
bool text_append(char *out, size_t size, const char *format, ...) PRINTF_LIKE(3, 4);

/* Whether a space-separated list, such as GL's extensions, has the word. NULL is an empty list. */
bool text_has_word(const char *list, const char *word);

/* Replaces control characters and bytes that are not UTF-8 with '?', so that a file name cannot
 * forge a log line, steer a terminal or break JSON. */
void text_make_printable(char *text);
bool text_is_printable(const char *text);

/* Counts the characters of UTF-8 text. */
size_t text_count_characters(const char *text);

/* Smoothstep: goes from 0 to 1 as share does, starting and ending gently. share is clamped to
 * 0..1. */
double eased(double share);

/* FNV-1a, for cache keys and change detection. Start from HASH_START and chain calls. */
#define HASH_START UINT64_C(0xcbf29ce484222325)
uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size);
uint64_t hash_text(uint64_t hash, const char *text);
