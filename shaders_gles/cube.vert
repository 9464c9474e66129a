#version 100
// One face of the cube or box, lit in the face's own space: the face is centred on the origin in
// the plane z = 0, and its normal is +Z everywhere. See docs/lighting.md.

uniform mat4 u_to_clip;
uniform vec2 u_half_size;
uniform vec2 u_picture_share; // of its texture: 1, unless the driver needs the texture padded

// Positions in face space, in homogeneous coordinates: w is the scale of x, y and z.
uniform vec4 u_light;
uniform vec4 u_eye;

attribute vec2 a_corner; // from -1 to 1

varying vec2 v_texel;
varying vec4 v_rays; // xy: to the light; zw: to the eye

#ifdef EDGE
// A band along an edge, about a pixel wide, that fades out to smooth it.
attribute vec3 a_edge; // xy: how far to move on screen; z: the opacity here
varying float v_opacity;
#endif

#ifdef CLIP
uniform mat3 u_to_frame; // a clip's frames may be stored on their side
#endif

void main() {
    vec2 position = a_corner * u_half_size;
    gl_Position = u_to_clip * vec4(position, 0.0, 1.0);
#ifdef EDGE
    gl_Position.xy += a_edge.xy * gl_Position.w;
    v_opacity = a_edge.z;
#endif

    v_texel = (a_corner * vec2(0.5, -0.5) + 0.5) * u_picture_share; // pictures are stored top row first
#ifdef CLIP
    v_texel = (u_to_frame * vec3(v_texel, 1.0)).xy;
#endif

    // The vectors to the light and the eye have the same z all over a flat face. Divided by it,
    // they need only x and y, and those are linear across the face, so interpolation is exact.
    v_rays.xy = (u_light.xy - position * u_light.w) / u_light.z;
    v_rays.zw = (u_eye.xy - position * u_eye.w) / u_eye.z;
#ifdef PHONG
    v_rays.xy = -v_rays.xy; // reflected about the normal
#endif
}
