#include "base/advice.h"

#include "base/image.h"

bool system_is_image(void) {
    return image_has(IMAGE_RELEASE);
}

const char *advice_on_drivers(const char *for_installed_system) {
    return system_is_image() ? "if this lasts, check that this is the image for this board, and "
                               "then report a bug with report.txt"
                             : for_installed_system;
}
