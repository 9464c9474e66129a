#version 100
// Blinn-Phong lighting, as a textbook has it. To show it, and to see each change as you save it:
//
//     kmspin --set material.shading=blinn --set material.shader=textbook_blinn_phong.frag
//
// It draws what kmspin's own blinn.frag draws, which is tuned for small GPUs and is harder to read.

#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
#else
precision mediump float;
#endif

varying vec3 v_position; // in world space
varying vec3 v_normal;
varying vec2 v_texcoord;

uniform sampler2D u_picture;
uniform vec3 u_light_position, u_eye_position, u_light_color, u_color;
uniform float u_ambient, u_diffuse, u_specular, u_shininess;

void main() {
    vec3 surface = texture2D(u_picture, v_texcoord).rgb * u_color;
    vec3 normal = normalize(v_normal);
    vec3 to_light = normalize(u_light_position - v_position);
    vec3 to_eye = normalize(u_eye_position - v_position);

    float facing = max(dot(normal, to_light), 0.0);
    vec3 half_vector = normalize(to_light + to_eye);
    float highlight = facing > 0.0 ? pow(max(dot(normal, half_vector), 0.0), u_shininess) : 0.0;

    vec3 color = surface * u_ambient;
    color += surface * u_diffuse * facing;
    color += u_specular * highlight; // it has the light's colour, and not the surface's
    gl_FragColor = vec4(color * u_light_color, 1.0);
}
