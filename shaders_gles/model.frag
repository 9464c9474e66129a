#version 100
// Phong and Blinn-Phong in the conventional way, for a surface whose normal varies.

#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
#else
precision mediump float;
#endif

uniform vec3 u_tint;     // light.color * object.color
uniform vec3 u_specular; // Phong: specular. Blinn: light.color * specular
uniform float u_ambient;
uniform float u_diffuse;
uniform float u_shininess;
uniform float u_cutoff;
uniform vec3 u_glow;
uniform float u_transmission;
uniform vec2 u_surface; // roughness, metal
uniform sampler2D u_picture, u_surface_map, u_glow_map, u_layers_map;

varying vec3 v_normal;
varying vec3 v_to_light;
varying vec3 v_to_eye;
varying vec4 v_color;
varying vec2 v_texel;

#ifdef APART
varying vec2 v_surface_texel, v_glow_texel, v_layers_texel;
#define AT(own) own
#else
#define AT(own) v_texel
#endif

vec4 base_color() {
#ifdef TEXTURED
    vec4 texel = texture2D(u_picture, v_texel);
#if defined(MASKED) || defined(BLENDED)
    texel.rgb /= max(texel.a, 0.004); // stored premultiplied, so that filtering leaves no fringe
#endif
    return v_color * texel;
#else
    return v_color;
#endif
}

// The cosine between two unit vectors, from the distance between them. phong.frag says why.
float alignment(vec3 a, vec3 b) {
    vec3 gap = a - b;
    return max(1.0 - 0.5 * dot(gap, gap), 0.0);
}

// The share of the surface that is not clear glass. glass.frag draws what shows through the rest.
float opacity() {
    float clear = 0.0;
#ifdef GLASS
    float metal = u_surface.y;
#ifdef SURFACE_MAP
    metal *= texture2D(u_surface_map, AT(v_surface_texel)).b;
#endif
    clear = u_transmission * (1.0 - metal);
#ifdef LAYERS_MAP
    clear *= texture2D(u_layers_map, AT(v_layers_texel)).r;
#endif
#endif
    return 1.0 - clear;
}

vec3 lit(vec3 surface) {
    vec3 normal = normalize(gl_FrontFacing ? v_normal : -v_normal);
    vec3 to_light = normalize(v_to_light);
    vec3 to_eye = normalize(v_to_eye);
    float facing = dot(normal, to_light);
#ifdef PHONG
    float aim = alignment(2.0 * facing * normal - to_light, to_eye);
    vec3 highlight = u_specular * surface;
#else
    float aim = alignment(normal, normalize(to_light + to_eye));
    vec3 highlight = u_specular;
#endif
    float shine = facing > 0.0 ? pow(aim, u_shininess) : 0.0;
    return surface * opacity() * (u_ambient + u_diffuse * max(facing, 0.0)) + highlight * shine;
}

void main() {
    vec4 base = base_color();
#ifdef MASKED
    if (base.a < u_cutoff)
        discard;
#endif
#ifdef UNLIT
    vec3 color = base.rgb * u_tint;
#else
    vec3 color = lit(base.rgb * u_tint);
#endif
#ifdef GLOW_MAP
    color += u_glow * texture2D(u_glow_map, AT(v_glow_texel)).rgb;
#elif defined(GLOW)
    color += u_glow;
#endif
#ifdef BLENDED
    gl_FragColor = vec4(min(color, 1.0) * base.a, base.a);
#else
    gl_FragColor = vec4(color, 1.0);
#endif
}
