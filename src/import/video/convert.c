/* "kmspin-video convert": writes a clip's converted copy, or the rest of it. A child decodes and
 * encodes in the sandbox. Only this process touches the cache. */
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/file.h"
#include "files/cache_writer.h"
#include "files/limits.h"
#include "video/commands.h"
#include "video/control.h"
#include "video/encoder.h"
#include "video/sandbox.h"
#include "video/shaper.h"

#define NICENESS 19
#define STEP_BYTES (8 * MEGABYTE) /* space is made for so much at a time */
#define SYNC_EVERY_NS (2 * NS_PER_S)

/* ---- The child. It writes records with their data or, after a failure, a record with no data and
 * then a struct error. ---- */

struct job {
    const struct clip_order *order;
    int64_t from_ns;
};

static bool encode_frames(const struct job *job, struct reader *reader, int fd, struct error *err) {
    const struct clip_order *order = job->order;
    struct size upright = {order->width_px, order->height_px};
    struct shaper *shaper = shaper_create(upright, &order->traits);
    struct encoder *encoder = encoder_create(size_turned(upright, order->screen_turns), err);
    g_autofree uint8_t *planes = g_malloc(clip_frame_bytes(upright.width_px, upright.height_px));
    enum step step = encoder ? STEP_FRAME : STEP_FAILED;
    while (step == STEP_FRAME && (step = reader_next(reader, err)) == STEP_FRAME) {
        if (reader->end_ns <= job->from_ns)
            continue;
        struct copy_record record = {0};
        struct yuv space;
        if (!shaper_run(shaper, reader, planes, &record.news, err) ||
            !encoder_begin_frame(encoder, &space, err))
            return false;
        yuv_turn(yuv_view(planes, shaper_size(shaper, reader)),
                 record.news.quarter_turns + order->screen_turns, space);
        record.news.start_ns = MAX_OF(reader->start_ns, job->from_ns);
        record.news.end_ns = reader->end_ns;
        record.news.quarter_turns = (4 - order->screen_turns) % 4;
        record.news.is_converted = true;
        const uint8_t *data = encoder_end_frame(encoder, &record, err);
        if (!data)
            return false;
        file_write_all(fd, &record, sizeof record);
        file_write_all(fd, data, record.data_bytes);
    }
    return step == STEP_END;
}

static void encode_in_child(const void *context, int fd) {
    const struct job *job = context;
    struct vfs_file file;
    struct reader reader;
    struct error err;
    if (vfs_open(job->order->subject, job->order->root, &file, &err) && sandbox_enter(&err) &&
        reader_open(&reader, &file, &err) && reader_start(&reader, reader_usual_threads(), &err) &&
        reader_approach(&reader, job->from_ns, &err)) {
        if (reader.facts.length_ns != job->order->traits.length_ns)
            error_temporary(&err, "it has changed");
        else if (encode_frames(job, &reader, fd, &err))
            return;
    }
    file_write_all(fd, &(struct copy_record){0}, sizeof(struct copy_record));
    file_write_all(fd, &err, sizeof err);
}

/* ---- The file ---- */

struct writer {
    int fd;
    struct clip_copy_header header;
    struct growing_copy growing;
    int64_t offset, allowed_bytes; /* where the next frame goes, and up to where there is space */
    int64_t done_ns, synced_at_ns;
};

static bool lack_space(struct error *err) {
    error_set(err,
              "the cache has no space for the converted copy; free some space, or use fewer or "
              "shorter clips");
    err->code = ENOSPC;
    return false;
}

static bool fail_to_write(struct error *err) {
    return errno == ENOSPC ? lack_space(err)
                           : error_system(err, errno, "cannot write to the cache");
}

static bool write_header(const struct writer *writer, struct error *err) {
    return (fdatasync(writer->fd) == 0 &&
            pwrite(writer->fd, &writer->header, sizeof writer->header, 0) ==
                sizeof writer->header &&
            fdatasync(writer->fd) == 0) ||
           fail_to_write(err);
}

/* Keeps the frames that an earlier run has written whole. The next frame will be a key frame. */
static bool resume(struct writer *writer, struct error *err) {
    struct copy copy = copy_open(writer->fd);
    struct clip_copy_header earlier;
    for (bool is_good = clip_copy_read_header(writer->fd, &earlier); is_good;)
        is_good = copy_pass(&copy);
    writer->offset = writer->allowed_bytes = copy.offset;
    writer->done_ns = copy.record.news.end_ns;
    return (ftruncate(writer->fd, writer->offset) == 0 || fail_to_write(err)) &&
           write_header(writer, err);
}

static bool append(struct writer *writer, const struct copy_record *record, const void *data,
                   struct error *err) {
    int64_t end = writer->offset + (int64_t)sizeof *record + record->data_bytes;
    if (end > writer->allowed_bytes) {
        writer->allowed_bytes = end + STEP_BYTES;
        if (!cache_make_space(writer->growing.path, writer->allowed_bytes - writer->offset,
                              &writer->growing))
            return lack_space(err);
    }
    if (lseek(writer->fd, writer->offset, SEEK_SET) < 0 ||
        !file_write_all(writer->fd, record, sizeof *record) ||
        !file_write_all(writer->fd, data, record->data_bytes))
        return fail_to_write(err);
    writer->offset = end;
    writer->done_ns = record->news.end_ns;
    if (clock_now_ns() - writer->synced_at_ns < SYNC_EVERY_NS)
        return true;
    writer->synced_at_ns = clock_now_ns();
    control_send(&(struct clip_news){.end_ns = writer->done_ns});
    return fdatasync(writer->fd) == 0 || fail_to_write(err);
}

static bool take_frame(struct writer *writer, struct child *child, struct error *err) {
    struct copy_record record;
    if (!child_read(child, &record, sizeof record) || record.data_bytes > COPY_FRAME_MAX_BYTES)
        return child_explain_end(child, err);
    if (record.data_bytes == 0) {
        if (!child_read(child, err, sizeof *err))
            child_explain_end(child, err);
        return false;
    }
    g_autofree void *data = g_malloc(record.data_bytes);
    return child_read(child, data, record.data_bytes) ? append(writer, &record, data, err)
                                                      : child_explain_end(child, err);
}

static bool write_rest(struct writer *writer, const struct clip_order *order, struct error *err) {
    struct child child = {0};
    bool ok = resume(writer, err) && control_send(&(struct clip_news){.end_ns = writer->done_ns}) &&
              child_start(&child, encode_in_child, &(struct job){order, writer->done_ns}, err);
    while (ok && writer->done_ns < order->traits.length_ns)
        ok = take_frame(writer, &child, err);
    child_stop(&child);
    writer->header.is_complete = true;
    return ok && write_header(writer, err);
}

bool video_convert(const struct clip_order *order, struct error *err) {
    setpriority(PRIO_PROCESS, 0, NICENESS);
    g_autofree char *root = g_canonicalize_filename(order->root[0] ? order->root : "/", NULL);
    struct writer writer = {open(order->copy, O_RDWR | O_CREAT | O_CLOEXEC, 0600),
                            copy_header_for(order, false),
                            .growing = {order->copy, writer.header.subject, root}};
    if (writer.fd < 0 || flock(writer.fd, LOCK_EX) != 0)
        return fail_to_write(err);
    if (write_rest(&writer, order, err))
        return true;
    /* A copy that does not fit would only take the space of other files. The file itself stays, as
     * a player may have it open. */
    if ((err->code == ENOSPC || !error_is_temporary(err)) && ftruncate(writer.fd, 0) != 0)
        fail_to_write(err);
    return false;
}
