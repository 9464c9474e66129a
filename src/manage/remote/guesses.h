/* Slowing wrong passwords down, without ever shutting the owner out for long. No clock or lock. */
#pragma once

#include "base/util.h"

#define GUESSERS_MAX 256

struct guesser {
    uint64_t address_hash;
    int64_t owed_until_ns; /* each wrong guess puts it off */
    bool has_been_right;
};

/* Zero is a fresh one. */
struct guesses {
    struct guesser all[GUESSERS_MAX];
    int64_t owed_until_ns; /* by all together, as addresses are easy to come by */
};

/* How long until this address may try a password, right or wrong. */
int guesses_wait_s(const struct guesses *guesses, const char *address, int64_t now_ns);
void guesses_count(struct guesses *guesses, const char *address, bool is_right, int64_t now_ns);
