#include "loader/shader_record.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/file.h"
#include "control/message.h"
#include "loader/cache.h"

#define REMEMBERED_S 86400
#define EVENTS_MAX 16

/* A record is a sequence of these. */
struct event {
    uint64_t text_hash;
    int64_t harm; /* an enum shader_harm, or 0 for a pass */
    int64_t time_s;
    uint64_t boot_hash; /* a new boot may bring another GPU or driver */
    struct shader_cost cost;
};

void shader_record_suspect(const struct shader_traits *traits, struct shader_suspect *suspect) {
    cache_path(traits->record_key, ".shader", suspect->paths[0]);
    struct sockaddr_un socket;
    suspect->paths[1][0] = '\0';
    if (control_address(&socket, &(struct error){0}))
        text_format(suspect->paths[1], PATH_MAX, "%s.%016" PRIx64 ".shader", socket.sun_path,
                    traits->record_key);
    suspect->record_key = traits->record_key;
    suspect->text_hash = traits->text_hash;
}

static uint64_t boot_hash(void) {
    char id[40] = "";
    int fd = open("/proc/sys/kernel/random/boot_id", O_RDONLY | O_CLOEXEC);
    ssize_t size = read(fd, id, sizeof id);
    file_close(&fd);
    return digest_bytes(id, (size_t)MAX_OF(size, 0));
}

/* Returns how many events still hold for this text. */
static int read_events(const struct shader_suspect *subject, struct event events[EVENTS_MAX]) {
    int count = 0;
    for (int i = 0; i < COUNT_OF(subject->paths); i++) {
        int fd = open(subject->paths[i], O_RDONLY | O_CLOEXEC);
        for (struct event own; count < EVENTS_MAX && read(fd, &own, sizeof own) == sizeof own;)
            if (own.text_hash == subject->text_hash &&
                (own.harm ? llabs(time(NULL) - own.time_s) < REMEMBERED_S
                          : own.boot_hash == boot_hash()))
                events[count++] = own;
        file_close(&fd);
    }
    return count;
}

static void write_events(const struct shader_suspect *subject, int mode, const struct event *events,
                         int count) {
    if (mode == O_TRUNC)
        unlink(subject->paths[1]);
    bool is_written = false;
    for (int i = 0; !is_written && i < COUNT_OF(subject->paths); i++) {
        int fd = open(subject->paths[i], O_WRONLY | O_CREAT | O_CLOEXEC | mode, 0600);
        is_written = file_write_all(fd, events, (size_t)count * sizeof *events);
        file_close(&fd);
    }
}

struct shader_history shader_record_read(const struct shader_traits *traits) {
    struct shader_suspect subject;
    struct event events[EVENTS_MAX];
    struct shader_history history = {0};
    shader_record_suspect(traits, &subject);
    file_make_folders_for(subject.paths[0]);
    int64_t harm = 0;
    for (int i = read_events(&subject, events); i-- > 0;) {
        harm += events[i].harm;
        if (!events[i].harm)
            history = (struct shader_history){true, events[i].cost, false};
    }
    history.is_banned = harm >= HARM_CERTAIN;
    return history;
}

void shader_record_pass(const struct shader_traits *traits) {
    struct shader_suspect subject;
    struct event events[EVENTS_MAX + 1];
    shader_record_suspect(traits, &subject);
    int count = read_events(&subject, events);
    events[count] =
        (struct event){traits->text_hash, .boot_hash = boot_hash(), .cost = traits->cost};
    write_events(&subject, O_TRUNC, events, count + 1);
}

void shader_record_blame(const struct shader_suspect *suspect, enum shader_harm harm) {
    write_events(suspect, O_APPEND, &(struct event){suspect->text_hash, harm, .time_s = time(NULL)},
                 1);
}
