#include <stdlib.h>

#include "show/items/kind.h"

void slot_place_overlays(struct live_item *live, struct slot *slot) {
    const struct library_entry *entry = slot->entry;
    bool is_shaped = entry && entry->request->kind == IMPORT_SHAPED_FACE;
    enum placing placing =
        is_shaped && entry->asset ? entry->asset->picture.traits.placing : PLACING_SHOWROOM;
    if (!slot->caption || (is_shaped && entry_is_loading(entry)) ||
        (slot->has_overlays && placing == slot->placing))
        return;
    slot->has_overlays = true;
    slot->placing = placing;
    for (int role = 0; role < OVERLAY_COUNT; role++)
        overlay_assets_set(&slot->overlays[role], live->library, &live->screens, &live->item, role,
                           placing, slot->caption);
}

void slot_acquire(struct live_item *live, struct slot *slot, const struct import_request *request,
                  const char *caption) {
    live->seen_version = UINT64_MAX; /* the entry may have its result already */
    slot->entry = request ? library_acquire(live->library, request) : NULL;
    slot->caption = text_duplicate(caption);
    slot_place_overlays(live, slot);
}

void slot_release(struct live_item *live, struct slot *slot) {
    library_release(live->library, slot->entry);
    for (int role = 0; role < OVERLAY_COUNT; role++)
        overlay_assets_clear(&slot->overlays[role], live->library);
    free(slot->caption);
    *slot = (struct slot){0};
}

bool slot_is_loading(const struct slot *slot) {
    bool is_loading = slot->entry && (!slot->entry->asset || !slot->has_overlays);
    for (int role = 0; slot->entry && role < OVERLAY_COUNT; role++)
        is_loading |= overlay_assets_are_loading(&slot->overlays[role]);
    return is_loading;
}

const struct library_entry *slot_shown(const struct live_item *live, int slot) {
    const struct library_entry *own = live->slots[slot].entry, *stand_in = live->stand_ins[slot];
    if (own && own->asset)
        return own;
    return stand_in && stand_in->asset ? stand_in : NULL;
}
