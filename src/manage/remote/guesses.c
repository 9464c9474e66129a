#include "remote/guesses.h"

#include "base/clock.h"

/* One address: ten at once, and then two a minute. All together: a hundred, and then one a second.
 */
#define OWN_COST_NS (30 * NS_PER_S)
#define OWN_CREDIT_NS (9 * OWN_COST_NS)
#define SHARED_COST_NS NS_PER_S
#define SHARED_CREDIT_NS (99 * SHARED_COST_NS)

static int find(const struct guesses *guesses, const char *address) {
    uint64_t hash = hash_text(HASH_START, address);
    for (int i = 0; i < GUESSERS_MAX; i++)
        if (guesses->all[i].address_hash == hash)
            return i;
    return -1;
}

int guesses_wait_s(const struct guesses *guesses, const char *address, int64_t now_ns) {
    int index = find(guesses, address);
    struct guesser own = index < 0 ? (struct guesser){0} : guesses->all[index];
    int64_t free_ns = MAX_OF(own.owed_until_ns - OWN_CREDIT_NS,
                             own.has_been_right ? 0 : guesses->owed_until_ns - SHARED_CREDIT_NS);
    return (int)((MAX_OF(free_ns - now_ns, 0) + NS_PER_S - 1) / NS_PER_S);
}

/* Strangers go before the owner, and those who owe least go first. */
static int least_worth_keeping(const struct guesses *guesses) {
    int least = 0;
    for (int i = 1; i < GUESSERS_MAX; i++) {
        const struct guesser *one = &guesses->all[i], *other = &guesses->all[least];
        if (one->has_been_right == other->has_been_right ? one->owed_until_ns < other->owed_until_ns
                                                         : other->has_been_right)
            least = i;
    }
    return least;
}

void guesses_count(struct guesses *guesses, const char *address, bool is_right, int64_t now_ns) {
    int index = find(guesses, address);
    if (index < 0) {
        index = least_worth_keeping(guesses);
        guesses->all[index] = (struct guesser){.address_hash = hash_text(HASH_START, address)};
    }
    struct guesser *own = &guesses->all[index];
    own->has_been_right |= is_right;
    if (is_right)
        return;
    own->owed_until_ns = MAX_OF(own->owed_until_ns, now_ns) + OWN_COST_NS;
    guesses->owed_until_ns = MAX_OF(guesses->owed_until_ns, now_ns) + SHARED_COST_NS;
}
