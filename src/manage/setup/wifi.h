/* What wpa_supplicant needs to join the owner's Wi-Fi. */
#pragma once

#include "settings/setup.h"

#define WIFI_SETTINGS_SIZE 2048

void wifi_write_settings(const struct setup *typed, char out[WIFI_SETTINGS_SIZE]);
