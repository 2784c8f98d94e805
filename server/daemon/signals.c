#include "server/daemon/signals.h"

#include "proto/os/serving.h"
#include <stdatomic.h>

static _Atomic(struct host *) target;
static atomic_bool wants_stop, wants_reload;

static void pass_on(void) {
    struct host *host = target;
    if (!host) return;
    if (atomic_exchange(&wants_reload, false)) host_ask_to_reload(host);
    if (wants_stop) host_ask_to_stop(host);
}

static void on_request(enum serving_request request) {
    if (request == SERVING_RELOAD)
        wants_reload = true;
    else
        wants_stop = true;
    pass_on();
}

void signals_start(void) {
    serving_take_requests(on_request);
}

void signals_send_to(struct host *host) {
    target = host;
    pass_on();
}

void signals_stop(void) {
    serving_take_requests(NULL);
    target = NULL;
}
