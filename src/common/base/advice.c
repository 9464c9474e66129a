#include "base/advice.h"

#include <unistd.h>

#include "base/image.h"

bool system_is_image(void) {
    return image_has(IMAGE_RELEASE);
}

bool system_has_systemd(void) {
    return access("/run/systemd/system", F_OK) == 0;
}

const char *advice_on_drivers(const char *for_installed_system) {
    return system_is_image() ? "if this lasts, check that this is the image for this board, and "
                               "then report a bug with report.txt"
                             : for_installed_system;
}
