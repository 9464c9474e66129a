/* WebP. Only the first frame of an animation is read. */
#include <webp/decode.h>
#include <webp/demux.h>

#include "files/limits.h"
#include "picture/formats/decoder.h"

#define FORMAT_LOSSY 1 /* an animation's format is 0 */

static void read_metadata(const WebPDemuxer *demuxer, struct decoded *out) {
    WebPChunkIterator chunk;
    if (WebPDemuxGetChunk(demuxer, "ICCP", 1, &chunk))
        out->profile = g_bytes_new(chunk.chunk.bytes, chunk.chunk.size);
    if (WebPDemuxGetChunk(demuxer, "EXIF", 1, &chunk))
        out->orientation = decode_exif_orientation(chunk.chunk.bytes, chunk.chunk.size);
}

/* Scales the picture down while it is decoded, before its colours are converted. */
static bool read_photo(const struct decode_request *request, WebPDecoderConfig *config,
                       struct decoded *out, struct error *err) {
    int shrink = decode_shrink_factor(request, config->input.width, config->input.height);
    int width = (config->input.width + shrink - 1) / shrink,
        height = (config->input.height + shrink - 1) / shrink;
    if (!limits_allow_picture(config->input.width, config->input.height, 3.0 / (shrink * shrink),
                              err) ||
        !decode_allocate(out, false, width, height, err))
        return false;
    config->options.use_scaling = shrink > 1;
    config->options.scaled_width = width;
    config->options.scaled_height = height;
    config->output.colorspace = MODE_RGB;
    config->output.is_external_memory = true;
    config->output.u.RGBA =
        (WebPRGBABuffer){gdk_pixbuf_get_pixels(out->pixels), gdk_pixbuf_get_rowstride(out->pixels),
                         gdk_pixbuf_get_byte_length(out->pixels)};
    return WebPDecode(request->bytes, request->size, config) == VP8_STATUS_OK ||
           decode_damaged("bad WebP data", err);
}

static bool read_first_frame(const WebPDemuxer *demuxer, struct decoded *out, struct error *err) {
    int width = (int)WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_WIDTH);
    int height = (int)WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_HEIGHT);
    if (!limits_allow_picture(width, height, 8, err) ||
        !decode_allocate(out, true, width, height, err))
        return false;
    gdk_pixbuf_fill(out->pixels, 0);
    WebPIterator frame;
    if (!WebPDemuxGetFrame(demuxer, 1, &frame))
        return decode_damaged("no picture in it", err);
    size_t pitch = (size_t)gdk_pixbuf_get_rowstride(out->pixels);
    size_t offset = (size_t)frame.y_offset * pitch + (size_t)frame.x_offset * 4;
    return WebPDecodeRGBAInto(frame.fragment.bytes, frame.fragment.size,
                              gdk_pixbuf_get_pixels(out->pixels) + offset,
                              pitch * (size_t)height - offset, (int)pitch) ||
           decode_damaged("bad WebP data", err);
}

static bool read_pixels(const struct decode_request *request, const WebPDemuxer *demuxer,
                        struct decoded *out, struct error *err) {
    WebPDecoderConfig config;
    bool is_photo =
        WebPInitDecoderConfig(&config) &&
        WebPGetFeatures(request->bytes, request->size, &config.input) == VP8_STATUS_OK &&
        config.input.format == FORMAT_LOSSY && !config.input.has_alpha;
    return is_photo ? read_photo(request, &config, out, err) : read_first_frame(demuxer, out, err);
}

bool decode_webp(const struct decode_request *request, struct decoded *out, struct error *err) {
    WebPDemuxer *demuxer = WebPDemux(&(WebPData){request->bytes, request->size});
    if (!demuxer)
        return error_set(err, CUT_SHORT);
    read_metadata(demuxer, out);
    if (WebPDemuxGetI(demuxer, WEBP_FF_FRAME_COUNT) > 1)
        decode_remark_on_animation(request);
    bool ok = request->info
                  ? decode_report_info(request, (int)WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_WIDTH),
                                       (int)WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_HEIGHT),
                                       WebPDemuxGetI(demuxer, WEBP_FF_FORMAT_FLAGS) & ALPHA_FLAG)
                  : read_pixels(request, demuxer, out, err);
    WebPDemuxDelete(demuxer);
    return ok;
}
