#include "video/encoder.h"

#include <libavutil/intreadwrite.h>
#include <math.h>

#include "files/limits.h"

#define KEY_FRAME_EVERY 30
/* The quantiser follows the luma's signal-to-noise ratio, which is to stay between these two. */
#define LEAST_DB 42.0
#define MOST_DB 44.0
#define QUANTISER_FIRST 2
#define QUANTISER_MAX 6 /* beyond this, smooth areas show blocks whatever the ratio says */
#define FLAT_WEIGHT 16

struct encoder {
    AVCodecContext *codec;
    AVFrame *frame;
    AVPacket *packet;
    int quantiser;
};

/* The standard's own matrix would blur the small print in key frames. */
static uint16_t *flat_matrix(void) {
    uint16_t *matrix = av_malloc(64 * sizeof *matrix);
    for (int i = 0; matrix && i < 64; i++)
        matrix[i] = i ? FLAT_WEIGHT : 8;
    return matrix;
}

struct encoder *encoder_create(struct size size, struct error *err) {
    const AVCodec *mpeg2 = avcodec_find_encoder(AV_CODEC_ID_MPEG2VIDEO);
    struct encoder encoder = {avcodec_alloc_context3(mpeg2), av_frame_alloc(), av_packet_alloc(),
                              QUANTISER_FIRST};
    AVCodecContext *codec = encoder.codec;
    if (!codec || !encoder.frame || !encoder.packet) {
        limits_no_memory(err);
        return NULL;
    }
    encoder.frame->width = codec->width = size.width_px;
    encoder.frame->height = codec->height = size.height_px;
    encoder.frame->format = codec->pix_fmt = AV_PIX_FMT_YUV420P;
    encoder.frame->pts = 0;
    codec->time_base = (AVRational){1, 25}; /* the records have the real times */
    codec->gop_size = KEY_FRAME_EVERY;
    codec->max_b_frames = 0;
    codec->qmin = 1;
    codec->flags |= AV_CODEC_FLAG_QSCALE | AV_CODEC_FLAG_PSNR | AV_CODEC_FLAG_LOW_DELAY;
    codec->strict_std_compliance = FF_COMPLIANCE_UNOFFICIAL; /* which allows a side of 4096 */
    codec->intra_matrix = flat_matrix();
    codec->thread_count = reader_usual_threads();
    int code = avcodec_open2(codec, mpeg2, NULL);
    if (code >= 0 && (code = av_frame_get_buffer(encoder.frame, 0)) >= 0)
        return g_memdup2(&encoder, sizeof encoder);
    error_system(err, AVUNERROR(code), "the encoder does not start");
    return NULL;
}

bool encoder_begin_frame(struct encoder *encoder, struct yuv *space, struct error *err) {
    if (av_frame_make_writable(encoder->frame) < 0)
        return limits_no_memory(err);
    *space = yuv_of_frame(encoder->frame);
    return true;
}

/* The packet's statistics have the luma's sum of squared errors from their eighth byte on. */
static void steer_quantiser(struct encoder *encoder) {
    size_t size = 0;
    const uint8_t *stats =
        av_packet_get_side_data(encoder->packet, AV_PKT_DATA_QUALITY_STATS, &size);
    if (size < 16)
        return;
    double error = (double)AV_RL64(stats + 8) / encoder->codec->width / encoder->codec->height;
    double ratio_db = 10 * log10(255.0 * 255 / fmax(error, 1e-6));
    encoder->quantiser += (ratio_db > MOST_DB) - (ratio_db < LEAST_DB);
    encoder->quantiser = CLAMP_TO(encoder->quantiser, 1, QUANTISER_MAX);
}

const uint8_t *encoder_end_frame(struct encoder *encoder, struct copy_record *record,
                                 struct error *err) {
    encoder->frame->quality = encoder->quantiser * FF_QP2LAMBDA;
    int code = avcodec_send_frame(encoder->codec, encoder->frame);
    if (code < 0 || (code = avcodec_receive_packet(encoder->codec, encoder->packet)) < 0) {
        error_system(err, AVUNERROR(code), "the encoder has failed");
        return NULL;
    }
    encoder->frame->pts++;
    steer_quantiser(encoder);
    record->data_bytes = (uint32_t)encoder->packet->size;
    record->is_key = encoder->packet->flags & AV_PKT_FLAG_KEY;
    record->checksum = copy_checksum(record, encoder->packet->data);
    return encoder->packet->data;
}
