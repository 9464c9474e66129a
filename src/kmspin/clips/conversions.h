/* Converts the clips that are costly for this board, one after another, in the background. A clip
 * is noticed when the show first loads it. Its entry is then held until its conversion has ended.
 */
#pragma once

#include "assets/library.h"
#include "clips/process.h"

struct conversion {
    struct library_entry *entry;
    struct clip_order order;
    int percent;
    bool is_too_costly; /* the clip cannot be played in time until it has been converted */
    bool has_failed;
    struct error error;
    int64_t retry_ns;
    struct conversion *next;
};

struct conversion_config {
    bool is_on;
    struct viewport screen;    /* that clips are made for */
    uint64_t requests_version; /* as in struct show_report */
    bool has_old_requests;
};

/* It is read-only outside conversions.c. To start it, set library and leave the rest zero. */
struct conversions {
    struct library *library;
    struct conversion_config config;
    bool awaits_show; /* the library still has clips in the sizes that were wanted before */

    struct conversion *first;   /* in the order in which they were noticed */
    struct conversion *running; /* or NULL */
    struct process process;
    int64_t heard_ns, wake_ns;
    uint64_t seen_version; /* of the library */
    uint64_t version;      /* goes up when a conversion comes, goes or fails */
};

/* A change drops every conversion, and what has been written stays in the cache. Returns whether
 * the same clip now gets another order. */
bool conversions_configure(struct conversions *conversions, struct conversion_config config);
void conversions_clear(struct conversions *conversions);

/* The conversions that have failed for a passing reason need wait no longer. */
void conversions_retry(struct conversions *conversions);

/* Fills in the order for a clip. It names a copy only if the clip is to be converted. */
void conversions_make_order(const struct conversions *conversions,
                            const struct import_request *request, const struct asset *asset,
                            struct clip_order *order);

/* Whether a clip with this order has to wait for its conversion before it can play. */
bool conversions_hold_up(struct conversions *conversions, const struct clip_order *order);

/* Throws a damaged copy away, so that it is made again. */
void conversions_discard(struct conversions *conversions, const char *copy);

/* Whether the content still has a file. */
struct file_test {
    const void *context;
    bool (*is_wanted)(const void *context, const char *path);
};

void conversions_run(struct conversions *conversions, struct file_test test, int64_t now_ns);
int64_t conversions_wake_ns(const struct conversions *conversions);
