/* Making Mesa's cache of compiled shaders safe on a full disk. */
#pragma once

/* Call it before the GL driver loads. */
void shader_cache_prepare(void);
