/* Finding the graphics device to use. Graphics device numbers change between boots, so all are
 * tried. */
#pragma once

#include "kms/device.h"

struct kms_search {
    struct kms_device *devices[KMS_DEVICES_MAX]; /* those that can drive a display */
    int count;
    int best; /* an index, or -1 with no graphics devices */
    /* The first graphics device that would not open, or why there is none. Empty if all is well. */
    struct error trouble;
    bool worth_retrying; /* the trouble may pass with no hotplug event to say so */
};

/* Leaves out the graphics device that the caller holds already, if any. */
void kms_search_devices(const struct display_config *config, const struct kms_device *held,
                        struct kms_search *search);

/* Closes the graphics devices that the caller has not replaced with NULL. */
void kms_search_end(struct kms_search *search);
