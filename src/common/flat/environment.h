/* The light of an environment, precomputed for one direction of view. A turntable's camera and
 * environment stand still, so what a surface reflects depends only on its normal and its material.
 * The body is two flat pictures, the full picture and the lean picture. Both are made of tiles that
 * each look like a ball: a position in a tile is the x and y of a normal, in the camera's frame.
 *
 * The full picture's tiles run from smooth to rough. Tile k has its middle at (k / 16, k / 4) of a
 * picture that repeats, like bricks in four courses, so a shader finds it with one multiplication.
 * A tile's light, less what a rough surface loses, is (rgb * alpha * 8)^2. The last tile is the
 * diffuse light that enters a surface, which is (rgb * 2)^2.
 *
 * The lean picture is a grid, rougher to the right and more metallic downward, with the material's
 * response already applied. The middle of its first tile is at (0, 0) too. The light is
 * (stored colour * rgb * 2)^2 + (alpha * 1.5)^2.
 *
 * The PBR shaders repeat these numbers. */
#pragma once

#include "flat/picture.h"

#define ENVIRONMENT_COLUMNS 8
#define ENVIRONMENT_FULL_TILES 16
#define ENVIRONMENT_FULL_PX 1024
#define ENVIRONMENT_LEAN_ROWS 4
#define ENVIRONMENT_FULL_TILE_PX 256
#define ENVIRONMENT_LEAN_TILE_PX 128
#define ENVIRONMENT_BALL 0.94F /* the ball's diameter, as a share of the tile's width */

struct environment {
    struct picture full, lean;
};

/* The result points into bytes. */
bool environment_parse(const uint8_t *bytes, size_t size, struct environment *environment,
                       struct error *err);
