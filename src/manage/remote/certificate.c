#include "remote/certificate.h"

#include <errno.h>
#include <gnutls/abstract.h>
#include <gnutls/crypto.h>
#include <string.h>

#include "base/clock.h"
#include "base/file.h"
#include "store/durable.h"

#define NAME "CN=kmspin"
#define DAY_S 86400L
/* Apple's devices refuse a certificate that is valid for more than 825 days. */
#define VALID_S (820 * DAY_S)
#define RENEWED_WITHIN_S (365 * DAY_S)
#define PEM_MAX_BYTES 65536

static bool sign(gnutls_x509_crt_t certificate, gnutls_x509_privkey_t key) {
    g_autofree char *name = g_strconcat(g_get_host_name(), ".local", NULL);
    unsigned char serial[16];
    if (gnutls_rnd(GNUTLS_RND_NONCE, serial, sizeof serial) < 0)
        return false;
    time_t from_s =
        MAX_OF(time(NULL) - DAY_S, PLAUSIBLE_WALL_S); /* the board may not know the date */
    serial[0] = 1;                                    /* positive, with no leading zero */
    return gnutls_x509_crt_set_version(certificate, 3) >= 0 &&
           gnutls_x509_crt_set_serial(certificate, serial, sizeof serial) >= 0 &&
           gnutls_x509_crt_set_dn(certificate, NAME, NULL) >= 0 &&
           gnutls_x509_crt_set_subject_alt_name(certificate, GNUTLS_SAN_DNSNAME, name,
                                                (unsigned)strlen(name), GNUTLS_FSAN_SET) >= 0 &&
           gnutls_x509_crt_set_activation_time(certificate, from_s) >= 0 &&
           gnutls_x509_crt_set_expiration_time(certificate, from_s + VALID_S) >= 0 &&
           gnutls_x509_crt_set_basic_constraints(certificate, 0, -1) >= 0 &&
           gnutls_x509_crt_set_key_usage(certificate, GNUTLS_KEY_DIGITAL_SIGNATURE) >= 0 &&
           gnutls_x509_crt_set_key_purpose_oid(certificate, GNUTLS_KP_TLS_WWW_SERVER, 0) >= 0 &&
           gnutls_x509_crt_set_key(certificate, key) >= 0 &&
           gnutls_x509_crt_sign2(certificate, certificate, key, GNUTLS_DIG_SHA256, 0) >= 0;
}

/* Returns the text of a new certificate for the key, which is released with gnutls_free(). */
static char *certify(gnutls_x509_privkey_t key) {
    gnutls_x509_crt_t certificate = NULL;
    gnutls_datum_t text = {0};
    if (gnutls_x509_crt_init(&certificate) >= 0 && sign(certificate, key))
        gnutls_x509_crt_export2(certificate, GNUTLS_X509_FMT_PEM, &text);
    gnutls_x509_crt_deinit(certificate);
    return (char *)text.data;
}

static char *make_pem(void) {
    gnutls_x509_privkey_t key = NULL;
    gnutls_datum_t key_text = {0};
    bool has_key =
        gnutls_x509_privkey_init(&key) >= 0 &&
        gnutls_x509_privkey_generate(key, GNUTLS_PK_ECDSA,
                                     GNUTLS_CURVE_TO_BITS(GNUTLS_ECC_CURVE_SECP256R1), 0) >= 0 &&
        gnutls_x509_privkey_export2(key, GNUTLS_X509_FMT_PEM, &key_text) >= 0;
    char *certificate = has_key ? certify(key) : NULL;
    char *pem = certificate ? g_strconcat((char *)key_text.data, certificate, NULL) : NULL;
    gnutls_free(key_text.data);
    gnutls_free(certificate);
    gnutls_x509_privkey_deinit(key);
    return pem;
}

/* The key stays as it is, so that scripts which pin it go on working. */
static char *renew_pem(const gnutls_datum_t *old) {
    gnutls_x509_privkey_t key = NULL;
    bool has_key = gnutls_x509_privkey_init(&key) >= 0 &&
                   gnutls_x509_privkey_import(key, old, GNUTLS_X509_FMT_PEM) >= 0;
    char *certificate = has_key ? certify(key) : NULL;
    g_autoptr(GRegex) block =
        g_regex_new("-+BEGIN CERTIFICATE-+[^-]*-+END CERTIFICATE-+\\s*", 0, 0, NULL);
    char *pem = certificate
                    ? g_regex_replace_literal(block, (char *)old->data, -1, 0, certificate, 0, NULL)
                    : NULL;
    gnutls_free(certificate);
    gnutls_x509_privkey_deinit(key);
    return pem;
}

/* A certificate that someone else has issued is left alone. */
static bool needs_renewal(const gnutls_datum_t *pem) {
    gnutls_x509_crt_t certificate = NULL;
    char issuer[sizeof NAME] = "";
    bool is_ours =
        gnutls_x509_crt_init(&certificate) >= 0 &&
        gnutls_x509_crt_import(certificate, pem, GNUTLS_X509_FMT_PEM) >= 0 &&
        gnutls_x509_crt_get_issuer_dn(certificate, issuer, &(size_t){sizeof issuer}) >= 0 &&
        strcmp(issuer, NAME) == 0;
    int64_t from_s = is_ours ? gnutls_x509_crt_get_activation_time(certificate) : 0,
            until_s = is_ours ? gnutls_x509_crt_get_expiration_time(certificate) : 0;
    gnutls_x509_crt_deinit(certificate);
    return is_ours && (until_s - from_s != VALID_S || until_s - time(NULL) < RENEWED_WITHIN_S);
}

char *certificate_load(const char *path, struct error *err) {
    size_t size;
    g_autofree char *old = file_read_text(path, PEM_MAX_BYTES, &size, err);
    if (!old && err->code != ENOENT)
        return NULL;
    const gnutls_datum_t old_pem = {(unsigned char *)old, old ? (unsigned)size : 0};
    if (old && !needs_renewal(&old_pem))
        return g_steal_pointer(&old);
    g_autofree char *pem = old ? renew_pem(&old_pem) : make_pem();
    if (!pem)
        error_set(err, "GnuTLS cannot make a key");
    /* On a full disk, the old certificate still serves. */
    return pem && durable_write(path, pem, strlen(pem), 0600, err) ? g_steal_pointer(&pem)
                                                                   : g_steal_pointer(&old);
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
