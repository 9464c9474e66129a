// Northern lights over hills. A moving picture for kmspin, under the MIT licence:
//
//     kmspin aurora.frag
//
// It uses only GLSL ES 1.00, and keeps its numbers small, so that it suits the smallest GPUs too.

// A gentle, uneven wave from -1 to 1.
float wave(float x) {
    return 0.6 * sin(x) + 0.3 * sin(2.3 * x + 1.7) + 0.1 * sin(5.1 * x + 4.0);
}

// A curtain of light is sharp at its lower edge, and fades upward.
vec3 curtain(vec2 at, float height, float phase) {
    float along = at.x * 2.2 + phase;
    float above = at.y - height - 0.09 * wave(along + iTime * 0.25);
    float folds = 0.65 + 0.35 * wave(along * 6.0 - iTime * 0.5) * sin(along * 1.5 + iTime * 0.25);
    float light = smoothstep(-0.03, 0.02, above) * exp(-7.0 * max(above, 0.0) / folds) * folds;
    return light * mix(vec3(0.1, 0.85, 0.45), vec3(0.6, 0.2, 0.9), smoothstep(0.0, 0.28, above));
}

void mainImage(out vec4 color, in vec2 pixel) {
    vec2 at = (pixel - vec2(0.5 * iResolution.x, 0.0)) / iResolution.y;
    vec3 sky = mix(vec3(0.05, 0.13, 0.2), vec3(0.01, 0.02, 0.07), at.y);
    sky += 0.8 * curtain(at, 0.42, 0.0) + 0.45 * curtain(at, 0.62, 2.6);

    float soft = 1.5 / iResolution.y;
    float far = smoothstep(-soft, soft, 0.2 + 0.05 * wave(at.x * 4.0 + 2.0) - at.y);
    float near = smoothstep(-soft, soft, 0.11 + 0.05 * wave(at.x * 2.6 + 5.0) - at.y);
    color = vec4(mix(mix(sky, vec3(0.03, 0.07, 0.11), far), vec3(0.01, 0.02, 0.04), near), 1.0);
}
