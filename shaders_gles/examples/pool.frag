// Sunlight on the tiles of a pool. A moving picture for kmspin, under the MIT licence:
//
//     kmspin --set scene.layout=showroom pool.frag
//
// It uses only GLSL ES 1.00, and keeps its numbers small, so that it suits the smallest GPUs too.

// How far the water's surface bends the light at a point.
vec2 bend(vec2 at) {
    return 0.5 * sin(at.yx * 1.3 + iTime * 0.75 + vec2(0.0, 1.9)) +
           0.3 * sin(vec2(at.x + at.y, at.x - at.y) * 1.7 - iTime + vec2(2.5, 0.7));
}

// Light gathers along the lines where two sets of ripples cancel.
float gathered(vec2 at) {
    float level = sin(at.x) + sin(0.9 * at.y - 0.5 * at.x) + sin(0.9 * at.y + 0.5 * at.x + 1.0);
    return 1.0 / (1.0 + 14.0 * level * level);
}

void mainImage(out vec4 color, in vec2 pixel) {
    vec2 at = (pixel - 0.5 * iResolution.xy) / iResolution.y * 7.0;
    vec2 bent = bend(at);

    vec2 in_tile = abs(fract(at * 1.2 + 0.12 * bent) - 0.5);
    float joint = smoothstep(0.44, 0.49, max(in_tile.x, in_tile.y));
    vec3 water = mix(vec3(0.02, 0.42, 0.62), vec3(0.1, 0.66, 0.76), pixel.y / iResolution.y);

    float light = 0.6 * gathered(2.0 * at + 1.6 * bent) + 0.4 * gathered(3.1 * at.yx - 2.0 * bent);
    color = vec4(water * (1.0 - 0.22 * joint) + vec3(0.6, 0.5, 0.36) * light * (0.4 + 0.6 * light), 1.0);
}
