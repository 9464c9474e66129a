#version 100
// Phong on a flat face whose normal is +Z:
//     colour = light * surface * (ambient + diffuse * N.L + specular * max(R.V, 0)^shininess)

#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
#else
precision mediump float;
#endif

// The diffuse coefficient is factored out of the bracket, which saves an instruction.
uniform vec3 u_tint;      // light.color * object.color * diffuse
uniform float u_ambient;  // ambient / diffuse
uniform float u_specular; // specular / diffuse; 0 on a face that looks away from the light
uniform float u_shininess;

varying vec4 v_rays; // xy: the reflected light; zw: to the eye. The z of both is 1.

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
    vec3 reflected = normalize(vec3(v_rays.xy, 1.0));

    // R.V is computed from the distance between the two unit vectors. In the highlight they nearly
    // meet, and the distance keeps its precision in a 16-bit float where a dot product would not.
    vec3 gap = reflected - normalize(vec3(v_rays.zw, 1.0));
    float highlight = pow(max(1.0 - 0.5 * dot(gap, gap), 0.0), u_shininess);

    vec3 color = u_tint * (u_ambient + reflected.z + u_specular * highlight);
#ifdef CLIP
    color *= clip_color(v_texel);
#elif defined(TEXTURED)
    color *= texture2D(u_picture, v_texel).rgb;
#endif
    gl_FragColor = vec4(color, v_opacity);
}
