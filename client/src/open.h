/* Opening a client on a transport of one's own, as the embedded library does. */
#ifndef CLIENT_OPEN_H
#define CLIENT_OPEN_H

#include "client/src/connection/transport.h"

/* Takes the transport over, also on failure. */
gf_result client_open_on(struct transport *transport, const gf_options *options, gf_client **client,
                         struct fault *fault);

/* Hands the fault to the game if the options ask for it. Returns `result`. */
gf_result client_report_open(const gf_options *options, gf_result result, const struct fault *fault);

#endif
