/* Authentication: the password, the page's sessions, and the check for cross-site requests. */
#pragma once

#include "remote/request.h"

/* The password is borrowed. */
struct access *access_create(const char *password);
void access_destroy(struct access *access);

/* Replies with an error and returns false if the request is not allowed. An open request needs no
 * password, but a wrong password or a change from another site is still refused.
 */
bool access_allows(struct request *request, bool is_open, bool is_change);

void access_log_in(struct request *request);
void access_log_out(struct request *request);
