/* kmspin burn-in: a long run under load, and its verdict. */
#include <inttypes.h>

#include "base/clock.h"
#include "cli/burn_in.h"
#include "cli/commands.h"
#include "cli/interruption.h"
#include "cli/verdicts.h"

#define DEFAULT_LENGTH_NS (600 * NS_PER_S)
#define MISSED_ALLOWED_PERCENT 1
#define LONGEST_FRAME_MS 500 /* a kernel that resets a hung GPU takes about so long to notice */
#define GROWTH_ALLOWED_KB 8192

static enum verdict skip(struct error *detail, const char *why) {
    error_set(detail, "%s", why);
    return VERDICT_SKIP;
}

static enum verdict judge_run(const struct burn_in_record *record, struct error *detail) {
    error_set(detail, "%.0f s", (double)record->elapsed_ns / NS_PER_S);
    if (record->trouble.text[0] || record->was_interrupted) {
        error_set(detail, "stopped after %.0f s: %s", (double)record->elapsed_ns / NS_PER_S,
                  record->was_interrupted ? INTERRUPTED : record->trouble.text);
        return VERDICT_FAIL;
    }
    text_append(detail->text, sizeof detail->text, " on %s, %s; passes for each frame: %d",
                record->renderer, record->display[0] ? record->display : "with no display",
                record->passes);
    return VERDICT_PASS;
}

static enum verdict judge_pixels(const struct burn_in_record *record, struct error *detail) {
    if (record->pixel_checks == 0)
        return skip(detail, "nothing was drawn");
    error_set(detail,
              "%" PRId64 " of %" PRId64
              " checked frames were wrong; up to %.1f/255 from the formulas",
              record->wrong_frames, record->pixel_checks, record->worst_error);
    return verdict_of(record->wrong_frames == 0);
}

static enum verdict judge_flips(const struct burn_in_record *record, struct error *detail) {
    if (!record->display[0])
        return skip(detail, "no display was used");
    if (record->frames == 0)
        return skip(detail, "the run ended before any were counted");
    error_set(detail, "%" PRIu64 " missed in %" PRIu64 " frames; the longest frame took %.0f ms",
              record->missed, record->frames, record->longest_frame_ms);
    return verdict_of(100 * record->missed <= MISSED_ALLOWED_PERCENT * record->frames &&
                      record->longest_frame_ms < LONGEST_FRAME_MS);
}

static enum verdict judge_resets(const struct burn_in_record *record, struct error *detail) {
    if (!record->resets && record->pixel_checks == 0)
        return skip(detail, "nothing was drawn");
    if (record->resets)
        error_set(detail, "%u; the last: %s", record->resets, record->last_reset);
    else
        error_set(detail, "none");
    return verdict_of(record->resets == 0);
}

static enum verdict judge_temperature(const struct burn_in_record *record, struct error *detail) {
    if (!record->temperature.is_known)
        return skip(detail, "the kernel has no thermal zone");
    error_set(detail, "from %.1f C up to %.1f C%s", record->first_temperature.hottest_c,
              record->temperature.hottest_c,
              record->temperature.is_too_hot ? ", which is near a shutdown" : "");
    return verdict_of(!record->temperature.is_too_hot);
}

static enum verdict judge_throttling(const struct burn_in_record *record, struct error *detail) {
    if (!record->throttling.is_known)
        return skip(detail, "the kernel does not report it");
    error_set(detail, "%s", record->throttling.cause[0] ? record->throttling.cause : "none");
    return verdict_of(!record->throttling.cause[0]);
}

static enum verdict judge_memory(const struct burn_in_record *record, struct error *detail) {
    if (record->resident_kb == 0)
        return skip(detail, "it was not measured");
    error_set(detail, "from %.1f MB to %.1f MB", (double)record->settled_kb / 1024,
              (double)record->resident_kb / 1024);
    return verdict_of(record->resident_kb - record->settled_kb <= GROWTH_ALLOWED_KB);
}

static const struct check {
    const char *name;
    enum verdict (*judge)(const struct burn_in_record *record, struct error *detail);
    const char *advice;
} checks[] = {
    {"run", judge_run,
     "stop the service or the desktop; check the cable; 'kmspin selftest' finds the layer that "
     "fails"},
    {"pixels", judge_pixels,
     "if 'kmspin selftest' passes on a cold board, suspect the GPU's or the memory's clock and "
     "voltage; otherwise update the GL driver"},
    {"flips", judge_flips,
     "stop other work; look for throttling below; on a board that is too slow from the start, use "
     "a smaller display.mode"},
    {"resets", judge_resets,
     "look for GPU hangs and flip timeouts in dmesg; check the power supply"},
    {"temperature", judge_temperature, "add a heat sink or a fan, or open the case"},
    {"throttling", judge_throttling, "cool the board better, or use a stronger power supply"},
    {"memory", judge_memory, "the GL driver leaks memory: update it, or report that"},
};

/* A check for which the board has no sensor does not fail it. */
enum exit_status command_burn_in(const struct options *options) {
    static struct settings settings;
    if (!settings_load_strictly(&options->settings, &settings))
        return EXIT_BAD_USAGE;
    interruption_catch();
    struct verdicts verdicts = verdicts_start(options, COUNT_OF(checks));
    struct burn_in_record record;
    burn_in_run(&settings.device.display,
                options->length_ns ? options->length_ns : DEFAULT_LENGTH_NS, &record);
    bool passed = true;
    for (const struct check *check = checks; check < checks + COUNT_OF(checks); check++) {
        struct error detail;
        enum verdict verdict = check->judge(&record, &detail);
        passed &= verdict != VERDICT_FAIL;
        bool is_cut_short = check->judge == judge_run && record.was_interrupted;
        verdicts_add(&verdicts, check->name, verdict, detail.text,
                     is_cut_short ? "let it run to its end, or give fewer --seconds"
                                  : check->advice);
    }
    return verdicts_finish(&verdicts, passed);
}
