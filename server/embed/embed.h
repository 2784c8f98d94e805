/* The transport that runs a service in the caller's process. Not installed: gameflow_embed.h is its public
 * face. */
#ifndef EMBED_EMBED_H
#define EMBED_EMBED_H

#include "client/src/connection/transport.h"
#include <gameflow_embed.h>

/* With `draft`, `db` is a new, private file that is to become a recording. */
gf_result embed_transport_open(const gf_embed_options *options, bool draft, struct transport **transport,
                               struct fault *fault);

#endif
