#version 100
// glTF's metallic-roughness model, lit by an environment, with Khronos' PBR Neutral tone map.
// Input colours are stored as the square roots of linear light. See docs/lighting.md.

#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
#else
precision mediump float;
#endif

uniform sampler2D u_environment;
uniform sampler2D u_picture, u_surface_map, u_normal_map, u_occlusion_map;
uniform sampler2D u_glow_map, u_layers_map, u_tint_map;
uniform vec2 u_surface; // roughness in tiles, metal
uniform vec4 u_reflectance;
uniform vec3 u_glow;
uniform vec2 u_coat; // strength, roughness
uniform vec3 u_sheen;
uniform vec2 u_sheen_curve;
uniform vec3 u_to_sun, u_sun;
uniform float u_transmission;
uniform float u_cutoff;

varying vec3 v_normal;
varying vec3 v_tangent;
varying vec3 v_bitangent;
varying vec2 v_diffuse_start;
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

const float BALL = 0.47 / 4.0;

// All light is scaled by this factor, which saves a multiplication in the sRGB curve.
const float UNIT = 1.462;

// Roughness is the index of a tile, from 0 to 14. offset is measured from the tile's centre.
vec4 reflection(vec2 offset, float roughness) {
    return texture2D(u_environment, floor(roughness + 0.5) * vec2(1.0 / 16.0, 0.25) + offset);
}

// The Fresnel term: how much more a surface reflects at a grazing angle.
float grazing_share(float facing, float roughness) {
    float away = 1.0 - abs(facing);
    float root = away * away * (1.0 - roughness / 14.0);
    return root * (root * away);
}

// The GGX highlight of the model's own directional light.
float highlight(vec3 normal, float roughness) {
    float alpha = max(roughness * roughness / 196.0, 0.03);
    vec3 across = cross(normal, normalize(u_to_sun + vec3(0.0, 0.0, 1.01))); // never zero
    float root = alpha / mix(alpha * alpha, 1.0, dot(across, across));
    float lit = max(dot(normal, u_to_sun), 0.01), facing = abs(normal.z);
    return root * root * 0.5 / mix(2.0 * lit * facing, lit + facing, alpha);
}

// The tone map lowers all channels by a toe, and above a knee it scales them and adds white. That
// reduces to one multiplication and one addition. The sRGB curve is an approximation, which is
// within 3 levels of 255 and usually within 1.
vec3 shown(vec3 light) {
    float least = min(min(light.r, light.g), min(light.b, 0.08 * UNIT));
    float toe = least * (1.0 - least * (6.25 / UNIT)) - 0.00044;
    float peak = max(max(max(light.r, 0.8 * UNIT), light.g), light.b);
    float new_peak = 1.04 * UNIT - 0.0576 * UNIT * UNIT / (peak - 0.56 * UNIT);
    float factor = new_peak / (peak * (0.15 / UNIT * (peak - new_peak) + 1.0));
    light = light * factor + (new_peak - (peak * factor + toe));
    return light * inversesqrt(light) - (0.129 * light + 0.021);
}

void main() {
    vec4 stored = v_color;
#ifdef TEXTURED
    vec4 texel = texture2D(u_picture, v_texel);
#if defined(MASKED) || defined(BLENDED)
    texel.rgb /= max(texel.a, 0.004); // stored premultiplied, so that filtering leaves no fringe
#endif
    stored *= texel;
#endif
#ifdef MASKED
    if (stored.a < u_cutoff)
        discard;
#endif

    vec3 surface = vec3(1.0, u_surface);
#ifdef SURFACE_MAP
    surface *= texture2D(u_surface_map, AT(v_surface_texel)).rgb;
#endif
#ifdef OCCLUSION_MAP
    surface.x *= texture2D(u_occlusion_map, AT(v_occlusion_texel)).r;
#endif
    float open = surface.x * surface.x * (4.0 * UNIT), roughness = surface.y, metal = surface.z;

    vec4 layers = vec4(1.0);
#ifdef LAYERS_MAP
    layers = texture2D(u_layers_map, AT(v_layers_texel));
#endif
    vec3 tint = vec3(1.0);
#ifdef TINT_MAP
    tint = texture2D(u_tint_map, AT(v_tint_texel)).rgb;
    tint *= tint;
#endif

    float side = 1.0;
#ifdef TWO_SIDED
    side = gl_FrontFacing ? 1.0 : -1.0;
#endif
    vec3 normal = v_normal;
#ifdef NORMAL_MAP
    vec3 bump = texture2D(u_normal_map, AT(v_normal_texel)).rgb - 128.0 / 255.0;
    normal = v_tangent * bump.x + v_bitangent * bump.y + v_normal * bump.z;
#endif
    float to_unit = inversesqrt(dot(normal, normal));
    vec2 offset = normal.xy * (to_unit * (side * BALL));
    normal *= side * to_unit;
    vec4 reflected = reflection(offset, roughness);
    vec3 diffuse = texture2D(u_environment, v_diffuse_start + offset).rgb;
    reflected *= reflected;
    diffuse *= diffuse;
#ifdef SUN
    vec3 sun = u_sun * max(dot(normal, u_to_sun), 0.0);
    diffuse += sun;
    reflected = vec4(reflected.rgb * reflected.a + sun * (highlight(normal, roughness) / 16.0), 1.0);
#endif

    // The weights are scalars for as long as possible, which takes fewer multiplications.
    float grazing = open * grazing_share(normal.z, roughness);
    float metallic = metal * (open - grazing), matte = open - grazing - metallic;
#if defined(SPECULAR) && defined(SHEEN)
    vec3 white = u_reflectance.rgb * (layers.a * matte);
#elif defined(SPECULAR)
    vec3 white = u_reflectance.rgb * tint * (layers.a * matte);
#else
    float white = 0.04 * matte;
#endif
#ifdef SPECULAR
    grazing *= mix(u_reflectance.a * layers.a, 1.0, metal);
#endif
#ifdef GLASS
    matte *= 1.0 - u_transmission * layers.r;
#endif
    // Multiple scattering: the light that a rough metal loses at the first bounce comes back as
    // diffuse light, tinted a second time.
    float bounced = metallic * roughness * roughness * (0.54 / 196.0);
    float glossy = 16.0 * reflected.a;
    vec3 base = stored.rgb * stored.rgb;
    vec3 light = reflected.rgb * (base * (metallic * glossy) + (white + grazing) * glossy) +
                 diffuse * base * (matte + base * bounced);

#ifdef SHEEN
    vec3 sheen = u_sheen * tint * exp2(u_sheen_curve.x + u_sheen_curve.y * abs(normal.z));
    light = light * (1.0 - max(max(sheen.r, sheen.g), sheen.b)) + diffuse * sheen * open;
#endif
#ifdef COAT
    // The clear coat is smooth, so it ignores the normal map.
    normal = side * normalize(v_normal);
    float coat = u_coat.x * layers.b * (0.04 + 0.96 * grazing_share(normal.z, u_coat.y));
    reflected = reflection(normal.xy * BALL, u_coat.y);
    reflected *= reflected;
    light = mix(light, reflected.rgb * (16.0 * reflected.a * open), coat);
#endif

#ifdef GLOW_MAP
    vec3 glow = texture2D(u_glow_map, AT(v_glow_texel)).rgb;
    light += u_glow * (glow * glow);
#elif defined(GLOW)
    light += u_glow;
#endif

#ifdef BLENDED
    gl_FragColor = vec4(clamp(shown(light), 0.0, 1.0) * stored.a, stored.a);
#else
    gl_FragColor = vec4(shown(light), 1.0);
#endif
}
