/* WebP. Only the first frame of an animation is read. */
#include <webp/decode.h>
#include <webp/demux.h>

#include "files/limits.h"
#include "picture/formats/decoder.h"

static void read_metadata(const WebPDemuxer *demuxer, struct decoded *out) {
    WebPChunkIterator chunk;
    if (WebPDemuxGetChunk(demuxer, "ICCP", 1, &chunk))
        out->profile = g_bytes_new(chunk.chunk.bytes, chunk.chunk.size);
    if (WebPDemuxGetChunk(demuxer, "EXIF", 1, &chunk))
        out->orientation = decode_exif_orientation(chunk.chunk.bytes, chunk.chunk.size);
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
                  : read_first_frame(demuxer, out, err);
    WebPDemuxDelete(demuxer);
    return ok;
}
