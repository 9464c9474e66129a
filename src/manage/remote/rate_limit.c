#include "remote/rate_limit.h"

#include "base/clock.h"

/* One address may try ten wrong passwords at once, and then two a minute. All addresses together
 * may try a hundred, and then one a second. */
#define OWN_COST_NS (30 * NS_PER_S)
#define OWN_CREDIT_NS (9 * OWN_COST_NS)
#define SHARED_COST_NS NS_PER_S
#define SHARED_CREDIT_NS (99 * SHARED_COST_NS)

static int find(const struct rate_limit *limit, const char *address) {
    uint64_t hash = hash_text(HASH_START, address);
    for (int i = 0; i < RATE_LIMIT_CLIENTS_MAX; i++)
        if (limit->all[i].address_hash == hash)
            return i;
    return -1;
}

int rate_limit_wait_s(const struct rate_limit *limit, const char *address, int64_t now_ns) {
    int index = find(limit, address);
    struct limited_client own = index < 0 ? (struct limited_client){0} : limit->all[index];
    int64_t free_ns = MAX_OF(own.owed_until_ns - OWN_CREDIT_NS,
                             own.has_been_right ? 0 : limit->owed_until_ns - SHARED_CREDIT_NS);
    return (int)((MAX_OF(free_ns - now_ns, 0) + NS_PER_S - 1) / NS_PER_S);
}

/* The entry to reuse: an address that has never given the right password if there is any, and then
 * the address with the smallest debt. */
static int least_worth_keeping(const struct rate_limit *limit) {
    int least = 0;
    for (int i = 1; i < RATE_LIMIT_CLIENTS_MAX; i++) {
        const struct limited_client *one = &limit->all[i], *other = &limit->all[least];
        if (one->has_been_right == other->has_been_right ? one->owed_until_ns < other->owed_until_ns
                                                         : other->has_been_right)
            least = i;
    }
    return least;
}

void rate_limit_record(struct rate_limit *limit, const char *address, bool is_right,
                       int64_t now_ns) {
    int index = find(limit, address);
    if (index < 0) {
        index = least_worth_keeping(limit);
        limit->all[index] = (struct limited_client){.address_hash = hash_text(HASH_START, address)};
    }
    struct limited_client *own = &limit->all[index];
    own->has_been_right |= is_right;
    if (is_right)
        return;
    own->owed_until_ns = MAX_OF(own->owed_until_ns, now_ns) + OWN_COST_NS;
    limit->owed_until_ns = MAX_OF(limit->owed_until_ns, now_ns) + SHARED_COST_NS;
}
