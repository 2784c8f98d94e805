/* How to reach NATS, and who we are to it. */
#ifndef FLEET_CREDENTIALS_H
#define FLEET_CREDENTIALS_H

#include "tools/fleet/settings.h"
#include <nats/nats.h>

/* Adds the servers, the credentials and TLS. Quits if a file cannot be used. */
void credentials_apply(const struct settings *settings, natsOptions *options);

/* The URLs, less all that may be a password or a token. */
const char *credentials_shown_url(const struct settings *settings);

/* Why the latest call to libnats failed, in words that hold neither. It lasts until the next call. */
const char *credentials_safe_error(const struct settings *settings, natsStatus status);

#endif
