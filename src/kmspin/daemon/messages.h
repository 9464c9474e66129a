/* Lines that other programs put in the notice for a while, through the control socket. */
#pragma once

#include "base/error.h"

#define MESSAGES_MAX 8

enum message_kind {
    MESSAGE_NEWS,
    MESSAGE_WARNING,
    MESSAGE_LINK, /* its last word is shown as a QR code too */
};

struct message {
    char topic[32]; /* a new message replaces the message with the same topic */
    char text[400]; /* empty if this place is free */
    enum message_kind kind;
    int64_t seen_for_ns; /* how long to show it once the screen is lit; 0 after that starts */
    int64_t until_ns;
};

struct messages {
    struct message all[MESSAGES_MAX];
};

/* words is "TOPIC SECONDS TEXT". With no text, the topic's message is removed. */
bool messages_add(struct messages *messages, const char *words, enum message_kind kind,
                  int64_t now_ns, struct error *err);
void messages_update(struct messages *messages, bool is_lit, int64_t now_ns);
int64_t messages_wake_ns(const struct messages *messages);
