#version 100
// Blinn-Phong on a flat face whose normal is +Z:
//     colour = light * (surface * (ambient + diffuse * N.L) + specular * max(N.H, 0)^shininess)

#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
#else
precision mediump float;
#endif

uniform vec3 u_ambient, u_diffuse; // each times light.color * object.color
uniform float u_exponent; // -shininess / 2
uniform vec3 u_specular; // light.color * specular; 0 on a face that looks away from the light

varying vec4 v_rays; // xy: to the light; zw: to the eye. The z of both is 1.

#ifdef CLIP
vec3 clip_color(vec2 texel); // in clip.glsl
varying vec2 v_texel;
#elif defined(TEXTURED)
uniform sampler2D u_picture;
varying vec2 v_texel;
#endif

#ifdef EDGE
varying float v_opacity;
#else
const float v_opacity = 1.0;
#endif

void main() {
    vec2 to_light = v_rays.xy;
    vec2 to_eye = v_rays.zw;

    // With z = 1, one over a vector's length is also its cosine with the normal.
    float diffuse = inversesqrt(dot(to_light, to_light) + 1.0);
    float facing = inversesqrt(dot(to_eye, to_eye) + 1.0);

    // N.H is the cosine of H's angle from +Z, and cos^n = (1 + tan^2)^(-n/2). In the highlight the
    // cosine is nearly 1 and loses its precision in a 16-bit float, but the tangent does not.
    vec2 lean = (to_light * diffuse + to_eye * facing) / (diffuse + facing);
    float highlight = pow(1.0 + dot(lean, lean), u_exponent);

    vec3 lit = u_ambient + u_diffuse * diffuse;
#ifdef CLIP
    lit *= clip_color(v_texel);
#elif defined(TEXTURED)
    lit *= texture2D(u_picture, v_texel).rgb;
#endif
#ifdef SOFT
    // A screen blend: the highlight moves the colour toward white, so a pale colour never clips.
    gl_FragColor = vec4(mix(lit, vec3(1.0), u_specular * highlight), v_opacity);
#else
    gl_FragColor = vec4(lit + u_specular * highlight, v_opacity);
#endif
}
