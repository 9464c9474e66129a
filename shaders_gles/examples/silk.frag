// Slow folds of silk, calm enough to be a backdrop. A moving picture for kmspin, under the MIT licence:
//
//     kmspin --set scene.backdrop=silk.frag
//
// It uses only GLSL ES 1.00, and keeps its numbers small, so that it suits the smallest GPUs too.

void mainImage(out vec4 color, in vec2 pixel) {
    vec2 at = (pixel - 0.5 * iResolution.xy) / iResolution.y * 3.0;

    // Each step bends the plane a little, at a finer scale.
    at += 0.55 * sin(at.yx * 1.1 + iTime * 0.25 + vec2(0.0, 2.0));
    at += 0.25 * sin(at.yx * 2.3 - iTime * 0.25 + vec2(4.0, 1.0));
    float fold = 2.0 * (at.x + at.y);

    // A fold is bright where it faces the light, and has a narrow sheen there.
    float facing = 0.5 + 0.5 * sin(fold + 0.5 * sin(fold));
    vec3 cloth = mix(vec3(0.1, 0.22, 0.5), vec3(0.5, 0.14, 0.42), 0.5 + 0.5 * sin(0.8 * at.x - 0.4 * at.y));
    float sheen = facing * facing;
    sheen *= sheen * sheen;
    color = vec4(cloth * (0.25 + 0.8 * facing) + vec3(0.26, 0.2, 0.2) * sheen * sheen, 1.0);
}
