/* Recordings. The service writes one in its place, or over TCP builds it for the client to fetch. */
#ifndef CLIENT_EXPORTS_H
#define CLIENT_EXPORTS_H

#include "client/src/requests/async.h"

struct exports {
    struct async *async;
    struct export_call *later; /* the async one that is under way, or NULL */
};

/* As gf_export_with and gf_export_async. The path is not NULL. */
gf_result exports_run(struct exports *exports, const char *path, const gf_export_options *options);
gf_result exports_start(struct exports *exports, const char *path, const gf_export_options *options,
                        gf_reply_fn on_done, void *user);

/* Removes a recording that is partly fetched. It runs no callback. */
void exports_free(struct exports *exports);

#endif
