#version 100
// The share of each colour channel that passes through a pane of glass. Blending multiplies the
// frame by this share, and the material's own shader then adds the reflections.

precision mediump float;

uniform sampler2D u_picture, u_surface_map, u_layers_map;
uniform vec2 u_surface; // roughness, metal
uniform float u_transmission;
uniform vec3 u_absorption;
uniform float u_cutoff;

varying vec2 v_texel;

#ifdef COLORED
varying vec4 v_color;
#else
uniform vec4 u_color;
#define v_color u_color
#endif

#ifdef APART
varying vec2 v_surface_texel, v_layers_texel;
#define AT(own) own
#else
#define AT(own) v_texel
#endif

void main() {
    vec4 stored = v_color;
#ifdef TEXTURED
    vec4 texel = texture2D(u_picture, v_texel);
    stored *= vec4(texel.rgb / max(texel.a, 0.004), texel.a);
#endif
#ifdef MASKED
    if (stored.a < u_cutoff)
        discard;
#endif
    float metal = u_surface.y;
#ifdef SURFACE_MAP
    metal *= texture2D(u_surface_map, AT(v_surface_texel)).b;
#endif
    vec2 layers = vec2(1.0);
#ifdef LAYERS_MAP
    layers = texture2D(u_layers_map, AT(v_layers_texel)).rg;
#endif

    // The frame's sRGB values are close to the square roots of linear light, so the factor must be a
    // square root too.
    float share = 0.9 * u_transmission * layers.r * (1.0 - metal);
    vec3 passed = stored.rgb * exp2(-0.5 * u_absorption * layers.g) * sqrt(share);
#ifdef BLENDED
    passed = mix(vec3(1.0), passed, stored.a);
#endif
    gl_FragColor = vec4(passed, 1.0);
}
