#include "tools/fleet/credentials.h"

#include "proto/os/file.h"
#include "proto/os/token_file.h"
#include <stdio.h>
#include <stdlib.h>

#define MOST_SERVERS 32

const char *credentials_shown_url(const struct settings *settings) {
    const char *last_at = strrchr(settings->nats, '@');
    return last_at ? last_at + 1 : settings->nats;
}

const char *credentials_safe_error(const struct settings *settings, natsStatus status) {
    static char words[512];
    natsStatus last;
    const char *detail = nats_GetLastError(&last);
    /* It quotes a URL that it cannot read. */
    bool may_quote = strchr(settings->nats, '@') && status != NATS_SSL_ERROR;
    if (!detail || last != status || may_quote) return natsStatus_GetText(status);
    /* It begins with the place in the library's source. */
    const char *place_end = strstr(detail, "): ");
    snprintf(words, sizeof words, "%s", place_end ? place_end + 3 : detail);
    return *words ? words : natsStatus_GetText(status);
}

static void must_take(const struct settings *settings, natsStatus status, const char *what) {
    if (status) quit(STATUS_USAGE, "Cannot use %s: %s.", what, credentials_safe_error(settings, status));
}

static void set_servers(const struct settings *settings, natsOptions *options) {
    const char *servers[MOST_SERVERS];
    int count = 0;
    char *list = must_exist(strdup(settings->nats)), *rest = list;
    for (const char *url; (url = strsep(&rest, ","));) {
        if (!*url || count == MOST_SERVERS)
            quit(STATUS_USAGE,
                 "--nats takes up to %d URLs with commas between, as in nats://a:4222,nats://b:4222.",
                 MOST_SERVERS);
        servers[count++] = url;
    }
    must_take(settings, natsOptions_SetServers(options, servers, count), "--nats");
    free(list);
}

static void set_login(const struct settings *settings, natsOptions *options) {
    char login[TOKEN_MAX + 1];
    struct fault fault;
    if (token_file_read(settings->login, login, &fault)) quit(STATUS_USAGE, "%s", fault.message);
    char *colon = strchr(login, ':');
    if (colon) *colon = '\0';
    natsStatus status =
        colon ? natsOptions_SetUserInfo(options, login, colon + 1) : natsOptions_SetToken(options, login);
    must_take(settings, status, settings->login);
}

/* libnats reads it only while it connects, and anew each time. */
static void set_creds(const struct settings *settings, natsOptions *options) {
    os_handle file;
    os_error error = file_open(settings->creds, FILE_TO_READ, &file);
    if (error) quit(STATUS_USAGE, "Cannot read %s: %s.", settings->creds, os_error_text(error));
    handle_close(&file);
    must_take(settings, natsOptions_SetUserCredentialsFromFiles(options, settings->creds, NULL),
              settings->creds);
}

static void set_tls(const struct settings *settings, natsOptions *options) {
    if (strcasestr(settings->nats, "tls://") || settings->ca || settings->cert)
        must_take(settings, natsOptions_SetSecure(options, true), "TLS");
    if (settings->ca)
        must_take(settings, natsOptions_LoadCATrustedCertificates(options, settings->ca), settings->ca);
    if (settings->cert)
        must_take(settings, natsOptions_LoadCertificatesChain(options, settings->cert, settings->key),
                  settings->cert);
}

void credentials_apply(const struct settings *settings, natsOptions *options) {
    set_servers(settings, options);
    if (settings->login) set_login(settings, options);
    if (settings->creds) set_creds(settings, options);
    set_tls(settings, options);
}
