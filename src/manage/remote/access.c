#include "remote/access.h"

#include <gnutls/crypto.h>
#include <netdb.h>
#include <string.h>

#include "base/clock.h"
#include "remote/lock.h"
#include "remote/rate_limit.h"
#include "remote/remote.h"
#include "store/password.h"

#define COOKIE "__Host-session"
#define COOKIE_RULES "; Path=/; Secure; HttpOnly; SameSite=Strict"
#define SESSIONS_MAX 32
#define SESSION_LASTS_NS (NS_PER_S * 12 * 3600)
#define TOKEN_BYTES 32

struct session {
    char *token;
    int64_t until_ns;
};

struct access {
    const char *password;
    GMutex lock;
    struct rate_limit rate_limit;
    struct session sessions[SESSIONS_MAX];
    int next_session;
};

struct access *access_create(const char *password) {
    struct access *access = g_new0(struct access, 1);
    access->password = password;
    return access;
}

void access_destroy(struct access *access) {
    for (int i = 0; access && i < SESSIONS_MAX; i++)
        g_free(access->sessions[i].token);
    g_free(access);
}

/* A browser must not get a Basic challenge. It would ask for the password itself, and would then
 * attach that password to requests that other sites make. */
static bool is_from_browser(const struct request *request) {
    return request_header(request, "Sec-Fetch-Site")[0] ||
           request_header(request, "X-Requested-With")[0];
}

static bool refuse_unauthorized(struct request *request, const char *why) {
    reply_refusal(request, MHD_HTTP_UNAUTHORIZED, "%s", why);
    if (!is_from_browser(request))
        MHD_add_response_header(request->response, MHD_HTTP_HEADER_WWW_AUTHENTICATE,
                                "Basic realm=\"kmspin\", charset=\"UTF-8\"");
    return false;
}

static bool try_password(struct request *request, const char *typed) {
    struct access *access = request->remote->access;
    char address[NI_MAXHOST], seconds[16];
    request_address(request, address, sizeof address);
    LOCK_UNTIL_RETURN(&access->lock);
    int wait_s = rate_limit_wait_s(&access->rate_limit, address, clock_now_ns());
    if (wait_s > 0) {
        reply_refusal(request, MHD_HTTP_TOO_MANY_REQUESTS,
                      "there have been too many wrong passwords; try again in %d seconds", wait_s);
        text_format(seconds, sizeof seconds, "%d", wait_s);
        MHD_add_response_header(request->response, MHD_HTTP_HEADER_RETRY_AFTER, seconds);
        return false;
    }
    bool is_right = password_matches(typed, access->password);
    rate_limit_record(&access->rate_limit, address, is_right, clock_now_ns());
    return is_right || refuse_unauthorized(request, "that is not the password from setup.conf");
}

static bool try_basic(struct request *request, const char *header) {
    size_t size = 0;
    bool is_basic = g_ascii_strncasecmp(header, "Basic ", 6) == 0;
    g_autofree guchar *bytes = is_basic ? g_base64_decode(header + 6, &size) : NULL;
    g_autofree char *pair = g_strndup(bytes ? (char *)bytes : "", size);
    const char *colon = strlen(pair) == size ? strchr(pair, ':') : NULL;
    if (!colon || g_utf8_validate(colon, -1, NULL))
        return try_password(request, colon ? colon + 1 : "");
    /* Some clients, such as Python's requests, send accented letters in Latin-1. */
    g_autofree char *converted = g_convert(colon + 1, -1, "UTF-8", "ISO-8859-1", NULL, NULL, NULL);
    return try_password(request, converted ? converted : "");
}

/* Call it with the lock held. */
static struct session *session_of(const struct request *request) {
    struct session *sessions = request->remote->access->sessions;
    const char *token = MHD_lookup_connection_value(request->connection, MHD_COOKIE_KIND, COOKIE);
    for (struct session *each = sessions; token && each < sessions + SESSIONS_MAX; each++)
        if (clock_now_ns() < each->until_ns && strlen(token) == strlen(each->token) &&
            gnutls_memcmp(token, each->token, strlen(token)) == 0)
            return each;
    return NULL;
}

static bool has_session(const struct request *request) {
    LOCK_UNTIL_RETURN(&request->remote->access->lock);
    return session_of(request);
}

bool access_allows(struct request *request, bool is_open, bool is_change) {
    const char *origin = request_header(request, "Origin"),
               *site = request_header(request, "Sec-Fetch-Site");
    const char *credentials = request_header(request, MHD_HTTP_HEADER_AUTHORIZATION);
    g_autofree char *own = g_strconcat("https://", request_header(request, "Host"), NULL);
    bool is_foreign = (origin[0] && g_ascii_strcasecmp(origin, own) != 0) ||
                      strcmp(site, "cross-site") == 0 || strcmp(site, "same-site") == 0;
    if (is_foreign && (is_change || !is_open))
        return reply_refusal(request, MHD_HTTP_FORBIDDEN,
                             "requests from another site are not allowed");
    if (credentials[0] && !is_foreign)
        return try_basic(request, credentials);
    if (is_open)
        return true;
    if (!has_session(request))
        return refuse_unauthorized(request, "give the password from setup.conf");
    return !is_change || origin[0] ||
           reply_refusal(request, MHD_HTTP_FORBIDDEN,
                         "a change that uses the session cookie needs an Origin header");
}

void access_log_in(struct request *request) {
    g_autoptr(json_object) body = request_json(request, json_type_object);
    g_autofree char *typed = g_strstrip(g_strdup(json_get_text(body, "password")));
    /* A phone's keyboard adds a space after a word, so spaces at the ends are dropped unless they
     * are part of the password. */
    bool has_spaces =
        password_matches(json_get_text(body, "password"), request->remote->setup.password);
    if (!body || !try_password(request, has_spaces ? json_get_text(body, "password") : typed))
        return;
    guchar random[TOKEN_BYTES];
    if (gnutls_rnd(GNUTLS_RND_KEY, random, sizeof random) != 0) {
        reply_refusal(request, MHD_HTTP_INTERNAL_SERVER_ERROR,
                      "the board has no random numbers for a session yet; try again");
        return;
    }
    struct access *access = request->remote->access;
    LOCK_UNTIL_RETURN(&access->lock);
    struct session *session = &access->sessions[access->next_session];
    access->next_session = (access->next_session + 1) % SESSIONS_MAX;
    g_free(session->token);
    *session =
        (struct session){g_compute_checksum_for_data(G_CHECKSUM_SHA256, random, sizeof random),
                         clock_now_ns() + SESSION_LASTS_NS};
    g_autofree char *cookie = g_strconcat(COOKIE "=", session->token, COOKIE_RULES, NULL);
    reply_done(request);
    MHD_add_response_header(request->response, MHD_HTTP_HEADER_SET_COOKIE, cookie);
}

void access_log_out(struct request *request) {
    LOCK_UNTIL_RETURN(&request->remote->access->lock);
    struct session *session = session_of(request);
    if (session)
        session->until_ns = 0;
    reply_done(request);
    MHD_add_response_header(request->response, MHD_HTTP_HEADER_SET_COOKIE,
                            COOKIE "=; Max-Age=0" COOKIE_RULES);
}
