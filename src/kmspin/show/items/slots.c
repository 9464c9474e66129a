#include "show/items/kind.h"

void slot_acquire(struct live_item *live, struct slot *slot, const struct import_request *request,
                  const char *caption) {
    live->seen_version = UINT64_MAX; /* the entry may have its result already */
    slot->entry = request ? library_acquire(live->library, request) : NULL;
    overlay_assets_set(&slot->caption, live->library, &live->screens,
                       (struct overlay_source){IMPORT_CAPTION, caption, .item = &live->item});
}

void slot_release(struct live_item *live, struct slot *slot) {
    library_release(live->library, slot->entry);
    slot->entry = NULL;
    overlay_assets_clear(&slot->caption, live->library);
}

const struct library_entry *slot_shown(const struct live_item *live, int slot) {
    const struct library_entry *own = live->slots[slot].entry, *stand_in = live->stand_ins[slot];
    if (own && own->asset)
        return own;
    return stand_in && stand_in->asset ? stand_in : NULL;
}
