/* An open card that can drive displays. */
#pragma once

#include "kms/node.h"
#include "kms/plan.h"

/* A picture that was on screen before ours, usually the console's. */
struct kms_earlier {
    struct kms_crtc crtc;
    uint32_t connector_id;
};

struct kms_card {
    int fd;
    char path[PATH_MAX];
    struct kms_snapshot found; /* at the last probe */

    /* For this module only. */
    struct kms_earlier earlier[KMS_ROUTES_MAX]; /* what to put back; none on an inherited card */
    int earlier_count;
    drmModeAtomicReq *request; /* used again for every commit; NULL on the legacy API */
    uint32_t *inherited_fbs;
    int inherited_fb_count;
    bool has_committed;
};

/* Opens and probes it. That makes us its master if it has none. err->code is EOPNOTSUPP for a
 * device that cannot drive a display. */
struct kms_card *kms_card_open(const char *path, enum kms_api_wish api, struct error *err);

/* Takes over fd from a kmspin that has died, with its last frame still on screen. Closes fd on
 * failure. Call it before a GPU is created on the card. */
struct kms_card *kms_card_inherit(int fd, enum kms_api_wish api, struct error *err);

/* Frees that process's framebuffers. Call it once every display shows one of ours. */
void kms_card_drop_inherited(struct kms_card *card);

void kms_card_close(struct kms_card *card);

/* On failure card->found stays as it was. */
bool kms_card_probe(struct kms_card *card, struct error *err);

bool kms_card_is_master(const struct kms_card *card);

/* Without privilege, these work only in the process that opened the card. */
bool kms_card_yield(struct kms_card *card);
bool kms_card_reclaim(struct kms_card *card);

struct kms_flip {
    uint32_t serial;  /* as given to kms_flip() */
    uint32_t crtc_id; /* 0 from a kernel before 4.12 */
    uint32_t sequence;
    int64_t time_ns;
};

/* Reads the events that are waiting, and never blocks. */
typedef void kms_flip_fn(void *context, const struct kms_flip *flip);
void kms_card_read_flips(struct kms_card *card, kms_flip_fn *on_flip, void *context);
