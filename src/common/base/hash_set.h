/* A set of 64-bit hashes, with constant-time look-up. */
#pragma once

#include "base/util.h"

/* A zeroed struct is an empty set. */
struct hash_set {
    uint64_t *slots; /* 0 where free */
    size_t capacity, count;
};

/* Returns whether the hash is new. */
bool hash_set_add(struct hash_set *set, uint64_t hash);
bool hash_set_has(const struct hash_set *set, uint64_t hash);
void hash_set_clear(struct hash_set *set);
