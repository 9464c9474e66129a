// The colour of a clip's frame, from its three planes. With the option CLIP, this text is added to
// the end of a fragment shader.

uniform sampler2D u_luma, u_blue_chroma, u_red_chroma;
uniform mat3 u_yuv_to_rgb;
uniform vec3 u_yuv_of_black;

vec3 clip_color(vec2 texel) {
    vec3 yuv = vec3(texture2D(u_luma, texel).r, texture2D(u_blue_chroma, texel).r,
                    texture2D(u_red_chroma, texel).r);
    return clamp(u_yuv_to_rgb * (yuv - u_yuv_of_black), 0.0, 1.0);
}
