/* The JSON functions, with g_autoptr(json_object). The player does not use GLib. */
#pragma once

#include <glib.h>

#include "control/json.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_object, json_object_put)
