#include "kms/search.h"

#include <errno.h>

#include "base/advice.h"

static int merit(const struct kms_device *device, const struct display_config *config) {
    return 2 * (int)kms_rank_device(&device->found, config) + kms_device_is_master(device);
}

static void try_device(const char *path, const struct display_config *config,
                       const struct kms_device *current, struct kms_search *search) {
    if (current && kms_node_is(current->fd, path))
        return;
    struct error err;
    struct kms_device *device = kms_device_open(path, config->api, &err);
    if (device) {
        if (search->best < 0 ||
            merit(device, config) > merit(search->devices[search->best], config))
            search->best = search->count;
        search->devices[search->count++] = device;
    } else if (!search->trouble.text[0] && (err.code != EOPNOTSUPP || config->device[0])) {
        /* udev sets permissions and makes links some time after the kernel's event. */
        search->trouble = err;
        search->worth_retrying = err.code != EOPNOTSUPP;
    }
}

void kms_search_devices(const struct display_config *config, const struct kms_device *current,
                        struct kms_search *search) {
    *search = (struct kms_search){.best = -1};
    char paths[KMS_DEVICES_MAX][KMS_PATH_SIZE];
    int count = config->device[0] ? 0 : kms_node_list(paths);
    for (int i = 0; i < count; i++)
        try_device(paths[i], config, current, search);
    if (config->device[0])
        try_device(config->device, config, current, search);

    if (search->count == 0 && !current && !search->trouble.text[0])
        error_set(&search->trouble, "%s; %s",
                  count ? "no graphics device in /dev/dri can drive a display"
                        : "there is no graphics device in /dev/dri",
                  advice_on_drivers(
                      "load the board's KMS driver (on Raspberry Pi OS: dtoverlay=vc4-kms-v3d)"));
}

void kms_search_end(struct kms_search *search) {
    for (int i = 0; i < search->count; i++)
        kms_device_close(search->devices[i]);
    search->count = 0;
}
