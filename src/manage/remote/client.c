#include "remote/client.h"

#include <stdlib.h>

CURL *client_create(const char *link) {
    CURL *client = curl_easy_init();
    if (!client)
        return NULL;
    curl_easy_setopt(client, CURLOPT_URL, link);
    curl_easy_setopt(client, CURLOPT_USERAGENT, "kmspin/" KMSPIN_VERSION);
    curl_easy_setopt(client, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(client, CURLOPT_FAILONERROR, 1L);
    if (getenv("SSL_CERT_FILE"))
        curl_easy_setopt(client, CURLOPT_CAINFO, getenv("SSL_CERT_FILE"));
    return client;
}
