/* One frame, as an array of layers from back to front. It is plain data, and points only to assets.
 * A new kind of layer needs a member in struct layer, and a case in each switch that -Wswitch then
 * points out. */
#pragma once

#include "base/look.h"

struct clip_frame;
struct picture;
struct model;
struct environment;

/* A transform into clip space, with the light and the eye in the coordinates that it starts from.
 * The vertex shaders take them in this form. */
struct placement {
    float to_clip[16];
    float light[4], eye[4];
};

/* Four corners in clip space: top left, bottom left, top right and bottom right, as the viewer sees
 * them. */
struct quad {
    float corners[4][2];
};

/* A rectangle in the framebuffer. All zeros is empty. */
struct pixel_box {
    int left_px, bottom_px, right_px, top_px;
};

/* One picture, or two while a backdrop fades into the next. They are mixed over the background
 * colour in one pass. */
struct backdrop_layer {
    const struct picture *pictures[2];
    float weights[2];
    int count;
    struct quad quad;
    struct pixel_box hidden; /* a face covers this part, so it is not drawn */
};

/* A square from -1 to 1, which is darkest within the core and fades to nothing at its sides. */
struct shadow_layer {
    float to_clip[16];
    float half_size[2], core[2]; /* in widths of the blur */
    float darkness;
    float glow; /* lightens the floor round the shadow, so that it can be seen on black */
};

struct edge_vertex {
    float corner[2]; /* from -1 to 1 across the face */
    float shift[2];  /* in clip space */
    float opacity;
};

/* The translucent bands that antialias a face's edges. */
struct edge_strip {
    struct edge_vertex vertices[4 * 2 * 6]; /* two bands of two triangles for each edge */
    int count;
};

/* A face that can be seen. In its own coordinates it lies in the plane z = 0, and looks along +Z.
 */
struct face_draw {
    enum face face;
    const struct picture *picture;  /* NULL for a plain face */
    const struct clip_frame *frame; /* if it is not NULL, it is drawn in place of the picture */
    struct placement placement;
    float to_world[16];
    float half_size[2];
    float ambient, diffuse, specular;
    bool is_sharp;      /* it rests square on to the eye, so mipmaps would only blur it */
    float opaque[4][2]; /* the corners, anticlockwise, of the part inside the edge strip */
    struct edge_strip edges;
};

struct cube_layer {
    struct look look;
    const struct picture *lighting; /* material.shader, or NULL */
    float eye[3];
    int64_t time_ns;
    int extra_passes; /* draws each face so many more times, only to load the GPU */
    int picture_px;   /* the most pixels that a face can cover, along its longer side */
    struct face_draw faces[3];
    int face_count;
    float transparency; /* above 0 only during a fade */
};

struct model_layer {
    struct look look;
    const struct model *model;
    struct placement placement;
    float to_view[16];                     /* from the model's coordinates to the camera's */
    const struct environment *environment; /* NULL if the point light lights the model */
    bool is_lean;
    int64_t animation_ns;
    float transparency; /* above 0 only during a fade */
};

/* Some rows of a picture, or all of it if row_count is 0, shown pixel for pixel. */
struct overlay_layer {
    const struct picture *picture;
    int first_row, row_count;
    struct quad quad;
    float opacity;
    const struct clip_frame *frame; /* if it is not NULL, it is drawn in place of the picture */
};

enum layer_kind {
    LAYER_BACKDROP,
    LAYER_SHADOW,
    LAYER_CUBE,
    LAYER_MODEL,
    LAYER_OVERLAY,
};

struct layer {
    enum layer_kind kind;
    union {
        struct backdrop_layer backdrop;
        struct shadow_layer shadow;
        struct cube_layer cube;
        struct model_layer model;
        struct overlay_layer overlay;
    };
};

#define INSTRUMENTS_MAX 4

/* The backdrop, the notice and the instruments, and for each of two items a shadow, an object and
 * six overlays. */
#define LAYERS_MAX (2 + INSTRUMENTS_MAX + 2 * 8)

struct draw_list {
    struct rgb background;
    int left_px, bottom_px, width_px, height_px; /* the framebuffer less its margin */
    int64_t time_ns;                             /* the show's, for shaders */
    int shader_budget_us, shader_percent;        /* as in struct viewport */
    int layer_count;
    struct layer layers[LAYERS_MAX];
};

/* Appends a layer, in front of all earlier layers. Apart from its kind it is zero. */
struct layer *draw_list_add(struct draw_list *list, enum layer_kind kind);

bool draw_list_has(const struct draw_list *list, enum layer_kind kind);

/* The index of the layer that is a clip's frame at full screen, or the count if there is none. */
int draw_list_find_flat_clip(const struct draw_list *list);

/* A shader of the owner's, and the most pixels that its longer side covers. */
struct shader_use {
    const struct picture *picture;
    int side_px;
};

/* For each of two items: a backdrop, three faces and the lighting. */
#define SHADER_USES_MAX (2 * 5)

/* Lists each shader once, and returns their number. */
int draw_list_find_shaders(const struct draw_list *list, bool with_lighting,
                           struct shader_use uses[SHADER_USES_MAX]);

/* Whether any layer draws with this picture, model or environment. */
bool draw_list_uses(const struct draw_list *list, const void *part);
