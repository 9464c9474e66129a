/* The board's own key, and a certificate that it has signed itself. */
#pragma once

#include "base/error.h"

/* Returns both as PEM, which the caller frees. They are made if the file is not there. */
char *certificate_load(const char *path, struct error *err);

/* As curl's --pinnedpubkey takes it. The caller frees it. */
char *certificate_pin(const char *pem);
