#include "daemon/messages.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"

#define SHOWN_MAX_S 3600
/* A message expires after this long if the screen is not lit, so that last night's news is not
 * shown in the morning. */
#define STALE_AFTER_NS (300 * NS_PER_S)

/* Returns the place that has this topic, or else a free place, or else the place whose message
 * expires first. */
static struct message *place_for(struct messages *messages, const char *topic) {
    struct message *place = messages->all;
    for (struct message *each = place; each < messages->all + MESSAGES_MAX; each++) {
        if (strcmp(each->topic, topic) == 0)
            return each;
        if (each->until_ns < place->until_ns)
            place = each;
    }
    return place;
}

/* Sorting by topic keeps the lines of "stick", "stick-1" and "stick-2" together. Free places go
 * last. */
static int by_topic(const void *one, const void *other) {
    const char *a = ((const struct message *)one)->topic,
               *b = ((const struct message *)other)->topic;
    return a[0] && b[0] ? strcmp(a, b) : !a[0] - !b[0];
}

bool messages_add(struct messages *messages, const char *words, enum message_kind kind,
                  int64_t now_ns, struct error *err) {
    struct message message = {.kind = kind, .until_ns = now_ns + STALE_AFTER_NS};
    int length = (int)strcspn(words, " ");
    char *text;
    long seconds = strtol(words + length, &text, 10);
    if (length == 0 || !text_format(message.topic, sizeof message.topic, "%.*s", length, words) ||
        seconds < 1 || seconds > SHOWN_MAX_S)
        return error_set(err, "a message needs a short topic, and seconds from 1 to %d",
                         SHOWN_MAX_S);
    message.seen_for_ns = seconds * NS_PER_S;
    text_format(message.text, sizeof message.text, "%s", text + strspn(text, " "));
    text_make_printable(message.text); /* it may have been cut within a character */
    *place_for(messages, message.topic) = message;
    qsort(messages->all, MESSAGES_MAX, sizeof message, by_topic);
    return true;
}

void messages_update(struct messages *messages, bool is_lit, int64_t now_ns) {
    for (struct message *each = messages->all; each < messages->all + MESSAGES_MAX; each++) {
        if (!each->text[0] || now_ns >= each->until_ns) {
            *each = (struct message){0};
        } else if (is_lit && each->seen_for_ns) {
            each->until_ns = now_ns + each->seen_for_ns;
            each->seen_for_ns = 0;
        }
    }
}

int64_t messages_wake_ns(const struct messages *messages) {
    int64_t wake_ns = NEVER_NS;
    for (const struct message *each = messages->all; each < messages->all + MESSAGES_MAX; each++)
        if (each->text[0])
            wake_ns = MIN_OF(wake_ns, each->until_ns);
    return wake_ns;
}
