/* Hands an update to kmspin-update, which runs as root behind a socket. What is sent is a line that
 * says who wants the update, and then the update's bytes. The answer is a JSON object with a "code"
 * and a "text". */
#pragma once

#include "base/error.h"

enum update_order {
    UPDATE_AUTOMATIC, /* from a file or a link that may have been there for a long time */
    UPDATE_BY_HAND,   /* also an update that has failed before */
    UPDATE_OLDER,     /* also an older version */
};

struct update_answer {
    /* "waiting" for the restart, or "running" already. Otherwise why it was refused: "bad_file",
     * "cut_short", "other_board", "older", "failed_before", "busy", "no_space" or "failed". */
    char code[32];
    char text[ERROR_TEXT_SIZE];
};

/* Returns a descriptor, or -1 on a system that takes no updates. */
int handover_begin(enum update_order order, struct error *err);

/* Returns false once the answer is ready, and no more bytes are wanted. */
bool handover_send(int fd, const void *bytes, size_t size);

/* Waits for the answer, and closes the descriptor. */
struct update_answer handover_end(int fd);

/* codes is a list with spaces between the codes. */
bool update_answer_is(const struct update_answer *answer, const char *codes);
