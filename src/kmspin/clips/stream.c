#include "clips/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/file.h"

/* The times of two displays differ by less than this, so only a longer step back is a new start. */
#define STEP_BACK_NS (100 * NS_PER_MS)
#define JUMP_NS (NS_PER_S / 2)
/* The first frame also waits for the helper's libraries, and for the index of a clip in a zip. */
#define FIRST_FRAME_PATIENCE_NS (60 * NS_PER_S)
#define FRAME_PATIENCE_NS (5 * NS_PER_S)
#define DEATHS_ALLOWED 1
#define SOUND_CUE_WITHIN_NS (2 * NS_PER_MS)

static size_t frame_bytes(const struct stream *stream) {
    return clip_frame_bytes(stream->order.width_px, stream->order.height_px);
}

/* A helper starts at the stream's time 0, and hears of any later time as a jump. */
static void start_helper(struct stream *stream) {
    stream->received = stream->wishes.released = 0;
    stream->frame_number = -1;
    stream->sent_wishes = (struct clip_wishes){0};
    stream->wishes.jumps = stream->wishes.time_ns > 0;
    stream->valid_from_ns = stream->wishes.time_ns;
    stream->starved_since_ns = clock_now_ns();
    stream->sound_zero_ns = NEVER_NS;
    stream->has_failed =
        !process_start(&stream->process, "play", &stream->order, stream->ring_fd, &stream->error);
}

struct stream *stream_create(const struct picture *picture, const struct clip_order *order,
                             struct stream_counts *counts) {
    struct stream *stream = alloc_zeroed(1, sizeof *stream);
    *stream = (struct stream){picture, .order = *order, .clip_ns = -1, .counts = counts};
    size_t size = CLIP_RING_FRAMES * frame_bytes(stream);
    /* The seal keeps the helper from taking the memory away while a frame is read. */
    int fd = stream->ring_fd = memfd_create("kmspin-frames", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    void *ring = fd >= 0 && ftruncate(fd, (off_t)size) == 0 &&
                         fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW) == 0
                     ? mmap(NULL, size, PROT_READ, MAP_SHARED, fd, 0)
                     : MAP_FAILED;
    stream->has_failed = ring == MAP_FAILED;
    if (stream->has_failed) {
        error_system(&stream->error, errno, "there is no memory for its frames");
        return stream;
    }
    stream->ring = ring;
    start_helper(stream);
    return stream;
}

void stream_destroy(struct stream *stream) {
    process_stop(&stream->process);
    if (stream->ring)
        munmap((void *)stream->ring, CLIP_RING_FRAMES * frame_bytes(stream));
    file_close(&stream->ring_fd);
    free(stream);
}

/* ---- Taking frames ---- */

/* A single death never shows as a failure. */
static void revive(struct stream *stream) {
    process_stop(&stream->process);
    stream->has_failed = ++stream->deaths > DEATHS_ALLOWED;
    if (!stream->has_failed)
        start_helper(stream);
}

static bool is_possible(const struct stream *stream, const struct clip_news *news) {
    return stream->received - stream->wishes.released < CLIP_RING_FRAMES && news->start_ns >= 0 &&
           news->start_ns < news->end_ns && news->end_ns - news->start_ns <= CLIP_LENGTH_MAX_NS &&
           news->quarter_turns >= 0 && news->quarter_turns < 4;
}

static void receive(struct stream *stream) {
    for (struct clip_news news; !stream->has_failed;) {
        enum process_event event = process_read(&stream->process, &news, &stream->error);
        if (event == PROCESS_QUIET)
            return;
        if (event == PROCESS_FAILED) {
            stream->has_failed = true;
        } else if (event == PROCESS_NEWS && is_possible(stream, &news)) {
            stream->news[stream->received++ % CLIP_RING_FRAMES] = news;
            stream->starved_since_ns = 0;
        } else {
            if (event == PROCESS_NEWS)
                clip_explain_end(SIGSEGV, &stream->error);
            revive(stream);
        }
    }
}

static const struct clip_news *current_news(const struct stream *stream) {
    const struct clip_news *news = &stream->news[stream->wishes.released % CLIP_RING_FRAMES];
    return stream->received > 0 && news->end_ns > stream->valid_from_ns ? news : NULL;
}

