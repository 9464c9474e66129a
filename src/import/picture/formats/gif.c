/* The first frame of a GIF, through giflib. The file's blocks are walked first, which tells a whole
 * file from a cut one, and an animation from a picture, with no decoding. */
#include <gif_lib.h>
#include <string.h>

#include "files/limits.h"
#include "picture/formats/decoder.h"

static size_t after_palette(const struct decode_request *request, size_t flags_at, size_t next) {
    uint8_t flags = flags_at < request->size ? request->bytes[flags_at] : 0;
    return next + (flags & 0x80 ? 6U << (flags & 7) : 0);
}

/* Returns 0 for a file that is cut short. Some programs write an animation with no trailer. */
static int count_frames(const struct decode_request *request) {
    int count = 0;
    size_t at = after_palette(request, 10, 13);
    while (at < request->size && (request->bytes[at] == ',' || request->bytes[at] == '!')) {
        bool is_frame = request->bytes[at] == ',';
        at = is_frame ? after_palette(request, at + 9, at + 11) : at + 2;
        while (at < request->size && request->bytes[at])
            at += request->bytes[at] + 1U;
        at++;
        count += is_frame;
    }
    bool is_whole =
        at < request->size ? request->bytes[at] == ';' : at == request->size && count > 1;
    return is_whole ? count : 0;
}

struct unread {
    const uint8_t *bytes;
    size_t size;
};

static int on_read(GifFileType *gif, GifByteType *out, int wanted) {
    struct unread *unread = gif->UserData;
    size_t size = MIN_OF((size_t)wanted, unread->size);
    memcpy(out, unread->bytes, size);
    *unread = (struct unread){unread->bytes + size, unread->size - size};
    return (int)size;
}

static bool find_first_frame(GifFileType *gif, GraphicsControlBlock *control) {
    GifRecordType kind = UNDEFINED_RECORD_TYPE;
    while (DGifGetRecordType(gif, &kind) && kind == EXTENSION_RECORD_TYPE) {
        int code;
        GifByteType *block = NULL;
        bool ok = DGifGetExtension(gif, &code, &block);
        if (ok && block && code == GRAPHICS_EXT_FUNC_CODE)
            DGifExtensionToGCB(block[0], block + 1, control);
        while (ok && block)
            ok = DGifGetExtensionNext(gif, &block);
        if (!ok)
            return false;
    }
    return kind == IMAGE_DESC_RECORD_TYPE && DGifGetImageDesc(gif);
}

/* The part of the frame that lies outside the picture is left out. */
static bool read_rows(GifFileType *gif, int transparent, GdkPixbuf *pixels) {
    static const struct {
        int first, step;
    } passes[] = {{0, 1}, {0, 8}, {4, 8}, {2, 4}, {1, 2}}; /* the first is for a plain file */
    const GifImageDesc *frame = &gif->Image;
    const ColorMapObject *map = frame->ColorMap ? frame->ColorMap : gif->SColorMap;
    uint8_t palette[256][4] = {0};
    for (int i = 0; i < COUNT_OF(palette); i++) {
        if (map && i < map->ColorCount)
            memcpy(palette[i], &map->Colors[i], 3);
        palette[i][3] = i == transparent ? 0 : 255;
    }
    size_t channels = (size_t)gdk_pixbuf_get_n_channels(pixels),
           pitch = (size_t)gdk_pixbuf_get_rowstride(pixels);
    int width = MIN_OF(frame->Width, gdk_pixbuf_get_width(pixels) - frame->Left),
        height = width > 0 ? gdk_pixbuf_get_height(pixels) - frame->Top : 0;
    g_autofree GifPixelType *line = g_malloc((size_t)frame->Width);
    for (int pass = frame->Interlace; pass < (frame->Interlace ? COUNT_OF(passes) : 1); pass++) {
        for (int y = passes[pass].first; y < frame->Height; y += passes[pass].step) {
            if (!DGifGetLine(gif, line, frame->Width))
                return false;
            if (y >= height)
                continue;
            uint8_t *out = gdk_pixbuf_get_pixels(pixels) + (size_t)(frame->Top + y) * pitch +
                           (size_t)frame->Left * channels;
            for (int x = 0; x < width; x++, out += channels) {
                memcpy(out, palette[line[x]], 3);
                out[channels - 1] = palette[line[x]][channels - 1];
            }
        }
    }
    return true;
}

static bool refuse(int code, struct error *err) {
    const char *why = GifErrorString(code);
    return code == D_GIF_ERR_NOT_ENOUGH_MEM ? limits_no_memory(err)
                                            : decode_damaged(why ? why : "no picture in it", err);
}

static bool read_picture(GifFileType *gif, const struct decode_request *request,
                         struct decoded *out, struct error *err) {
    GraphicsControlBlock control = {.TransparentColor = NO_TRANSPARENT_COLOR};
    const GifImageDesc *frame = &gif->Image;
    if (!find_first_frame(gif, &control) || !gif->SWidth || !gif->SHeight || !frame->Width)
        return refuse(gif->Error, err);
    if (!limits_allow_picture(gif->SWidth, gif->SHeight, 4, err) ||
        !limits_allow_picture(frame->Width, frame->Height, 0, err))
        return false;
    if (request->info && (double)gif->SWidth * gif->SHeight > LOGO_MAX_PIXELS)
        return decode_report_info(request, gif->SWidth, gif->SHeight, false);
    bool has_alpha = control.TransparentColor != NO_TRANSPARENT_COLOR || frame->Left ||
                     frame->Top || frame->Width < gif->SWidth || frame->Height < gif->SHeight;
    if (!decode_allocate(out, has_alpha, gif->SWidth, gif->SHeight, err))
        return false;
    if (has_alpha)
        gdk_pixbuf_fill(out->pixels, 0);
    return read_rows(gif, control.TransparentColor, out->pixels) || refuse(gif->Error, err);
}

bool decode_gif(const struct decode_request *request, struct decoded *out, struct error *err) {
    int frames = count_frames(request), code = 0;
    if (frames == 0)
        return error_set(err, CUT_SHORT);
    if (frames > 1)
        decode_remark_on_animation(request);
    struct unread unread = {request->bytes, request->size};
    GifFileType *gif = DGifOpen(&unread, on_read, &code);
    if (!gif)
        return refuse(code, err);
    bool ok = read_picture(gif, request, out, err);
    DGifCloseFile(gif, &code);
    return ok;
}
