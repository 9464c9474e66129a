#version 100
// A model that is lit by an environment. Directions are in view space, like the environment's
// tiles: see src/common/flat/environment.h.

uniform mat4 u_to_clip;
uniform mat4 u_to_environment; // from a position to the vector from that position to the eye
uniform mat3 u_turn;    // rotates a normal into view space
uniform vec4 u_base_color;

// Unnormalised integers, because GLES 2 and GLES 3 normalise signed attributes differently.
attribute vec3 a_corner;
attribute vec3 a_normal;
attribute vec4 a_tangent;
attribute vec4 a_color;
attribute vec4 a_texel; // two sets of texture coordinates

varying vec2 v_texel;

#ifdef COLORED
varying vec4 v_color;
#endif

#ifdef APART
// UV transforms: two rows for each map except the colour map. The first row's w selects the UV set.
uniform vec4 u_mappings[12];
varying vec2 v_surface_texel, v_normal_texel, v_occlusion_texel;
varying vec2 v_glow_texel, v_layers_texel, v_tint_texel;

vec2 mapped(vec4 across, vec4 down) {
    vec3 texel = vec3(mix(a_texel.xy, a_texel.zw, across.w), 1.0);
    return vec2(dot(across.xyz, texel), dot(down.xyz, texel));
}
#endif

// The tiles assume an infinitely distant eye. In x and y, this tilts a normal so that it finds in a
// tile the reflection that the real eye sees. z is the cosine of its angle to the real eye. Both are
// linear in the direction, so they can be applied to the tangent frame here instead of per pixel.
vec3 for_tiles(vec3 direction, vec3 to_eye) {
    return vec3(direction.xy - direction.z * to_eye.xy / (1.0 + to_eye.z), dot(direction, to_eye));
}

#ifdef LEAN
// The normal's offset from a tile's centre is a weighted sum of the normal map's red, green and blue
// plus a constant. These are the weights and the constant: see pbr_lean.frag.
varying vec4 v_per_red_green;
varying vec4 v_per_blue_start;
const vec2 BALL = 0.47 / vec2(8.0, 4.0);
#ifdef SHEEN
uniform vec3 u_sheen;
uniform vec2 u_sheen_curve;
varying vec3 v_sheen;
#endif
#ifdef SUN
uniform vec3 u_to_sun;
varying float v_sunward;
#endif
#else
varying vec3 v_normal;
varying vec3 v_tangent;
varying vec3 v_bitangent;
varying vec2 v_diffuse_start; // undoes the tilt, as diffuse light does not depend on the eye
const float BALL = 0.47 / 4.0;
#endif

void main() {
    vec4 position = vec4(a_corner / 32767.0, 1.0);
    vec3 to_eye = normalize((u_to_environment * position).xyz);
    vec3 normal = normalize(u_turn * a_normal);
    vec3 n = for_tiles(normal, to_eye);
#ifdef NORMAL_MAP
    vec3 tangent = normalize(u_turn * a_tangent.xyz);
    vec3 t = for_tiles(tangent, to_eye);
    vec3 b = for_tiles(cross(normal, tangent) * a_tangent.w, to_eye);
#else
    vec3 t = vec3(0.0), b = vec3(0.0);
#endif

#ifdef LEAN
#ifdef NORMAL_MAP
    v_per_red_green = 2.0 * vec4(t.xy * BALL, b.xy * BALL);
    v_per_blue_start = vec4(2.0 * n.xy * BALL, -(t + b + n).xy * BALL);
#else
    v_per_blue_start = vec4(0.0, 0.0, n.xy * BALL);
#endif
#ifdef SHEEN
    v_sheen = u_sheen * exp2(u_sheen_curve.x + u_sheen_curve.y * abs(n.z));
#endif
#ifdef SUN
    v_sunward = dot(normal, u_to_sun);
#endif
#else
    v_normal = n;
    v_tangent = t;
    v_bitangent = b;
    vec2 tilt = clamp(abs(normal.z) * to_eye.xy / (1.0 + to_eye.z), -0.25, 0.25);
    v_diffuse_start = vec2(15.0 / 16.0, 0.75) + tilt * BALL;
#endif

#ifdef COLORED
    v_color = a_color * u_base_color;
#endif
    v_texel = a_texel.xy;
#ifdef APART
    v_surface_texel = mapped(u_mappings[0], u_mappings[1]);
    v_normal_texel = mapped(u_mappings[2], u_mappings[3]);
    v_occlusion_texel = mapped(u_mappings[4], u_mappings[5]);
    v_glow_texel = mapped(u_mappings[6], u_mappings[7]);
    v_layers_texel = mapped(u_mappings[8], u_mappings[9]);
    v_tint_texel = mapped(u_mappings[10], u_mappings[11]);
#endif

    // Prevents z-fighting between faces that lie back to back, as in model.vert.
    gl_Position = u_to_clip * position;
    if (n.z < 0.0)
        gl_Position.z += 0.0001 * gl_Position.w;
}
