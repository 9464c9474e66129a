#include "base/hash_set.h"

#include <stdlib.h>

#define FIRST_CAPACITY 16 /* a power of two, like all that follow */

/* The slot that holds the hash, or the free one where it belongs. */
static uint64_t *find_slot(const struct hash_set *set, uint64_t hash) {
    size_t mask = set->capacity - 1, at = (size_t)(hash >> 32) & mask;
    while (set->slots[at] && set->slots[at] != hash)
        at = (at + 1) & mask;
    return &set->slots[at];
}

static void grow(struct hash_set *set) {
    struct hash_set old = *set;
    set->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    set->slots = alloc_zeroed(set->capacity, sizeof *set->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i])
            *find_slot(set, old.slots[i]) = old.slots[i];
    free(old.slots);
}

bool hash_set_add(struct hash_set *set, uint64_t hash) {
    if (hash_set_has(set, hash))
        return false;
    if (2 * ++set->count > set->capacity)
        grow(set);
    hash = MAX_OF(hash, 1);
    *find_slot(set, hash) = hash;
    return true;
}

bool hash_set_has(const struct hash_set *set, uint64_t hash) {
    return set->capacity > 0 && *find_slot(set, MAX_OF(hash, 1)) != 0;
}

void hash_set_clear(struct hash_set *set) {
    free(set->slots);
    *set = (struct hash_set){0};
}
