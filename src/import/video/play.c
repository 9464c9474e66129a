/* "kmspin-video play": decodes a clip into the ring, loop after loop, a few frames ahead of the
 * screen. It changes over to the converted copy at the start of the first loop after that is done.
 */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "video/commands.h"
#include "video/control.h"
#include "video/copy.h"
#include "video/sandbox.h"
#include "video/shaper.h"
#include "video/sound.h"

/* A decoder that is this far behind goes on from a later key frame, if there is one. Until then its
 * late frames are still shown, which is better than a picture that stands still. */
#define BEHIND_NS (NS_PER_S / 2)
#define SIGN_OF_LIFE_NS NS_PER_S

struct player {
    const struct clip_order *order;
    struct vfs_file file;
    struct reader reader; /* opened only if it is needed */
    struct shaper *shaper;
    struct copy copy;
    bool uses_copy;

    uint8_t *ring;
    struct clip_wishes wishes;
    int64_t jumps, sent, sent_at_ns;
    int64_t wanted_from_ns; /* frames that end before this are only decoded */
    int64_t loop_ns;        /* the stream's time at the start of this loop */
    int64_t position_ns;    /* in the clip, where the last frame ended */
};

static size_t frame_bytes(const struct clip_order *order) {
    return clip_frame_bytes(order->width_px, order->height_px);
}

/* Waits only while the ring is full. Returns false once kmspin has gone. */
static bool hear_wishes(struct player *player) {
    for (;;) {
        bool is_full = player->sent - player->wishes.released >= CLIP_RING_FRAMES;
        if (!is_full && poll(&(struct pollfd){CLIP_CONTROL_FD, POLLIN, 0}, 1, 0) <= 0)
            return true;
        if (read(CLIP_CONTROL_FD, &player->wishes, sizeof player->wishes) != sizeof player->wishes)
            return false;
    }
}

static bool open_reader(struct player *player, struct error *err) {
    const struct clip_order *order = player->order;
    player->shaper =
        shaper_create((struct size){order->width_px, order->height_px}, &order->traits);
    return reader_open(&player->reader, &player->file, err) &&
           (player->reader.facts.length_ns == order->traits.length_ns ||
            error_temporary(err, "it has changed while it was playing")) &&
           reader_start(&player->reader, reader_usual_threads(), err);
}

static bool go_to(struct player *player, int64_t time_ns, struct error *err) {
    int64_t length_ns = player->order->traits.length_ns, own_ns = time_ns % length_ns;
    bool is_new_loop = time_ns - own_ns != player->loop_ns || player->sent == 0;
    player->loop_ns = time_ns - own_ns;
    player->position_ns = own_ns;
    if (is_new_loop && !player->uses_copy && clip_copy_is_complete(player->copy.fd)) {
        player->uses_copy = true;
        avcodec_free_context(&player->reader.decoder);
    }
    if (!player->uses_copy)
        return (player->shaper || open_reader(player, err)) &&
               reader_approach(&player->reader, own_ns, err);
    copy_approach(&player->copy, own_ns);
    return true;
}

static bool follow_screen(struct player *player, struct error *err) {
    int64_t time_ns = player->wishes.time_ns,
            behind_ns = time_ns - player->loop_ns - player->position_ns;
    bool has_jumped = player->jumps != player->wishes.jumps;
    player->jumps = player->wishes.jumps;
    if (has_jumped)
        player->wanted_from_ns = time_ns;
    return behind_ns <= (has_jumped ? 0 : BEHIND_NS) || go_to(player, time_ns, err);
}

static bool send_frame(struct player *player, struct error *err) {
    const struct clip_order *order = player->order;
    const struct reader *reader = &player->reader;
    uint8_t *planes = player->ring + (size_t)(player->sent % CLIP_RING_FRAMES) * frame_bytes(order);
    struct clip_news news = player->copy.record.news;
    struct size upright = {order->width_px, order->height_px};
    if (player->uses_copy
            ? !copy_take_frame(&player->copy,
                               yuv_view(planes, size_turned(upright, news.quarter_turns)), err)
            : !shaper_run(player->shaper, reader, planes, &news, err))
        return false;
    news.start_ns = player->loop_ns + (player->uses_copy ? news.start_ns : reader->start_ns);
    news.end_ns = player->loop_ns + (player->uses_copy ? news.end_ns : reader->end_ns);
    player->sent++;
    player->sent_at_ns = clock_now_ns();
    control_send(&news);
    return true;
}

static bool play_frame(struct player *player, struct error *err) {
    int64_t length_ns = player->order->traits.length_ns;
    enum step step = player->uses_copy ? copy_next(&player->copy, length_ns, err)
                                       : reader_next(&player->reader, err);
    if (step != STEP_FRAME)
        return step == STEP_END && go_to(player, player->loop_ns + length_ns, err);
    int64_t end_ns = player->uses_copy ? player->copy.record.news.end_ns : player->reader.end_ns;
    player->position_ns = MAX_OF(player->position_ns, end_ns);
    bool is_wanted = player->loop_ns + end_ns > player->wanted_from_ns ||
                     clock_now_ns() - player->sent_at_ns > SIGN_OF_LIFE_NS;
    return !is_wanted || send_frame(player, err);
}

/* The clip may have been renamed since its copy was made. */
static void claim_copy(const struct clip_order *order, int fd) {
    struct clip_copy_header found, own = copy_header_for(order, true);
    if (!clip_copy_read_header(fd, &found) || !found.is_complete ||
        strcmp(found.subject, own.subject) == 0)
        return;
    int writable = open(order->copy, O_WRONLY | O_CLOEXEC);
    file_write_all(writable, &own, sizeof own);
    file_close(&writable);
}

bool video_play(const struct clip_order *order, struct error *err) {
    if (order->traits.has_sound)
        sound_start(order);
    close(CLIP_SOUND_FD);
    /* The copy's file is made now if need be, as the sandbox will not allow it to be opened later.
     */
    struct player player = {
        order, .copy = copy_open(open(order->copy, O_RDONLY | O_CREAT | O_CLOEXEC, 0600)),
        .sent_at_ns = clock_now_ns()};
    claim_copy(order, player.copy.fd);
    player.ring = mmap(NULL, CLIP_RING_FRAMES * frame_bytes(order), PROT_READ | PROT_WRITE,
                       MAP_SHARED, CLIP_RING_FD, 0);
    if (player.ring == MAP_FAILED)
        return error_system(err, errno, "cannot share its frames");
    bool ok = vfs_open(order->subject, order->root, &player.file, err) && sandbox_enter(err) &&
              go_to(&player, 0, err);
    while (ok && hear_wishes(&player))
        ok = follow_screen(&player, err) && play_frame(&player, err);
    return ok;
}
