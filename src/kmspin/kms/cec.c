#include "kms/cec.h"

#include <errno.h>
#include <linux/cec-funcs.h>
#include <strings.h>

#include "base/clock.h"

/* We get a CEC address only once the kernel sees the TV's hotplug line. A TV takes some seconds to
 * wake and raise that line, and a Pi 3 checks the line only every ten seconds. */
#define TRIES 90
#define RETRY_NS (500 * NS_PER_MS)

static void stop_awaiting(struct cec_talk *talk) {
    if (talk->awaited)
        kms_node_close(talk->fd);
    talk->awaited = 0;
}

void cec_request(struct cec *cec, bool on) {
    for (int i = 0; i < CEC_ADAPTERS_MAX; i++) {
        stop_awaiting(&cec->talks[i]);
        cec->talks[i] = (struct cec_talk){.stage = CEC_POWER};
    }
    cec->wants_on = on;
    cec->tries_left = TRIES;
    cec->retry_ns = 0;
}

int64_t cec_wake_ns(const struct cec *cec) {
    for (int i = 0; i < CEC_ADAPTERS_MAX; i++)
        if (cec->talks[i].stage != CEC_DONE)
            return cec->retry_ns;
    return NEVER_NS;
}

/* Whether this adapter belongs to a connector that we use. The N of /dev/cecN has nothing to do
 * with the number of the HDMI port, so the kernel has to be asked. */
static bool is_ours(int fd, const struct kms_device *device, const char *wanted) {
    struct cec_connector_info info = {0};
    if (!kms_node_control(fd, CEC_ADAP_G_CONNECTOR_INFO, &info) ||
        info.type != CEC_CONNECTOR_TYPE_DRM)
        return false;
    char path[KMS_PATH_SIZE];
    text_format(path, sizeof path, "/dev/dri/card%u", info.drm.card_no);
    const struct kms_connector *connector =
        kms_find_connector(&device->found, info.drm.connector_id);
    return kms_node_is(device->fd, path) && connector &&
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

/* Queues the next message, and returns its sequence number, or 0 if nothing was queued. */
static uint32_t send_next(int fd, const struct cec_talk *talk, bool on) {
    uint8_t own = claim_address(fd);
    /* Waking is the one message that may be sent with no address, to a TV that has dropped its
     * hotplug line. */
    if (own == CEC_LOG_ADDR_UNREGISTERED && !(on && talk->stage == CEC_POWER))
        return 0;
    struct cec_msg message;
    cec_msg_init(&message, own,
                 talk->stage == CEC_POWER ? CEC_LOG_ADDR_TV : CEC_LOG_ADDR_BROADCAST);
    uint16_t port = CEC_PHYS_ADDR_INVALID;
    kms_node_control(fd, CEC_ADAP_G_PHYS_ADDR, &port);
    if (talk->stage == CEC_POWER && on)
        cec_msg_image_view_on(&message);
    else if (talk->stage == CEC_POWER)
        cec_msg_standby(&message);
    else
        cec_msg_active_source(&message, port);
    return kms_node_control(fd, CEC_TRANSMIT, &message) ? message.sequence : 0;
}

/* Reads the result of the awaited message. The stage advances only if the TV acknowledged the
 * message, so that otherwise it is sent again. */
static void read_result(struct cec_talk *talk, bool on) {
    struct cec_msg message = {0};
    while (talk->awaited && kms_node_control(talk->fd, CEC_RECEIVE, &message)) {
        if (message.sequence != talk->awaited)
            continue;
        stop_awaiting(talk);
        if (message.tx_status & CEC_TX_STATUS_OK &&
            cec_msg_initiator(&message) != CEC_LOG_ADDR_UNREGISTERED)
            talk->stage = on && talk->stage == CEC_POWER ? CEC_SOURCE : CEC_DONE;
    }
}

static void advance(struct cec_talk *talk, const char *path, bool on,
                    const struct kms_device *device, const char *connector) {
    read_result(talk, on);
    if (talk->stage == CEC_DONE || talk->awaited)
        return;
    talk->fd = kms_node_open(path);
    talk->open_errno = talk->fd < 0 ? errno : 0;
    /* udev gives a new adapter its group a moment after it appears. */
    if (talk->fd < 0 ? errno != EACCES && errno != EPERM : !is_ours(talk->fd, device, connector))
        talk->stage = CEC_DONE;
    else if (talk->fd >= 0)
        talk->awaited = send_next(talk->fd, talk, on);
    if (talk->fd >= 0 && !talk->awaited)
        kms_node_close(talk->fd);
}

static bool give_up(struct cec_talk *talk, const char *path, bool on, struct error *err) {
    stop_awaiting(talk);
    talk->stage = CEC_DONE;
    if (talk->open_errno)
        return error_system(err, talk->open_errno, "%s: cannot open it, so the TV is not switched",
                            path);
    return error_set(err,
                     "%s: no TV has answered the call to %s; switch CEC on in the TV's menu, or "
                     "set display.cec = off",
                     path, on ? "wake" : "go to standby");
}

bool cec_run(struct cec *cec, const struct kms_device *device, const char *connector,
             int64_t now_ns, struct error *err) {
    if (now_ns < cec_wake_ns(cec))
        return true;
    cec->retry_ns = now_ns + RETRY_NS;
    cec->tries_left--;
    bool ok = true;
    for (int i = 0; i < CEC_ADAPTERS_MAX; i++) {
        char path[KMS_PATH_SIZE];
        text_format(path, sizeof path, "/dev/cec%d", i);
        struct cec_talk *talk = &cec->talks[i];
        if (device)
            advance(talk, path, cec->wants_on, device, connector);
        if (cec->tries_left == 0 && talk->stage != CEC_DONE)
            ok &= give_up(talk, path, cec->wants_on, err) || !device;
    }
    return ok;
}
