/* Delivering the zip that has come from a link. */
#pragma once

#include "store/store.h"

/* record is the link's own key file. On an installed system, it notes the settings that the zip has
 * brought. With takes_all_keys, the zip's settings win even where they have not changed. If the zip
 * itself is at fault, so that another try cannot help, err->code is EBADMSG. */
bool take_zip(const struct store *store, const char *zip, GKeyFile *record, bool takes_all_keys,
              struct error *err);
