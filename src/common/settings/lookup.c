/* Finding a key from what the user typed, or the one they probably meant. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "settings/keys.h"

#define WORD_SIZE 48

static void normalise(const char *typed, char out[WORD_SIZE]) {
    size_t length = 0;
    for (; typed[length] && length < WORD_SIZE - 1; length++) {
        bool separator = typed[length] == '-' || typed[length] == ' ';
        out[length] = (char)(separator ? '_' : tolower((unsigned char)typed[length]));
    }
    out[length] = '\0';
    if (strcmp(out, "colour") == 0)
        text_format(out, WORD_SIZE, "color");
    if (strcmp(out, "text_colour") == 0)
        text_format(out, WORD_SIZE, "text_color");
}

const struct setting_key *setting_key_find(const char *section, const char *name) {
    char word[WORD_SIZE];
    normalise(name, word);
    for (int i = 0; i < setting_key_count; i++)
        if (strcasecmp(setting_keys[i].section, section) == 0 &&
            strcmp(setting_keys[i].name, word) == 0)
            return &setting_keys[i];
    return NULL;
}

bool setting_section_is_known(const char *section) {
    for (int i = 0; i < setting_key_count; i++)
        if (strcasecmp(setting_keys[i].section, section) == 0)
            return true;
    return false;
}

/* The edit distance from typed to known, where swapping two neighbouring letters counts as one
 * edit. */
static int distance(const char *typed, const char *known) {
    char word[WORD_SIZE];
    normalise(typed, word);
    int rows = (int)strlen(word), columns = (int)strlen(known);
    int cost[WORD_SIZE][WORD_SIZE] = {{0}};
    for (int i = 0; i <= rows; i++) {
        for (int j = 0; j <= columns; j++) {
            int best = i + j;
            if (i > 0 && j > 0)
                best = MIN_OF(MIN_OF(cost[i - 1][j], cost[i][j - 1]) + 1,
                              cost[i - 1][j - 1] + (word[i - 1] != known[j - 1]));
            if (i > 1 && j > 1 && word[i - 1] == known[j - 2] && word[i - 2] == known[j - 1])
                best = MIN_OF(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    bool shortened = rows >= 3 && strncmp(word, known, (size_t)MIN_OF(rows, columns)) == 0;
    return shortened ? MIN_OF(cost[rows][columns], 1) : cost[rows][columns];
}

const struct setting_key *setting_key_nearest(const char *section, const char *name) {
    const struct setting_key *nearest = NULL;
    int least = INT32_MAX;
    for (int i = 0; i < setting_key_count; i++) {
        /* The right name in the wrong section beats a distant name in the right one. */
        int section_edits = distance(section, setting_keys[i].section);
        int edits = distance(name, setting_keys[i].name);
        int score = 2 * edits + MIN_OF(section_edits, 3);
        /* One typing mistake is allowed for every three letters, or for every five if the key is in
         * another section. */
        int length = (int)strlen(setting_keys[i].name);
        if (edits <= length / (section_edits <= 2 ? 3 : 5) && score < least) {
            least = score;
            nearest = &setting_keys[i];
        }
    }
    return nearest;
}

void setting_keys_describe(const char *section, char *out, size_t size) {
    out[0] = '\0';
    for (int i = 0; i < setting_key_count; i++) {
        const struct setting_key *key = &setting_keys[i];
        if (strcasecmp(key->section, section) != 0)
            continue;
        if (out[0])
            text_append(out, size, ", %s", key->name);
        else
            text_format(out, size, "[%s] allows %s", key->section, key->name);
    }
    if (out[0])
        return;
    text_format(out, size, "the sections are");
    for (int i = 0; i < setting_key_count; i++)
        if (i == 0 || strcmp(setting_keys[i].section, setting_keys[i - 1].section) != 0)
            text_append(out, size, " [%s]", setting_keys[i].section);
}

const char *setting_key_automatic(const struct setting_key *key, enum scene_kind scene) {
    static const enum scene_kind kind_of[SCENE_KIND_COUNT] = {
        [SCENE_FULL] = SCENE_RESTING, [SCENE_CLASSIC_PHONG] = SCENE_CLASSIC};
    while (!key->automatic[scene] && scene != SCENE_SPINNING)
        scene = kind_of[scene];
    return key->automatic[scene];
}

void setting_key_preset(const struct setting_key *key, const char *preset, void *field) {
    struct error err;
    if (key->automatic[SCENE_SPINNING] && preset == key->preset)
        preset = key->automatic[SCENE_SPINNING];
    if (!value_parse(&key->rule, preset, NULL, field, &err))
        abort(); /* a mistake in the table, which every test would meet */
}
