#include "kms/cec.h"

#include <linux/cec-funcs.h>
#include <strings.h>

#include "base/clock.h"

/* A TV takes some seconds to wake and raise its hotplug line, and only then do we get an address.
 */
#define TRIES 30
#define RETRY_NS (500 * NS_PER_MS)

void cec_request(struct cec *cec, bool on) {
    *cec = (struct cec){on, (1U << CEC_ADAPTERS_MAX) - 1, TRIES, 0};
}

int64_t cec_wake_ns(const struct cec *cec) {
    return cec->unfinished ? cec->retry_ns : NEVER_NS;
}

/* The adapters' numbers have nothing to do with the ports'. */
static bool is_ours(int fd, const struct kms_card *card, const char *wanted) {
    struct cec_connector_info info = {0};
    if (!kms_node_control(fd, CEC_ADAP_G_CONNECTOR_INFO, &info) ||
        info.type != CEC_CONNECTOR_TYPE_DRM)
        return false;
    char path[KMS_PATH_SIZE];
    text_format(path, sizeof path, "/dev/dri/card%u", info.drm.card_no);
    const struct kms_connector *connector = kms_find_connector(&card->found, info.drm.connector_id);
    return kms_node_is(card->fd, path) && connector &&
           (!wanted[0] || strcasecmp(wanted, connector->name) == 0);
}

/* Returns our logical address, or CEC_LOG_ADDR_UNREGISTERED while the kernel is claiming one. */
static uint8_t claim_address(int fd) {
    struct cec_log_addrs addresses = {0};
    kms_node_control(fd, CEC_ADAP_G_LOG_ADDRS, &addresses);
    if (addresses.log_addr_mask)
        return addresses.log_addr[0];
    if (addresses.num_log_addrs == 0)
        kms_node_control(fd, CEC_ADAP_S_LOG_ADDRS,
                         &(struct cec_log_addrs){
                             .cec_version = CEC_OP_CEC_VERSION_1_4,
                             .num_log_addrs = 1,
                             .vendor_id = CEC_VENDOR_ID_NONE,
                             .osd_name = "kmspin",
                             .primary_device_type = {CEC_OP_PRIM_DEVTYPE_PLAYBACK},
                             .log_addr_type = {CEC_LOG_ADDR_TYPE_PLAYBACK},
                             .all_device_types = {CEC_OP_ALL_DEVTYPE_PLAYBACK},
                         });
    return CEC_LOG_ADDR_UNREGISTERED;
}

/* Returns whether all has been said. */
static bool tell_tv(int fd, bool on) {
    uint8_t own = claim_address(fd);
    bool has_address = own != CEC_LOG_ADDR_UNREGISTERED;
    if (!on && !has_address)
        return false;
    /* Waking is the one message that may be sent with no address, to a TV that has dropped its
     * hotplug line. */
    struct cec_msg message;
    cec_msg_init(&message, own, CEC_LOG_ADDR_TV);
    (on ? cec_msg_image_view_on : cec_msg_standby)(&message);
    if (!kms_node_control(fd, CEC_TRANSMIT, &message) || !has_address)
        return false;
    if (!on)
        return true;
    uint16_t port = CEC_PHYS_ADDR_INVALID;
    kms_node_control(fd, CEC_ADAP_G_PHYS_ADDR, &port);
    cec_msg_init(&message, own, CEC_LOG_ADDR_BROADCAST);
    cec_msg_active_source(&message, port);
    return kms_node_control(fd, CEC_TRANSMIT, &message);
}

void cec_run(struct cec *cec, const struct kms_card *card, const char *connector, int64_t now_ns) {
    if (now_ns < cec_wake_ns(cec))
        return;
    for (unsigned i = 0; card && i < CEC_ADAPTERS_MAX; i++) {
        char path[KMS_PATH_SIZE];
        text_format(path, sizeof path, "/dev/cec%u", i);
        int fd = cec->unfinished >> i & 1 ? kms_node_open(path) : -1;
        if (fd < 0 || !is_ours(fd, card, connector) || tell_tv(fd, cec->wants_on))
            cec->unfinished &= ~(1U << i);
        if (fd >= 0)
            kms_node_close(fd);
    }
    cec->retry_ns = now_ns + RETRY_NS;
    if (--cec->tries_left == 0)
        cec->unfinished = 0;
}
