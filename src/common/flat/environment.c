#include "flat/environment.h"

bool environment_parse(const uint8_t *bytes, size_t size, struct environment *environment,
                       struct error *err) {
    size_t first = sizeof(struct picture_header) +
                   picture_levels_bytes(ENVIRONMENT_FULL_PX, ENVIRONMENT_FULL_PX, 1);
    return picture_parse(bytes, MIN_OF(first, size), &environment->full, err) &&
           picture_parse(bytes + MIN_OF(first, size), size - MIN_OF(first, size),
                         &environment->lean, err);
}
