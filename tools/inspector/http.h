/* Serves the page and its questions on loopback, to whoever has the secret and comes from the page itself. */
#ifndef INSPECTOR_HTTP_H
#define INSPECTOR_HTTP_H

#include "tools/inspector/source.h"

struct http {
    struct source *source;
    struct MHD_Daemon *daemon;
    char secret[35]; /* the start of every path: "/" and 32 hex digits and "/" */
    char url[80];
};

/* With the port 0 the system chooses. Returns 0, or a libuv error. */
int http_start(struct http *http, struct source *source, uint16_t port);
void http_stop(struct http *http);

#endif
