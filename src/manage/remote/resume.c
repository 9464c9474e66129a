#include "remote/resume.h"

#include <string.h>

#include "base/clock.h"
#include "remote/lock.h"
#include "remote/upload.h"

#define TOKEN_MAX_BYTES 64
#define SLOTS_MAX 32
#define KEPT_NS (1800 * NS_PER_S)
#define HANDOVER_WAITS_NS (5 * NS_PER_S)

struct slot {
    char token[TOKEN_MAX_BYTES + 1]; /* empty if the slot is free */
    uint64_t path_hash;
    struct request *active; /* the request that is sending, or NULL */
    struct upload *paused;
    bool is_done;
    int64_t until_ns;
};

static GMutex lock;
static GCond has_ended;
static struct slot slots[SLOTS_MAX];

static void clear(struct slot *slot) {
    upload_discard(slot->paused);
    *slot = (struct slot){0};
}

static struct slot *find(const char *token) {
    for (struct slot *slot = slots; token[0] && slot < slots + SLOTS_MAX; slot++)
        if (strcmp(slot->token, token) == 0)
            return slot;
    return NULL;
}

/* A phone that has lost its Wi-Fi sends no goodbye, so its old connection is closed here. Returns
 * false if that request is still storing the file. Call it with the lock held. */
static bool take_over(struct request *request, const char *token) {
    int64_t until_us = (clock_now_ns() + HANDOVER_WAITS_NS) / NS_PER_US;
    for (const struct slot *slot; (slot = find(token)) && slot->active;) {
        shutdown(
            MHD_get_connection_info(slot->active->connection, MHD_CONNECTION_INFO_CONNECTION_FD)
                ->connect_fd,
            SHUT_RDWR);
        if (!g_cond_wait_until(&has_ended, &lock, until_us))
            return reply_refusal(request, MHD_HTTP_SERVICE_UNAVAILABLE,
                                 "the board is still storing that file; ask again");
    }
    return true;
}

/* A finished upload gives way before a paused upload, and an older before a newer. */
static struct slot *make_room(void) {
    struct slot *best = NULL;
    for (struct slot *slot = slots; slot < slots + SLOTS_MAX; slot++)
        if (!slot->active &&
            (!best ||
             (!slot->paused != !best->paused ? !slot->paused : slot->until_ns < best->until_ns)))
            best = slot;
    return best;
}

/* Returns the upload that the request goes on with, which is NULL for a new upload. */
static struct upload *claim(struct request *request, const char *token, int64_t offset) {
    LOCK_UNTIL_RETURN(&lock);
    if (!take_over(request, token))
        return NULL;
    struct slot *slot = find(token);
    uint64_t path_hash = hash_text(HASH_START, request->path);
    if (offset &&
        !(slot && slot->paused && slot->paused->bytes == offset && slot->path_hash == path_hash)) {
        reply_coded(request, MHD_HTTP_CONFLICT, "offset",
                    "that much of the file has not arrived; ask how much has");
        return NULL;
    }
    struct upload *upload = offset ? g_steal_pointer(&slot->paused) : NULL;
    slot = slot ? slot : make_room();
    if (slot) {
        clear(slot);
        *slot = (struct slot){.path_hash = path_hash, .active = request};
        g_strlcpy(slot->token, token, sizeof slot->token);
    }
    return upload;
}

void resume_begin(struct request *request, int64_t bytes) {
    const char *token = request_option(request, "upload");
    int64_t offset = request_number(request, "offset", 0);
    if (strlen(token) > TOKEN_MAX_BYTES)
        reply_refusal(request, MHD_HTTP_BAD_REQUEST, "an upload's name has at most %d bytes",
                      TOKEN_MAX_BYTES);
    else if (token[0] || offset)
        request->upload = claim(request, token, offset);
    if (!request->status && !request->upload)
        upload_begin_file(request, bytes);
}

void resume_end(struct request *request) {
    LOCK_UNTIL_RETURN(&lock);
    for (struct slot *slot = slots; slot < slots + SLOTS_MAX; slot++) {
        if (slot->active != request)
            continue;
        slot->active = NULL;
        slot->is_done = request->status && request->status < MHD_HTTP_BAD_REQUEST;
        slot->paused = request->status ? NULL : g_steal_pointer(&request->upload);
        slot->until_ns = clock_now_ns() + KEPT_NS;
        g_cond_broadcast(&has_ended);
    }
}

void resume_expire(int64_t now_ns) {
    LOCK_UNTIL_RETURN(&lock);
    for (struct slot *slot = slots; slot < slots + SLOTS_MAX; slot++)
        if (!slot->active && slot->until_ns <= now_ns)
            clear(slot);
}

static void reply_progress(struct request *request, const struct slot *slot) {
    json_object *body = json_object_new_object();
    json_set_count(body, "bytes", slot && slot->paused ? slot->paused->bytes : 0);
    json_set_flag(body, "done", slot && slot->is_done);
    reply_json(request, MHD_HTTP_OK, body);
}

void resume_get(struct request *request) {
    LOCK_UNTIL_RETURN(&lock);
    if (take_over(request, request->path))
        reply_progress(request, find(request->path));
}

void resume_cancel(struct request *request) {
    LOCK_UNTIL_RETURN(&lock);
    if (!take_over(request, request->path))
        return;
    struct slot *slot = find(request->path);
    if (slot && !slot->is_done)
        clear(slot);
    reply_progress(request, slot);
}
