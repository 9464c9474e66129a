/* The GPU's copies of pictures. Each holds only the levels that the screen can show. */
#pragma once

#include <GLES2/gl2.h>

#include "flat/picture.h"

struct texture;

/* A zeroed struct is an empty set. */
struct textures {
    struct texture *all;
    int count;
    bool takes_any_size; /* known once the first texture has been made */
};

/* Uploads about max_bytes more of a picture, at no less than detail_px on its longer side if the
 * picture and the GPU allow. It leaves the texture bound. It returns whether the upload was
 * complete before the call, so that a caller with several pictures can do one step at a time. */
bool textures_load(struct textures *textures, const struct picture *picture, int detail_px,
                   size_t max_bytes);

/* Binds the three planes of a clip's frame to the first three texture units. Returns whether the
 * frame was new, and had to be uploaded. */
bool textures_load_frame(struct textures *textures, const struct picture *picture,
                         const struct clip_frame *frame);

/* Makes a shader's texture the target of what is drawn next, at this share of the picture's width
 * and height. size_px is set to the size of the part that textures_load() then gives. */
void textures_draw_into(struct textures *textures, const struct picture *picture, double scale,
                        float size_px[2]);

/* Some drivers take only powers of two, and there a picture of another size lies in the top left
 * corner of a larger texture. This converts a distance along a side of a loaded picture to a
 * texture coordinate. */
float texture_coordinate(const struct textures *textures, float at_px, int side_px);

/* Needs no GL context: the GL texture is deleted at the next textures_sweep(). */
void textures_forget(struct textures *textures, uint64_t picture_id);
void textures_sweep(struct textures *textures);

/* Frees the bookkeeping only, as the GL objects end with their context. */
void textures_abandon(struct textures *textures);
