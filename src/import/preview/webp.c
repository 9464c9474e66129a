#include <errno.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include "base/file.h"
#include "preview/encode.h"

#define QUALITY 85
#define EFFORT 2 /* out of 6; more takes several times as long, and saves only a few percent */

static bool add_frames(struct frame_reader *reader, WebPAnimEncoder *encoder) {
    WebPConfig config;
    WebPPicture picture;
    if (!WebPConfigInit(&config) || !WebPPictureInit(&picture))
        return false;
    config.quality = QUALITY;
    config.method = EFFORT;
    picture.width = reader->frame.width_px;
    picture.height = reader->frame.height_px;
    picture.use_argb = 1;
    bool ok = true;
    int time_ms = 0;
    for (; ok && frame_reader_next(reader); time_ms += reader->duration_ms)
        ok = WebPPictureImportRGBX(&picture, reader->frame.pixels, 4 * picture.width) &&
             WebPAnimEncoderAdd(encoder, &picture, time_ms, &config);
    WebPPictureFree(&picture);
    return ok && WebPAnimEncoderAdd(encoder, NULL, time_ms, NULL);
}

bool preview_encode_webp(struct frame_reader *reader, int out_fd, struct error *err) {
    WebPAnimEncoderOptions options;
    WebPAnimEncoderOptionsInit(&options);
    /* Make every frame a keyframe. A frame that is blended over the previous frame skips very small
     * changes, so a fading shadow would leave a trail. */
    options.kmax = 1;
    WebPAnimEncoder *encoder =
        WebPAnimEncoderNew(reader->frame.width_px, reader->frame.height_px, &options);
    WebPData file = {0};
    bool ok = (encoder && add_frames(reader, encoder) && WebPAnimEncoderAssemble(encoder, &file)) ||
              error_set(err, "libwebp cannot encode it; try a smaller --size");
    ok = ok && (file_write_all(out_fd, file.bytes, file.size) ||
                error_system(err, errno, "cannot hand over the result"));
    WebPDataClear(&file);
    WebPAnimEncoderDelete(encoder);
    return ok;
}
