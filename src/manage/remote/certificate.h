/* The board's own key, and a certificate that it has signed itself. */
#pragma once

#include "base/error.h"

/* Returns the key and the certificate as PEM, which the caller frees. If the file does not exist,
 * this makes and saves them. */
char *certificate_load(const char *path, struct error *err);

/* The hash of the public key, as curl's --pinnedpubkey takes it. The caller frees it. */
char *certificate_pin(const char *pem);
