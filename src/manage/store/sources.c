#include "store/sources.h"

#include <string.h>

GKeyFile *sources_read(const struct store *store, int number) {
    g_autofree char *path = version_path(store, number, VERSION_SOURCES);
    GKeyFile *sources = g_key_file_new();
    g_key_file_load_from_file(sources, path, G_KEY_FILE_NONE, NULL);
    return sources;
}

bool sources_write(struct transaction *transaction, const char *folder, GKeyFile *sources,
                   struct error *err) {
    g_autofree char *path = g_build_filename(folder, VERSION_SOURCES, NULL),
                    *data = g_key_file_to_data(sources, NULL, NULL);
    g_autoptr(GString) text = g_string_new(data);
    return transaction_write(transaction, path, text, NULL, err);
}

struct fingerprint sources_fingerprint(GKeyFile *sources, const char *source) {
    return (struct fingerprint){g_key_file_get_uint64(sources, source, "listing", NULL),
                                g_key_file_get_uint64(sources, source, "bytes", NULL),
                                g_key_file_get_uint64(sources, source, "glance", NULL),
                                g_key_file_get_uint64(sources, source, "settings", NULL)};
}

void sources_set_fingerprint(GKeyFile *sources, const char *source, struct fingerprint print) {
    g_key_file_set_uint64(sources, source, "listing", print.listing);
    g_key_file_set_uint64(sources, source, "bytes", print.bytes);
    g_key_file_set_uint64(sources, source, "glance", print.glance);
    g_key_file_set_uint64(sources, source, "settings", print.settings);
}

/* The text is stored in base 64, as a key file must be UTF-8 and a comment in the settings need not
 * be. */
char *sources_settings(GKeyFile *sources, const char *source) {
    char *text = g_key_file_get_value(sources, source, "settings_text", NULL);
    size_t size = 0;
    if (text && strlen(text) > 1)
        g_base64_decode_inplace(text, &size);
    if (text)
        text[size] = '\0';
    return text;
}

void sources_set_settings(GKeyFile *sources, const char *source, const char *text) {
    g_autofree char *encoded = g_base64_encode((const guchar *)text, strlen(text));
    g_key_file_set_value(sources, source, "settings_text", encoded);
}
