/* Sending TVs to standby, and waking them, over HDMI-CEC. It never blocks. */
#pragma once

#include "kms/device.h"

#define CEC_ADAPTERS_MAX 8

/* The exchange of messages with the TV on one /dev/cecN. */
struct cec_talk {
    enum {
        CEC_DONE,
        CEC_POWER,  /* to say "standby" or "wake" */
        CEC_SOURCE, /* to say "show this input" */
    } stage;
    /* The kernel only queues a message. It reports the result later, to the descriptor that sent
     * the message. */
    uint32_t awaited; /* the sequence number of the queued message, or 0 */
    int fd;           /* open only while a result is awaited */
    int open_errno;
};

/* A zeroed struct is idle. */
struct cec {
    bool wants_on;
    struct cec_talk talks[CEC_ADAPTERS_MAX];
    int tries_left;
    int64_t retry_ns;
};

void cec_request(struct cec *cec, bool on);
int64_t cec_wake_ns(const struct cec *cec);

/* Acts on all of the device's connectors, or only on the named connector. device may be NULL.
 * Returns false, once, when it gives up on a TV. */
bool cec_run(struct cec *cec, const struct kms_device *device, const char *connector,
             int64_t now_ns, struct error *err);
