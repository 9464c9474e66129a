#include "base/sensors.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"

#define WORD_SIZE 64
#define BELOW_SHUTDOWN_MC 10'000  /* temperatures are in thousandths of a degree */
#define USUAL_SHUTDOWN_MC 115'000 /* for a zone that states no limit */
#define PLAUSIBLE_MC 200'000
#define PI_THROTTLES_FROM_C 80

static glob_t find(const char *pattern) {
    const char *root = getenv("KMSPIN_SYSFS");
    char path[PATH_MAX];
    glob_t found = {0};
    text_format(path, sizeof path, "%s/%s", root ? root : "/sys", pattern);
    glob(path, 0, NULL, &found);
    return found;
}

/* Gives an empty word if the file cannot be read. */
static const char *read_word(const char *folder, const char *name, char word[WORD_SIZE]) {
    char path[PATH_MAX];
    text_format(path, sizeof path, "%s/%s", folder, name);
    int fd = file_open_regular(path, &(struct stat){0}, &(struct error){0});
    ssize_t size = fd >= 0 ? read(fd, word, WORD_SIZE - 1) : 0;
    file_close(&fd);
    word[MAX_OF(size, 0)] = '\0';
    word[strcspn(word, "\n")] = '\0';
    return word;
}

static int64_t read_number(const char *folder, const char *name) {
    char word[WORD_SIZE];
    return strtoll(read_word(folder, name, word), NULL, 10);
}

static int64_t shutdown_mc(const char *zone) {
    char name[WORD_SIZE], type[WORD_SIZE];
    for (int trip = 0;; trip++) {
        text_format(name, sizeof name, "trip_point_%d_type", trip);
        if (!read_word(zone, name, type)[0])
            return USUAL_SHUTDOWN_MC;
        text_format(name, sizeof name, "trip_point_%d_temp", trip);
        int64_t limit_mc = strcmp(type, "critical") == 0 ? read_number(zone, name) : 0;
        if (limit_mc > 0)
            return limit_mc;
    }
}

struct temperature sensors_temperature(void) {
    struct temperature result = {0};
    glob_t zones = find("class/thermal/thermal_zone*");
    for (size_t i = 0; i < zones.gl_pathc; i++) {
        int64_t now_mc = read_number(zones.gl_pathv[i], "temp");
        if (now_mc == 0 || llabs(now_mc) > PLAUSIBLE_MC)
            continue;
        if (!result.is_known || (double)now_mc / 1000 > result.hottest_c)
            result.hottest_c = (double)now_mc / 1000;
        result.is_known = true;
        result.is_too_hot |= now_mc >= shutdown_mc(zones.gl_pathv[i]) - BELOW_SHUTDOWN_MC;
    }
    globfree(&zones);
    return result;
}

/* Every cooling device but a fan or a backlight works by slowing something down. */
static void ask_cooling_devices(struct throttling *result) {
    glob_t devices = find("class/thermal/cooling_device*");
    for (size_t i = 0; i < devices.gl_pathc; i++) {
        char type[WORD_SIZE];
        read_word(devices.gl_pathv[i], "type", type);
        if (strcasestr(type, "fan") || strcmp(type, "LCD") == 0)
            continue;
        result->is_known = true;
        if (read_number(devices.gl_pathv[i], "cur_state") > 0)
            text_format(result->cause, sizeof result->cause, "the kernel slows %s to cool it",
                        type);
    }
    globfree(&devices);
}

/* A Raspberry Pi's firmware throttles by itself, and reports only a low voltage to the kernel. */
static void ask_raspberry_pi(struct throttling *result) {
    glob_t monitors = find("class/hwmon/hwmon*");
    for (size_t i = 0; i < monitors.gl_pathc; i++) {
        char name[WORD_SIZE];
        if (strcmp(read_word(monitors.gl_pathv[i], "name", name), "rpi_volt") != 0)
            continue;
        result->is_known = true;
        if (read_number(monitors.gl_pathv[i], "in0_lcrit_alarm"))
            text_format(result->cause, sizeof result->cause, "the supply's voltage is too low");
        else if (sensors_temperature().hottest_c >= PI_THROTTLES_FROM_C)
            text_format(result->cause, sizeof result->cause,
                        "a Raspberry Pi slows itself down from %d C", PI_THROTTLES_FROM_C);
    }
    globfree(&monitors);
}

struct throttling sensors_throttling(void) {
    struct throttling result = {0};
    glob_t counters = find("devices/system/cpu/cpu*/thermal_throttle");
    result.is_known = counters.gl_pathc > 0;
    for (size_t i = 0; i < counters.gl_pathc; i++)
        result.events += read_number(counters.gl_pathv[i], "core_throttle_count") +
                         read_number(counters.gl_pathv[i], "package_throttle_count");
    globfree(&counters);
    ask_cooling_devices(&result);
    ask_raspberry_pi(&result);
    return result;
}

int64_t sensors_resident_kb(void) {
    char sizes[WORD_SIZE];
    const char *second = strchr(read_word("/proc/self", "statm", sizes), ' ');
    return (second ? strtoll(second, NULL, 10) : 0) * sysconf(_SC_PAGESIZE) / 1024;
}
