#include "video/shaper.h"

#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
#include <string.h>

#include "base/look.h"
#include "files/limits.h"
#include "video/tone_map.h"

/* How the numbers of a YUV frame stand for colours. */
struct coding {
    int matrix; /* an SWS_CS_ constant */
    int is_full_range;
};

/* A scaler, and what it was last set up for. */
struct scaler {
    struct SwsContext *context;
    int key[10];
};

struct shaper {
    struct size size;
    struct clip_traits traits;
    struct scaler to_rgba, to_yuv;
    AVFrame *source; /* the part of the reader's frame that is shown */
    AVFrame *rgba, *deep, *scaled;
    struct tone_map *tone_map;
};

static const struct coding limited_bt709 = {SWS_CS_ITU709, false};

struct shaper *shaper_create(struct size size, const struct clip_traits *traits) {
    struct shaper shaper = {size,
                            *traits,
                            .source = av_frame_alloc(),
                            av_frame_alloc(),
                            av_frame_alloc(),
                            av_frame_alloc()};
    if (!shaper.source || !shaper.rgba || !shaper.deep || !shaper.scaled)
        g_error("failed to allocate a frame");
    return g_memdup2(&shaper, sizeof shaper);
}

struct size shaper_size(const struct shaper *shaper, const struct reader *reader) {
    return size_turned(shaper->size, reader->orientation.quarter_turns);
}

bool frame_is_artwork(const AVFrame *frame) {
    return av_pix_fmt_desc_get(frame->format)->flags &
           (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_ALPHA);
}

/* A clip that does not name its matrix gets the usual one for its size, as in other players. */
static struct coding coding_of(const AVFrame *frame) {
    bool is_hd = frame->width >= 1280 || frame->height > 576;
    bool is_bt601 = frame->colorspace == AVCOL_SPC_BT470BG ||
                    frame->colorspace == AVCOL_SPC_SMPTE170M ||
                    frame->colorspace == AVCOL_SPC_FCC ||
                    (frame->colorspace == AVCOL_SPC_UNSPECIFIED && !is_hd);
    bool is_jpeg = strncmp(av_get_pix_fmt_name(frame->format), "yuvj", 4) == 0;
    return (struct coding){is_bt601 ? SWS_CS_ITU601 : SWS_CS_ITU709,
                           is_jpeg || frame->color_range == AVCOL_RANGE_JPEG};
}

/* ---- Scaling ---- */

static bool allocate(AVFrame *frame, enum AVPixelFormat format, struct size size) {
    if (frame->data[0] && frame->width == size.width_px && frame->height == size.height_px)
        return true;
    av_frame_unref(frame);
    frame->format = format;
    frame->width = size.width_px;
    frame->height = size.height_px;
    return av_frame_get_buffer(frame, 0) >= 0;
}

static bool scale(struct scaler *scaler, const AVFrame *from, struct coding from_coding,
                  AVFrame *to, struct coding to_coding) {
    const int key[] = {
        from->width, from->height, from->format, from_coding.matrix, from_coding.is_full_range,
        to->width,   to->height,   to->format,   to_coding.matrix,   to_coding.is_full_range};
    if (!scaler->context || memcmp(key, scaler->key, sizeof key) != 0) {
        memcpy(scaler->key, key, sizeof key);
        sws_freeContext(scaler->context);
        /* Enlarged artwork would get a halo from the bicubic filter. */
        int flags = !frame_is_artwork(from) && !frame_is_artwork(to)
                        ? SWS_BICUBIC
                        : (to->width > from->width ? SWS_BILINEAR : SWS_BICUBIC) |
                              SWS_ACCURATE_RND | SWS_FULL_CHR_H_INP | SWS_FULL_CHR_H_INT;
        scaler->context = sws_getContext(from->width, from->height, from->format, to->width,
                                         to->height, to->format, flags, NULL, NULL, NULL);
        if (!scaler->context)
            return false;
        sws_setColorspaceDetails(scaler->context, sws_getCoefficients(from_coding.matrix),
                                 from_coding.is_full_range, sws_getCoefficients(to_coding.matrix),
                                 to_coding.is_full_range, 0, 1 << 16, 1 << 16);
    }
    return sws_scale(scaler->context, (const uint8_t *const *)from->data, from->linesize, 0,
                     from->height, to->data, to->linesize) > 0;
}

static bool make_rgba(struct shaper *shaper, const AVFrame *from, struct coding coding) {
    return allocate(shaper->rgba, AV_PIX_FMT_RGBA, (struct size){from->width, from->height}) &&
           scale(&shaper->to_rgba, from, coding, shaper->rgba, coding);
}

AVFrame *shaper_to_rgba(struct shaper *shaper, const struct reader *reader, struct error *err) {
    bool ok = make_rgba(shaper, reader->frame, coding_of(reader->frame)) || limits_no_memory(err);
    return ok ? shaper->rgba : NULL;
}

