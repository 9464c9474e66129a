#include "store/password.h"

#include <glib.h>

static char *digest_of(const char *text) {
    g_autofree char *normal =
        g_utf8_validate(text, -1, NULL) ? g_utf8_normalize(text, -1, G_NORMALIZE_NFC) : NULL;
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, normal ? normal : text, -1);
}

bool password_matches(const char *typed, const char *password) {
    g_autofree char *one = digest_of(typed), *other = digest_of(password);
    int difference = 0;
    for (int i = 0; one[i]; i++)
        difference |= one[i] ^ other[i];
    return password[0] && difference == 0;
}
