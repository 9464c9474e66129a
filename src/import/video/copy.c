#include "video/copy.h"

#include <errno.h>
#include <unistd.h>

#include "base/digest.h"
#include "files/limits.h"

#define FIRST_RECORD ((int64_t)sizeof(struct clip_copy_header))

uint64_t copy_checksum(const struct copy_record *record, const void *data) {
    return hash_bytes(digest_bytes(data, record->data_bytes), &record->news,
                      sizeof *record - offsetof(struct copy_record, news));
}

struct copy copy_open(int fd) {
    struct copy copy = {fd, FIRST_RECORD, .packet = av_packet_alloc(), .frame = av_frame_alloc()};
    if (!copy.packet || !copy.frame)
        g_error("failed to allocate a frame");
    return copy;
}

struct clip_copy_header copy_header_for(const struct clip_order *order, bool is_complete) {
    struct clip_copy_header header = {CLIP_COPY_VERSION, is_complete, order->source_bytes, ""};
    g_autofree char *subject = g_canonicalize_filename(order->subject, NULL);
    text_format(header.subject, sizeof header.subject, "%s", subject);
    return header;
}

static bool read_record(const struct copy *copy, int64_t offset, struct copy_record *record) {
    return pread(copy->fd, record, sizeof *record, offset) == sizeof *record &&
           record->data_bytes <= COPY_FRAME_MAX_BYTES;
}

bool copy_pass(struct copy *copy) {
    struct copy_record record;
    AVPacket *packet = copy->packet;
    int64_t data_at = copy->offset + (int64_t)sizeof record;
    av_packet_unref(packet);
    if (!read_record(copy, copy->offset, &record))
        return false;
    if (av_new_packet(packet, (int)record.data_bytes) < 0)
        g_error("failed to allocate a packet");
    if (pread(copy->fd, packet->data, record.data_bytes, data_at) != packet->size ||
        copy_checksum(&record, packet->data) != record.checksum)
        return false;
    copy->record = record;
    copy->offset = data_at + record.data_bytes;
    return true;
}

static bool blame_copy(struct error *err) {
    return error_system(err, CLIP_COPY_IS_DAMAGED, "its converted copy is damaged");
}

/* There are no B-frames, so each packet gives its own frame at once. */
static bool open_decoder(struct copy *copy) {
    const AVCodec *codec = avcodec_find_decoder(AV_CODEC_ID_MPEG2VIDEO);
    if (!(copy->decoder = avcodec_alloc_context3(codec)))
        return false;
    copy->decoder->flags |= AV_CODEC_FLAG_LOW_DELAY;
    copy->decoder->thread_count = reader_usual_threads();
    copy->decoder->thread_type = FF_THREAD_SLICE;
    return avcodec_open2(copy->decoder, codec, NULL) >= 0;
}

enum step copy_next(struct copy *copy, int64_t length_ns, struct error *err) {
    if (copy->record.news.end_ns >= length_ns)
        return STEP_END;
    int code = copy->decoder || open_decoder(copy) ? 0 : AVERROR(ENOMEM);
    if (code >= 0)
        code = copy_pass(copy) ? avcodec_send_packet(copy->decoder, copy->packet)
                               : AVERROR_INVALIDDATA;
    if (code >= 0)
        code = avcodec_receive_frame(copy->decoder, copy->frame);
    if (code >= 0)
        return STEP_FRAME;
    if (code == AVERROR(ENOMEM))
        limits_no_memory(err);
    else
        blame_copy(err);
    return STEP_FAILED;
}

void copy_approach(struct copy *copy, int64_t time_ns) {
    if (time_ns < copy->record.news.end_ns) {
        copy->offset = FIRST_RECORD;
        copy->record.news.end_ns = 0;
    }
    struct copy_record record;
    for (int64_t offset = copy->offset;
         read_record(copy, offset, &record) && record.news.start_ns <= time_ns;
         offset += (int64_t)sizeof record + record.data_bytes)
        copy->offset = record.is_key ? offset : copy->offset;
}

bool copy_take_frame(const struct copy *copy, struct yuv to, struct error *err) {
    struct yuv from = yuv_of_frame(copy->frame);
    if (from.size.width_px != to.size.width_px || from.size.height_px != to.size.height_px ||
        copy->frame->format != AV_PIX_FMT_YUV420P)
        return blame_copy(err);
    yuv_turn(from, 0, to);
    return true;
}
