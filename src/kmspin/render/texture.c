#include "render/texture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"

struct texture {
    uint64_t picture_id; /* 0 once forgotten */
    GLuint name;
    int first_level;          /* the picture's level that is the texture's level 0 */
    int next_level, next_row; /* how far the upload has come */
    GLuint planes[3];         /* for a clip; 0 until its first frame */
    struct clip_frame frame;  /* the frame that is in those planes */
    GLuint framebuffer;       /* for a shader; 0 until it is first drawn */
    int sides_px[2];          /* of a shader's texture */
};

static int first_level_for(const struct picture *picture, int detail_px) {
    GLint limit_px = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit_px);
    /* A painted picture is smooth enough to be enlarged a little. At 1080p, that saves three
     * quarters of its memory and of the time that the first frame waits for it. */
    if (picture->paint)
        detail_px = detail_px * 7 / 10;
    int side = MAX_OF(picture->width_px, picture->height_px), level = 0;
    while (level + 1 < picture->level_count &&
           (side >> level > limit_px || side >> (level + 1) >= detail_px))
        level++;
    return level;
}

static GLuint create_bound(GLint min_filter) {
    GLuint name;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, min_filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return name;
}

static struct texture *find_or_add(struct textures *textures, const struct picture *picture,
                                   int first_level) {
    for (int i = 0; i < textures->count; i++) {
        struct texture *texture = &textures->all[i];
        if (texture->picture_id == picture->id && texture->first_level <= first_level)
            return texture;
    }
    textures_forget(textures, picture->id); /* a coarser copy, made for a smaller screen */
    textures->all =
        alloc_resized(textures->all, (size_t)textures->count + 1, sizeof *textures->all);
    struct texture *texture = &textures->all[textures->count++];
    *texture = (struct texture){
        .picture_id = picture->id, .first_level = first_level, .next_level = first_level};

    textures->takes_any_size =
        text_has_word((const char *)glGetString(GL_EXTENSIONS), "GL_OES_texture_npot");
    GLint filter = picture->is_plain ? GL_NEAREST : GL_LINEAR;
    texture->name = create_bound(picture->level_count > 1 ? GL_LINEAR_MIPMAP_LINEAR : filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    return texture;
}

static int padded_px(const struct textures *textures, int side_px) {
    return textures->takes_any_size || side_px == 1
               ? side_px
               : 1 << (32 - __builtin_clz((unsigned)side_px - 1));
}

float texture_coordinate(const struct textures *textures, float at_px, int side_px) {
    return at_px / (float)padded_px(textures, side_px);
}

static void define_level(int level, int width_px, int height_px, const void *pixels) {
    glTexImage2D(GL_TEXTURE_2D, level, GL_RGBA, width_px, height_px, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 pixels);
}

static void upload_painted(struct texture *texture, const struct picture *picture) {
    int side = picture->width_px >> texture->first_level;
    struct image image = {side, side, alloc_zeroed((size_t)side * (size_t)side, 4)};
    picture->paint(&image);
    for (; texture->next_level < picture->level_count; texture->next_level++) {
        define_level(texture->next_level - texture->first_level, image.width_px, image.height_px,
                     image.pixels);
        image = picture_halve(&image, image.pixels);
    }
    free(image.pixels);
}

/* Returns the bytes that it sent. */
static size_t upload_rows(const struct textures *textures, struct texture *texture,
                          const struct picture *picture, size_t max_bytes) {
    int level = texture->next_level;
    int width = MAX_OF(picture->width_px >> level, 1);
    int height = MAX_OF(picture->height_px >> level, 1);
    size_t pitch = (size_t)width * 4;
    int rows = (int)CLAMP_TO(max_bytes / pitch, 1, (size_t)(height - texture->next_row));
    const uint8_t *pixels = picture->levels + pitch * (size_t)texture->next_row +
                            picture_levels_bytes(picture->width_px, picture->height_px, level);

    level -= texture->first_level;
    int full_width = padded_px(textures, width), full_height = padded_px(textures, height);
    bool is_whole = rows == full_height && width == full_width;
    if (texture->next_row == 0)
        define_level(level, full_width, full_height, is_whole ? pixels : NULL);
    if (!is_whole)
        glTexSubImage2D(GL_TEXTURE_2D, level, 0, texture->next_row, width, rows, GL_RGBA,
                        GL_UNSIGNED_BYTE, pixels);
    texture->next_row = (texture->next_row + rows) % height;
    texture->next_level += texture->next_row == 0;
    return pitch * (size_t)rows;
}

bool textures_load(struct textures *textures, const struct picture *picture, int detail_px,
                   size_t max_bytes) {
    struct texture *texture = find_or_add(textures, picture, first_level_for(picture, detail_px));
    glBindTexture(GL_TEXTURE_2D, texture->name);
    if (texture->next_level == picture->level_count)
        return true;
    if (picture->paint) {
        upload_painted(texture, picture);
        return false;
    }
    for (size_t sent = 0; sent < max_bytes && texture->next_level < picture->level_count;)
        sent += upload_rows(textures, texture, picture, max_bytes - sent);
    if (texture->next_level == picture->level_count)
        file_release_pages(
            picture->levels,
            picture_levels_bytes(picture->width_px, picture->height_px, picture->level_count));
    return false;
}

bool textures_load_frame(struct textures *textures, const struct picture *picture,
                         const struct clip_frame *frame) {
    struct texture *texture = find_or_add(textures, picture, 0);
    bool is_new = texture->frame.serial != frame->serial;
    /* Writing into a texture that the last frame used would wait for the GPU. */
    if (is_new)
        glDeleteTextures(3, texture->planes);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    for (int plane = 2; plane >= 0; plane--) {
        int width_px = frame->width_px >> !!plane, height_px = frame->height_px >> !!plane;
        glActiveTexture(GL_TEXTURE0 + (GLenum)plane);
        if (!is_new) {
            glBindTexture(GL_TEXTURE_2D, texture->planes[plane]);
            continue;
        }
        texture->planes[plane] = create_bound(GL_LINEAR);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_LUMINANCE, padded_px(textures, width_px),
                     padded_px(textures, height_px), 0, GL_LUMINANCE, GL_UNSIGNED_BYTE, NULL);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width_px, height_px, GL_LUMINANCE, GL_UNSIGNED_BYTE,
                        frame->planes +
                            clip_frame_offset(frame->width_px, frame->height_px, plane));
    }
    texture->frame = *frame;
    return is_new;
}

