#include "remote/certificate.h"

#include <errno.h>
#include <gnutls/abstract.h>
#include <gnutls/crypto.h>
#include <string.h>

#include "base/file.h"
#include "store/durable.h"

/* The board may not know the date, so the certificate is valid from 2025 and never expires. */
#define VALID_FROM_S 1735689600
#define NEVER_EXPIRES (-1)
#define PEM_MAX_BYTES 65536

static bool sign(gnutls_x509_crt_t certificate, gnutls_x509_privkey_t key) {
    g_autofree char *name = g_strconcat(g_get_host_name(), ".local", NULL);
    unsigned char serial[16];
    if (gnutls_rnd(GNUTLS_RND_NONCE, serial, sizeof serial) < 0)
        return false;
    serial[0] = 1; /* positive, with no leading zero */
    return gnutls_x509_crt_set_version(certificate, 3) >= 0 &&
           gnutls_x509_crt_set_serial(certificate, serial, sizeof serial) >= 0 &&
           gnutls_x509_crt_set_dn(certificate, "CN=kmspin", NULL) >= 0 &&
           gnutls_x509_crt_set_subject_alt_name(certificate, GNUTLS_SAN_DNSNAME, name,
                                                (unsigned)strlen(name), GNUTLS_FSAN_SET) >= 0 &&
           gnutls_x509_crt_set_activation_time(certificate, VALID_FROM_S) >= 0 &&
           gnutls_x509_crt_set_expiration_time(certificate, NEVER_EXPIRES) >= 0 &&
           gnutls_x509_crt_set_basic_constraints(certificate, 0, -1) >= 0 &&
           gnutls_x509_crt_set_key_usage(certificate, GNUTLS_KEY_DIGITAL_SIGNATURE) >= 0 &&
           gnutls_x509_crt_set_key_purpose_oid(certificate, GNUTLS_KP_TLS_WWW_SERVER, 0) >= 0 &&
           gnutls_x509_crt_set_key(certificate, key) >= 0 &&
           gnutls_x509_crt_sign2(certificate, certificate, key, GNUTLS_DIG_SHA256, 0) >= 0;
}

static char *make_pem(void) {
    gnutls_x509_privkey_t key = NULL;
    gnutls_x509_crt_t certificate = NULL;
    gnutls_datum_t key_text = {0}, certificate_text = {0};
    bool ok = gnutls_x509_privkey_init(&key) >= 0 && gnutls_x509_crt_init(&certificate) >= 0 &&
              gnutls_x509_privkey_generate(
                  key, GNUTLS_PK_ECDSA, GNUTLS_CURVE_TO_BITS(GNUTLS_ECC_CURVE_SECP256R1), 0) >= 0 &&
              sign(certificate, key) &&
              gnutls_x509_privkey_export2(key, GNUTLS_X509_FMT_PEM, &key_text) >= 0 &&
              gnutls_x509_crt_export2(certificate, GNUTLS_X509_FMT_PEM, &certificate_text) >= 0;
    char *pem = ok ? g_strconcat((char *)key_text.data, certificate_text.data, NULL) : NULL;
    gnutls_free(key_text.data);
    gnutls_free(certificate_text.data);
    gnutls_x509_crt_deinit(certificate);
    gnutls_x509_privkey_deinit(key);
    return pem;
}

char *certificate_load(const char *path, struct error *err) {
    g_autofree char *pem = file_read_text(path, PEM_MAX_BYTES, &(size_t){0}, err);
    if (pem || err->code != ENOENT)
        return g_steal_pointer(&pem);
    if (!(pem = make_pem()))
        error_set(err, "GnuTLS cannot make a key");
    return pem && durable_write(path, pem, strlen(pem), 0600, err) ? g_steal_pointer(&pem) : NULL;
}

char *certificate_pin(const char *pem) {
    gnutls_pubkey_t key = NULL;
    gnutls_datum_t text = {(unsigned char *)pem, (unsigned)strlen(pem)}, bytes = {0};
    unsigned char digest[32] = {0};
    if (gnutls_pubkey_init(&key) >= 0 &&
        gnutls_pubkey_import_x509_raw(key, &text, GNUTLS_X509_FMT_PEM, 0) >= 0 &&
        gnutls_pubkey_export2(key, GNUTLS_X509_FMT_DER, &bytes) >= 0)
        gnutls_hash_fast(GNUTLS_DIG_SHA256, bytes.data, bytes.size, digest);
    gnutls_free(bytes.data);
    gnutls_pubkey_deinit(key);
    g_autofree char *encoded = g_base64_encode(digest, sizeof digest);
    return g_strconcat("sha256//", encoded, NULL);
}
