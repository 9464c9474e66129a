#include "render/shader_time.h"

#include <GLES2/gl2.h>

#include "base/clock.h"
#include "base/util.h"

/* Both are close to a whole multiple of 2 pi, so that many shaders repeat exactly. A 32-bit float
 * counts up to the first in steps of 0.5 ms, and a 16-bit float up to the second in steps of 16 ms.
 */
#define LONG_PERIOD_NS (7100 * NS_PER_S)
#define SHORT_PERIOD_NS (25'133 * NS_PER_MS)
#define FADE_NS NS_PER_S
#define FULL_FLOAT_BITS 23

struct shader_time shader_time_at(int64_t time_ns) {
    GLint range[2], bits = 0;
    glGetShaderPrecisionFormat(GL_FRAGMENT_SHADER, GL_HIGH_FLOAT, range, &bits);
    int64_t period_ns = bits >= FULL_FLOAT_BITS ? LONG_PERIOD_NS : SHORT_PERIOD_NS;
    int64_t own_ns = MAX_OF(time_ns, 0) % period_ns;
    return (struct shader_time){
        (float)((double)own_ns / NS_PER_S), (float)((double)(own_ns + period_ns) / NS_PER_S),
        time_ns >= period_ns ? (float)(1 - eased((double)own_ns / FADE_NS)) : 0};
}
