/* Who may ask: the password, the page's sessions, and the slowing of guesses. */
#pragma once

#include "remote/request.h"

/* The password is borrowed. */
struct access *access_create(const char *password);
void access_destroy(struct access *access);

/* If it returns false, it has replied. Even an open request may not come from another site, or with
 * a wrong password. */
bool access_allows(struct request *request, bool is_open, bool is_change);

void access_log_in(struct request *request);
void access_log_out(struct request *request);
