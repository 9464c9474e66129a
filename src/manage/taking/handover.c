#include "taking/handover.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/file.h"
#include "base/image.h"
#include "control/json.h"
#include "control/message.h"

int handover_begin(enum update_order order, struct error *err) {
    static const char *const lines[] = {[UPDATE_AUTOMATIC] = "automatic\n",
                                        [UPDATE_BY_HAND] = "by-hand\n",
                                        [UPDATE_OLDER] = "older\n"};
    char path[PATH_MAX];
    int fd = control_connect_stream(image_path(IMAGE_UPDATE_SOCKET, path));
    if (fd >= 0) {
        handover_send(fd, lines[order], strlen(lines[order]));
        return fd;
    }
    if (errno == ENOENT)
        error_set(err, "only a board that was written from an image takes updates; upgrade this "
                       "system with its package manager");
    else
        error_system(err, errno, "cannot reach %s", path);
    return -1;
}

bool handover_send(int fd, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t sent = send(fd, (const char *)bytes + done, size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        done += (size_t)MAX_OF(sent, 0);
    }
    return true;
}

struct update_answer handover_end(int fd) {
    shutdown(fd, SHUT_WR);
    char text[4 * ERROR_TEXT_SIZE] = "";
    size_t size = 0;
    for (ssize_t got; (got = read(fd, text + size, sizeof text - 1 - size)) > 0;)
        size += (size_t)got;
    close(fd);
    json_object *reply = json_tokener_parse(text);
    struct update_answer answer = {"failed", "the installer stopped half way; try again"};
    if (reply) {
        text_format(answer.code, sizeof answer.code, "%s", json_get_text(reply, "code"));
        text_format(answer.text, sizeof answer.text, "%s", json_get_text(reply, "text"));
    }
    json_object_put(reply);
    return answer;
}

bool update_answer_is(const struct update_answer *answer, const char *codes) {
    return text_has_word(codes, answer->code);
}
