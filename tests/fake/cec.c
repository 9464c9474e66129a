/* A CEC adapter, with the kernel's rules for who may send what. */
#include <errno.h>
#include <linux/cec.h>
#include <string.h>

#include "kernel.h"
#include "kms/node.h"

struct fake_cec fake_cec;

static struct cec_msg result;

void kernel_forget_cec_result(void) {
    result.sequence = 0;
}

static bool receive(struct cec_msg *message) {
    *message = result;
    kernel_forget_cec_result();
    errno = EAGAIN;
    return message->sequence != 0;
}

/* On a descriptor that does not block, success means only that it is queued. */
static bool transmit(struct cec_msg *message) {
    static uint32_t last_sequence;
    bool is_wake_call = message->msg[0] == 0xf0 && message->msg[1] == CEC_MSG_IMAGE_VIEW_ON;
    bool is_own = fake_cec.has_claimed && fake_cec.has_hotplug &&
                  cec_msg_initiator(message) == CEC_LOG_ADDR_PLAYBACK_1;
    if (!is_wake_call && !is_own)
        return false;
    message->sequence = ++last_sequence;
    result = *message;
    result.tx_status = fake_cec.unanswered-- > 0 ? CEC_TX_STATUS_NACK : CEC_TX_STATUS_OK;
    if (result.tx_status == CEC_TX_STATUS_OK && fake_cec.heard_count < COUNT_OF(fake_cec.heard))
        memcpy(fake_cec.heard[fake_cec.heard_count++], message->msg, sizeof fake_cec.heard[0]);
    return true;
}

bool kms_node_control(int, unsigned request, void *argument) {
    struct cec_log_addrs *addresses = argument;
    if (request == CEC_ADAP_G_CONNECTOR_INFO) {
        *(struct cec_connector_info *)argument = (struct cec_connector_info){
            CEC_CONNECTOR_TYPE_DRM, .drm = {fake_cec.device, FIRST_CONNECTOR + fake_cec.connector}};
    } else if (request == CEC_ADAP_G_LOG_ADDRS) {
        addresses->num_log_addrs = fake_cec.has_claimed;
        addresses->log_addr[0] = CEC_LOG_ADDR_PLAYBACK_1;
        addresses->log_addr_mask = fake_cec.has_claimed && fake_cec.has_hotplug;
    } else if (request == CEC_ADAP_S_LOG_ADDRS) {
        fake_cec.has_claimed = addresses->log_addr_type[0] == CEC_LOG_ADDR_TYPE_PLAYBACK;
    } else if (request == CEC_ADAP_G_PHYS_ADDR) {
        *(uint16_t *)argument = fake_cec.has_hotplug ? 0x2000 : CEC_PHYS_ADDR_INVALID;
    }
    if (request == CEC_RECEIVE)
        return receive(argument);
    return request != CEC_TRANSMIT || transmit(argument);
}
