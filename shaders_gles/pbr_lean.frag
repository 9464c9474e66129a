#version 100
// An approximation of pbr.frag for the smallest GPUs. The lighting is precomputed, as one tile for
// each pair of roughness and metalness: see src/common/flat/environment.h.

#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
#else
precision mediump float;
#endif

uniform sampler2D u_environment;
uniform sampler2D u_picture, u_surface_map, u_normal_map, u_occlusion_map;
uniform sampler2D u_glow_map, u_layers_map, u_tint_map;
uniform vec2 u_surface; // the tile's column and row
uniform vec4 u_reflectance; // relative to an ordinary dielectric's
uniform vec3 u_glow;
uniform vec2 u_coat; // strength, and its tile's column
uniform vec3 u_sun;
uniform float u_transmission;
uniform float u_cutoff;

varying vec4 v_per_red_green;
varying vec4 v_per_blue_start;
varying vec3 v_sheen;
varying float v_sunward;
varying vec2 v_texel;

#ifdef COLORED
varying vec4 v_color;
#else
uniform vec4 u_color;
#define v_color u_color
#endif

#ifdef APART
varying vec2 v_surface_texel, v_normal_texel, v_occlusion_texel;
varying vec2 v_glow_texel, v_layers_texel, v_tint_texel;
#define AT(own) own
#else
#define AT(own) v_texel
#endif

// All light is scaled by this factor, so that a tile's alpha can be used without scaling.
const float UNIT = 1.0 / 2.25;

vec4 tile(vec2 place, vec2 offset) {
    return texture2D(u_environment, vec2(ivec2(place + 0.5)) / vec2(8.0, 4.0) + offset);
}

void main() {
    vec4 stored = v_color; // its colour is scaled to make up for the tiles' range
#ifdef TEXTURED
    vec4 texel = texture2D(u_picture, v_texel);
#if defined(MASKED) || defined(BLENDED)
    texel.rgb /= max(texel.a, 0.004);
#endif
    stored *= texel;
#endif
#ifdef MASKED
    if (stored.a < u_cutoff)
        discard;
#endif

#ifdef SURFACE_MAP
    vec3 surface = texture2D(u_surface_map, AT(v_surface_texel)).rgb;
#else
    vec3 surface = vec3(1.0);
#endif
    vec2 place = u_surface * surface.yz;
#ifdef OCCLUSION_MAP
    surface.x *= texture2D(u_occlusion_map, AT(v_occlusion_texel)).r;
#endif
    vec4 layers = vec4(1.0);
#ifdef LAYERS_MAP
    layers = texture2D(u_layers_map, AT(v_layers_texel));
#endif

    vec2 offset = v_per_blue_start.zw;
#ifdef NORMAL_MAP
    vec3 bump = texture2D(u_normal_map, AT(v_normal_texel)).rgb;
    offset += v_per_red_green.xy * bump.r + v_per_red_green.zw * bump.g + v_per_blue_start.xy * bump.b;
#endif
#ifdef TWO_SIDED
    offset = gl_FrontFacing ? offset : -offset;
#endif
    vec4 light = tile(place, offset);
#ifdef SUN
    light.rgb = sqrt(light.rgb * light.rgb + u_sun * max(gl_FrontFacing ? v_sunward : -v_sunward, 0.0));
#endif
    light *= surface.x;

    float white = light.a;
    vec3 lit = stored.rgb * light.rgb;
    lit *= lit;
#ifdef GLASS
    lit *= 1.0 - u_transmission * layers.r * (1.0 - place.y / 3.0);
#endif
#ifdef SPECULAR
    lit += white * white * mix(u_reflectance.rgb * layers.a, vec3(1.0), place.y / 3.0);
#else
    lit += white * white;
#endif

#ifdef SHEEN
    vec3 sheen = light.rgb;
#ifdef TINT_MAP
    sheen *= texture2D(u_tint_map, AT(v_tint_texel)).rgb;
#endif
    lit = lit * (1.0 - max(max(v_sheen.r, v_sheen.g), v_sheen.b)) + 4.0 * UNIT * v_sheen * sheen * sheen;
#endif
#ifdef COAT
#ifdef NORMAL_MAP
    offset = v_per_blue_start.zw + 0.5 * (v_per_red_green.xy + v_per_red_green.zw) + v_per_blue_start.xy;
#ifdef TWO_SIDED
    offset = gl_FrontFacing ? offset : -offset;
#endif
#endif
    white = tile(vec2(u_coat.y, 0.0), offset).a * surface.x;
    lit = mix(lit, lit * 0.93 + white * white, u_coat.x * layers.b);
#endif

#ifdef GLOW_MAP
    vec3 glow = texture2D(u_glow_map, AT(v_glow_texel)).rgb;
    lit += u_glow * glow * glow;
#elif defined(GLOW)
    lit += u_glow;
#endif

    // The tone map's toe, and then one curve for its shoulder and for sRGB.
    float least = min(min(min(lit.r, lit.g), lit.b), 0.08 * UNIT);
    lit -= least * (1.0 - least * (6.25 / UNIT));
    vec3 shown = lit * inversesqrt(lit);
    shown = min(1.59 * shown, 0.45 * shown + 0.66);

#ifdef BLENDED
    gl_FragColor = vec4(min(shown, 1.0) * stored.a, stored.a);
#else
    gl_FragColor = vec4(shown, 1.0);
#endif
}
