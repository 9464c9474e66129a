/* Finding the graphics device to use. The numbers in /dev/dri change between boots, so every device
 * is tried. */
#pragma once

#include "kms/device.h"

struct kms_search {
    struct kms_device *devices[KMS_DEVICES_MAX]; /* the devices that can drive a display */
    int count;
    int best; /* an index, or -1 with no graphics devices */
    /* Why a device would not open (the first such device), or why there is no device. Empty if all
     * is well. */
    struct error trouble;
    bool worth_retrying; /* the trouble may pass with no hotplug event to say so */
};

/* current is the device that the caller has open already, or NULL. It is left out of the search. */
void kms_search_devices(const struct display_config *config, const struct kms_device *current,
                        struct kms_search *search);

/* Closes the graphics devices that the caller has not replaced with NULL. */
void kms_search_end(struct kms_search *search);
