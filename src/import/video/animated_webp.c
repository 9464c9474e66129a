#include "video/animated_webp.h"

#include <libavutil/imgutils.h>
#include <string.h>
#include <webp/demux.h>

#include "files/limits.h"

/* Browsers show a frame that asks for next to no time for a tenth of a second. */
#define TOO_SHORT_MS 10
#define USUAL_MS 100

struct animated_webp {
    WebPAnimDecoder *decoder;
    WebPAnimInfo info;
    int decoded;
    int64_t time_ns;
};

bool animated_webp_recognises(struct vfs_file *file) {
    char head[12];
    return vfs_read_at(file, 0, head, sizeof head) == sizeof head &&
           memcmp(head + 8, "WEBP", 4) == 0;
}

static int64_t duration_ns(const WebPIterator *frame) {
    return (frame->duration <= TOO_SHORT_MS ? USUAL_MS : frame->duration) * NS_PER_MS;
}

/* The bytes stay for as long as the process. */
static bool read_whole(struct vfs_file *file, WebPData *data, struct error *err) {
    if (file->size > PICTURE_MAX_BYTES)
        return error_set(err, "the file is over the limit of %d MB; save it as MP4",
                         (int)(PICTURE_MAX_BYTES / MEGABYTE));
    if (!limits_allow_memory(file->size, err))
        return false;
    *data = (WebPData){g_malloc((size_t)file->size), (size_t)file->size};
    return vfs_read_at(file, 0, (void *)data->bytes, data->size) == file->size ||
           error_temporary(err, "cannot read it at the moment");
}

static bool measure(const WebPData *data, struct clip_facts *facts, struct error *err) {
    WebPDemuxer *demuxer = WebPDemux(data);
    if (!demuxer)
        return error_set(err, CUT_SHORT);
    *facts = (struct clip_facts){0, (int)WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_WIDTH),
                                 (int)WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_HEIGHT)};
    WebPIterator frame;
    for (bool is_there = WebPDemuxGetFrame(demuxer, 1, &frame); is_there;
         is_there = WebPDemuxNextFrame(&frame))
        facts->length_ns += duration_ns(&frame);
    WebPDemuxDelete(demuxer);
    return limits_allow_picture(facts->width_px, facts->height_px, 16, err);
}

struct animated_webp *animated_webp_open(struct vfs_file *file, struct clip_facts *facts,
                                         struct error *err) {
    WebPData data = {0};
    if (!read_whole(file, &data, err) || !measure(&data, facts, err))
        return NULL;
    struct animated_webp webp = {.decoder = WebPAnimDecoderNew(&data, NULL)};
    if (webp.decoder && WebPAnimDecoderGetInfo(webp.decoder, &webp.info))
        return g_memdup2(&webp, sizeof webp);
    limits_damaged("bad WebP data", "copy or save it again", err);
    return NULL;
}

int animated_webp_decode(struct animated_webp *webp, AVFrame *frame) {
    uint8_t *canvas;
    WebPIterator about;
    if (!WebPAnimDecoderHasMoreFrames(webp->decoder))
        return AVERROR_EOF;
    if (!WebPAnimDecoderGetNext(webp->decoder, &canvas, &(int){0}) ||
        !WebPDemuxGetFrame(WebPAnimDecoderGetDemuxer(webp->decoder), ++webp->decoded, &about))
        return AVERROR_INVALIDDATA;
    frame->format = AV_PIX_FMT_RGBA;
    frame->width = (int)webp->info.canvas_width;
    frame->height = (int)webp->info.canvas_height;
    frame->best_effort_timestamp = webp->time_ns;
    webp->time_ns += duration_ns(&about);
    int code = av_frame_get_buffer(frame, 0);
    if (code >= 0)
        av_image_copy_plane(frame->data[0], frame->linesize[0], canvas, 4 * frame->width,
                            4 * frame->width, frame->height);
    return code;
}

void animated_webp_rewind(struct animated_webp *webp) {
    WebPAnimDecoderReset(webp->decoder);
    webp->decoded = 0;
    webp->time_ns = 0;
}