void textures_draw_into(struct textures *textures, const struct picture *picture, double scale,
                        float size_px[2]) {
    struct texture *texture = find_or_add(textures, picture, 0);
    const int full_px[] = {picture->width_px, picture->height_px};
    int sides_px[2];
    for (int i = 0; i < 2; i++) {
        sides_px[i] = MAX_OF((int)lround(padded_px(textures, full_px[i]) * scale), 1);
        size_px[i] =
            texture_coordinate(textures, (float)full_px[i], full_px[i]) * (float)sides_px[i];
    }
    if (!texture->framebuffer)
        glGenFramebuffers(1, &texture->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, texture->framebuffer);
    if (memcmp(sides_px, texture->sides_px, sizeof sides_px) != 0) {
        memcpy(texture->sides_px, sides_px, sizeof sides_px);
        glBindTexture(GL_TEXTURE_2D, texture->name);
        define_level(0, sides_px[0], sides_px[1], NULL);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture->name,
                               0);
    }
    glBindTexture(GL_TEXTURE_2D, 0);
    /* One pixel more keeps any padding out of an enlarged picture. */
    glViewport(0, 0, (int)size_px[0] + 2, (int)size_px[1] + 2);
}

void textures_forget(struct textures *textures, uint64_t picture_id) {
    for (int i = 0; i < textures->count; i++)
        if (textures->all[i].picture_id == picture_id)
            textures->all[i].picture_id = 0;
}

void textures_sweep(struct textures *textures) {
    for (int i = textures->count - 1; i >= 0; i--) {
        if (textures->all[i].picture_id == 0) {
            glDeleteTextures(1, &textures->all[i].name);
            glDeleteTextures(3, textures->all[i].planes);
            glDeleteFramebuffers(1, &textures->all[i].framebuffer);
            textures->all[i] = textures->all[--textures->count];
        }
    }
}

void textures_abandon(struct textures *textures) {
    free(textures->all);
    *textures = (struct textures){0};
}
