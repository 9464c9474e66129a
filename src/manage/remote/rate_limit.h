/* Slowing wrong passwords down, without ever shutting the owner out for long. No clock or lock. */
#pragma once

#include "base/util.h"

#define RATE_LIMIT_CLIENTS_MAX 256

struct limited_client {
    uint64_t address_hash;
    int64_t owed_until_ns; /* each wrong guess puts it off */
    bool has_been_right;
};

/* Zero is a fresh one. */
struct rate_limit {
    struct limited_client all[RATE_LIMIT_CLIENTS_MAX];
    int64_t owed_until_ns; /* by all together, as addresses are easy to come by */
};

/* How long until this address may try a password, right or wrong. */
int rate_limit_wait_s(const struct rate_limit *limit, const char *address, int64_t now_ns);
void rate_limit_record(struct rate_limit *limit, const char *address, bool is_right,
                       int64_t now_ns);
