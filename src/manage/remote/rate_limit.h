/* The rate limit on wrong passwords, which never locks the owner out for long. The caller supplies
 * the time and the locking.
 *
 * Each wrong password adds a fixed time to a debt, which runs down as time passes. A client has to
 * wait while its debt is above an allowance. */
#pragma once

#include "base/util.h"

#define RATE_LIMIT_CLIENTS_MAX 256

struct limited_client {
    uint64_t address_hash;
    int64_t owed_until_ns; /* when the debt will have run down */
    bool has_been_right;
};

/* Start with all fields zero. */
struct rate_limit {
    struct limited_client all[RATE_LIMIT_CLIENTS_MAX];
    int64_t owed_until_ns; /* the shared debt, as addresses are easy to get */
};

/* The seconds until this address may try any password, even the right password. */
int rate_limit_wait_s(const struct rate_limit *limit, const char *address, int64_t now_ns);
void rate_limit_record(struct rate_limit *limit, const char *address, bool is_right,
                       int64_t now_ns);