static void flatten(AVFrame *rgba, uint32_t backing) {
    const int behind[] = {(int)(backing >> 16 & 255), (int)(backing >> 8 & 255),
                          (int)(backing & 255)};
    for (int y = 0; y < rgba->height; y++) {
        uint8_t *pixel = rgba->data[0] + (ptrdiff_t)y * rgba->linesize[0];
        for (int x = 0; x < rgba->width; x++, pixel += 4)
            for (int i = 0; i < 3 && pixel[3] < 255; i++)
                pixel[i] =
                    (uint8_t)((pixel[i] * pixel[3] + behind[i] * (255 - pixel[3]) + 127) / 255);
    }
}

/* ---- Fitting ---- */

static int even_within(double side_px, int most_px) {
    return (int)CLAMP_TO(2 * lround(side_px / 2), 2, most_px);
}

/* wider is the clip's aspect ratio over the face's, as they are stored. */
static bool crop(AVFrame *source, double wider) {
    source->crop_left = source->crop_right =
        (size_t)(source->width * fmax(1 - 1 / wider, 0) / 4) * 2;
    source->crop_top = source->crop_bottom = (size_t)(source->height * fmax(1 - wider, 0) / 4) * 2;
    return av_frame_apply_cropping(source, AV_FRAME_CROP_UNALIGNED) >= 0;
}

/* Fills the frame with the backing, which is a grey, and returns the part that the clip covers. */
static struct yuv add_bars(struct yuv whole, double wider, uint32_t backing, struct coding coding) {
    struct size inner = {even_within(whole.size.width_px * wider, whole.size.width_px),
                         even_within(whole.size.height_px / wider, whole.size.height_px)};
    int left_px = (whole.size.width_px - inner.width_px) / 4 * 2,
        top_px = (whole.size.height_px - inner.height_px) / 4 * 2;
    int grey = (int)(backing >> 8 & 255);
    struct yuv part = whole;
    part.size = inner;
    for (int plane = 0; plane < 3; plane++) {
        int shift = !!plane, luma = coding.is_full_range ? grey : 16 + grey * 219 / 255;
        memset(whole.planes[plane], plane ? 128 : luma,
               (size_t)whole.pitches[plane] * (size_t)(whole.size.height_px >> shift));
        part.planes[plane] += (top_px >> shift) * whole.pitches[plane] + (left_px >> shift);
    }
    return part;
}

static struct yuv flipped(struct yuv view) {
    for (int plane = 0; plane < 3; plane++) {
        view.planes[plane] +=
            (ptrdiff_t)((view.size.height_px >> !!plane) - 1) * view.pitches[plane];
        view.pitches[plane] = -view.pitches[plane];
    }
    return view;
}

/* libswscale may write past the end of a row, so it never writes into the player's frame. */
static bool convert(struct shaper *shaper, const struct reader *reader, struct yuv to) {
    AVFrame *from = shaper->source;
    struct coding coding = coding_of(reader->frame);
    if (frame_is_artwork(from)) {
        if (!make_rgba(shaper, from, coding))
            return false;
        flatten(shaper->rgba, shaper->traits.backing);
        from = shaper->rgba;
        coding = limited_bt709;
    } else if (tone_map_is_needed(from)) {
        if (!shaper->tone_map)
            shaper->tone_map = tone_map_create(from, coding.is_full_range, reader->peak_nits);
        if (!allocate(shaper->deep, AV_PIX_FMT_YUV420P10, to.size) ||
            !scale(&shaper->to_yuv, from, coding, shaper->deep, coding))
            return false;
        tone_map_apply(shaper->tone_map, shaper->deep, to.planes, to.pitches);
        return true;
    }
    if ((from->format != AV_PIX_FMT_YUV420P && from->format != AV_PIX_FMT_YUVJ420P) ||
        from->width != to.size.width_px || from->height != to.size.height_px) {
        if (!allocate(shaper->scaled, AV_PIX_FMT_YUV420P, to.size) ||
            !scale(&shaper->to_yuv, from, coding, shaper->scaled, coding))
            return false;
        from = shaper->scaled;
    }
    yuv_turn(yuv_of_frame(from), 0, to);
    return true;
}

bool shaper_run(struct shaper *shaper, const struct reader *reader, uint8_t *planes,
                struct clip_news *news, struct error *err) {
    const AVFrame *frame = reader->frame;
    bool is_recoded = frame_is_artwork(frame) || tone_map_is_needed(frame);
    struct coding coding = is_recoded ? limited_bt709 : coding_of(frame);
    *news = (struct clip_news){.quarter_turns = reader->orientation.quarter_turns,
                               .is_bt709 = coding.matrix == SWS_CS_ITU709,
                               .is_full_range = coding.is_full_range};
    double wider = reader_aspect(reader) * shaper->size.height_px / shaper->size.width_px;
    wider = news->quarter_turns % 2 ? 1 / wider : wider;
    enum fit fit = is_same_shape(wider, 1) ? FIT_STRETCH : (enum fit)shaper->traits.fit;
    struct yuv to = yuv_view(planes, shaper_size(shaper, reader));
    if (fit == FIT_CONTAIN)
        to = add_bars(to, wider, shaper->traits.backing, coding);
    bool ok = av_frame_ref(shaper->source, frame) >= 0 &&
              (fit != FIT_COVER || crop(shaper->source, wider)) &&
              convert(shaper, reader, reader->orientation.is_flipped ? flipped(to) : to);
    av_frame_unref(shaper->source);
    return ok || limits_no_memory(err);
}