static void fill_in_frame(struct stream *stream, const struct clip_news *news) {
    int64_t number = stream->wishes.released;
    const int sides_px[] = {stream->order.width_px, stream->order.height_px};
    stream->counts->shown++;
    if (stream->frame_number >= 0)
        stream->counts->dropped += (uint64_t)(number - stream->frame_number - 1);
    stream->frame_number = number;
    stream->frame = (struct clip_frame){picture_new_id(),
                                        sides_px[news->quarter_turns % 2],
                                        sides_px[1 - news->quarter_turns % 2],
                                        news->quarter_turns,
                                        news->is_bt709,
                                        news->is_full_range,
                                        stream->ring + (size_t)(number % CLIP_RING_FRAMES) *
                                                           frame_bytes(stream)};
}

static void advance(struct stream *stream, int64_t now_ns) {
    struct clip_wishes *wishes = &stream->wishes, *sent = &stream->sent_wishes;
    while (wishes->released + 1 < stream->received &&
           stream->news[(wishes->released + 1) % CLIP_RING_FRAMES].start_ns <= wishes->time_ns)
        wishes->released++;
    const struct clip_news *news = current_news(stream);
    if (news && stream->frame_number != wishes->released)
        fill_in_frame(stream, news);
    bool is_starved = !news || news->end_ns <= wishes->time_ns;
    if (!is_starved || !stream->starved_since_ns)
        stream->starved_since_ns = is_starved ? now_ns : 0;
    if (stream->process.pid &&
        (wishes->released != sent->released || wishes->jumps != sent->jumps) &&
        send(stream->process.control_fd, wishes, sizeof *wishes, MSG_DONTWAIT | MSG_NOSIGNAL) > 0)
        *sent = *wishes;
}

void stream_move_to(struct stream *stream, int64_t clip_ns, int64_t now_ns) {
    int64_t length_ns = stream->order.traits.length_ns, before_ns = stream->wishes.time_ns;
    bool starts =
        stream->clip_ns < 0 || clip_ns < stream->clip_ns - MIN_OF(STEP_BACK_NS, length_ns / 2);
    if (starts)
        stream->shift_ns = MAX_OF(before_ns - clip_ns + length_ns - 1, 0) / length_ns * length_ns;
    stream->clip_ns = clip_ns;
    receive(stream);
    int64_t time_ns = stream->wishes.time_ns = MAX_OF(clip_ns + stream->shift_ns, before_ns);
    int64_t reach_ns =
        stream->received ? stream->news[(stream->received - 1) % CLIP_RING_FRAMES].end_ns : 0;
    stream->wishes.jumps += time_ns >= reach_ns && (starts || time_ns - before_ns > JUMP_NS);
    if (starts && time_ns > before_ns) {
        stream->valid_from_ns = time_ns;
        stream->frame_number = -1; /* so that what is passed over does not count as dropped */
    }
    advance(stream, now_ns);
}

bool stream_catch_up(struct stream *stream, int64_t now_ns) {
    uint64_t serial = stream->frame.serial;
    receive(stream);
    advance(stream, now_ns);
    int64_t patience_ns = stream->received ? FRAME_PATIENCE_NS : FIRST_FRAME_PATIENCE_NS;
    if (!stream->has_failed && stream->starved_since_ns &&
        now_ns - stream->starved_since_ns > patience_ns) {
        clip_explain_end(SIGALRM, &stream->error);
        revive(stream);
    }
    return stream->frame.serial != serial;
}

const struct clip_frame *stream_frame(const struct stream *stream) {
    return current_news(stream) ? &stream->frame : NULL;
}

int64_t stream_frame_end_ns(const struct stream *stream) {
    const struct clip_news *news = current_news(stream);
    return news && !stream->starved_since_ns ? news->end_ns - stream->shift_ns : NEVER_NS;
}

bool stream_is_converted(const struct stream *stream) {
    return current_news(stream) && current_news(stream)->is_converted;
}

void stream_cue_sound(struct stream *stream, int64_t zero_ns) {
    int64_t before_ns = stream->sound_zero_ns;
    bool is_same = zero_ns == NEVER_NS || before_ns == NEVER_NS
                       ? zero_ns == before_ns
                       : llabs(zero_ns - before_ns) < SOUND_CUE_WITHIN_NS;
    if (!is_same && stream->process.pid &&
        send(stream->process.sound_fd, &zero_ns, sizeof zero_ns, MSG_DONTWAIT | MSG_NOSIGNAL) > 0)
        stream->sound_zero_ns = zero_ns;
}
