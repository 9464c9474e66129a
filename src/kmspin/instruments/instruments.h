/* What the engineer can put on a screen: a test pattern in place of the show, and the HUD and a
 * banner over it. All are painted by the CPU, and drawn as overlays. */
#pragma once

#include "instruments/hud.h"

#define INSTRUMENTED_SCREENS_MAX 8

struct screen_instruments {
    uint32_t connector_id;
    int64_t used_at_ns;
    struct canvas pattern, bar, banner, hud;
    uint64_t pattern_key, banner_key; /* of what has been painted */
    int64_t hud_painted_at_ns;
};

/* To start it, set the forgetter and leave the rest zero. It is read-only outside instruments.c. */
struct instruments {
    struct forgetter forgetter;
    enum pattern pattern;
    bool has_hud;
    char banner[ERROR_TEXT_SIZE];

    struct screen_instruments screens[INSTRUMENTED_SCREENS_MAX];
    struct temperature temperature;
    int64_t temperature_due_ns;
};

#define HUD_EVERY_NS (NS_PER_S / 2)

void instruments_clear(struct instruments *instruments);

/* Returns whether anything has changed. The banner, which may be empty, is text for the foot of the
 * screen. */
bool instruments_set(struct instruments *instruments, enum pattern pattern, bool has_hud,
                     const char *banner);

/* Adds the instruments to a composition for the show's time time_ns. A pattern replaces all that
 * was in the composition, and takes the viewport's margin away. */
void instruments_compose(struct instruments *instruments, const struct screen_facts *facts,
                         int64_t time_ns, struct viewport *viewport,
                         struct composition *composition);
