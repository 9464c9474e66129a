#include "setup/wifi.h"

#include <glib.h>
#include <gnutls/crypto.h>
#include <string.h>

#define KEY_BYTES 32
#define KEY_ROUNDS 4096

static void append_hex(char *out, const char *key, const void *bytes, size_t size) {
    text_append(out, WIFI_SETTINGS_SIZE, "\t%s=", key);
    for (size_t i = 0; i < size; i++)
        text_append(out, WIFI_SETTINGS_SIZE, "%02x", ((const uint8_t *)bytes)[i]);
    text_append(out, WIFI_SETTINGS_SIZE, "\n");
}

static void begin_network(char *out, const struct setup *setup, const char *lines) {
    text_append(out, WIFI_SETTINGS_SIZE, "network={\n\tscan_ssid=1\n%s", lines);
    append_hex(out, "ssid", setup->wifi, strlen(setup->wifi));
}

/* Writes the key that WPA2 derives from the password. wpa_supplicant cannot read every quoted
 * password, and it logs any password that it cannot read. */
static void append_psk(char *out, const struct setup *setup) {
    const char *password = setup->wifi_password;
    const gnutls_datum_t text = {(uint8_t *)password, (unsigned)strlen(password)};
    const gnutls_datum_t salt = {(uint8_t *)setup->wifi, (unsigned)strlen(setup->wifi)};
    uint8_t key[KEY_BYTES];
    if (text.size == 2 * KEY_BYTES)
        text_append(out, WIFI_SETTINGS_SIZE, "\tpsk=%s\n", password);
    else if (gnutls_pbkdf2(GNUTLS_MAC_SHA1, &text, &salt, KEY_ROUNDS, key, sizeof key) == 0)
        append_hex(out, "psk", key, sizeof key);
    text_append(out, WIFI_SETTINGS_SIZE, "}\n");
}

/* A router's name and password use composed accents (NFC), but text typed on a Mac may not. */
static void compose_accents(char *text, size_t size) {
    g_autofree char *composed = g_utf8_normalize(text, -1, G_NORMALIZE_NFC);
    if (composed && strlen(composed) < size)
        text_format(text, size, "%s", composed);
}

void wifi_write_settings(const struct setup *typed, char out[WIFI_SETTINGS_SIZE]) {
    struct setup composed = *typed, *setup = &composed;
    compose_accents(composed.wifi, sizeof composed.wifi);
    compose_accents(composed.wifi_password, sizeof composed.wifi_password);
    const char *password = setup->wifi_password;
    text_format(out, WIFI_SETTINGS_SIZE, "p2p_disabled=1\nsae_pwe=2\n");
    if (setup->country[0])
        text_append(out, WIFI_SETTINGS_SIZE, "country=%s\n", setup->country);
    if (!password[0]) {
        begin_network(out, setup, "\tkey_mgmt=NONE\n");
    } else {
        /* WPA2 comes first, as every radio can do it. */
        begin_network(out, setup,
                      "\tkey_mgmt=WPA-PSK WPA-PSK-SHA256\n\tieee80211w=1\n\tpriority=1\n");
        append_psk(out, setup);
        begin_network(out, setup, "\tkey_mgmt=SAE\n\tieee80211w=2\n");
        append_hex(out, "sae_password", password, strlen(password));
    }
    text_append(out, WIFI_SETTINGS_SIZE, "}\n");
}
