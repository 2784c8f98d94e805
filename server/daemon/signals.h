/* Passes SIGINT, SIGTERM and SIGHUP on to the host. */
#ifndef DAEMON_SIGNALS_H
#define DAEMON_SIGNALS_H

#include "server/host/host.h"

/* Those that come before there is a host are kept for it. */
void signals_start(void);
void signals_send_to(struct host *host);

/* Call before the host closes. From then on they end the process. */
void signals_stop(void);

#endif
