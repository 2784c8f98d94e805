#include "tools/cli/interrupt.h"

#include "proto/os/process.h"
#include "tools/cli/cli.h"
#include <uv.h>

static const int signals[] = {SIGINT, SIGTERM};
static uv_signal_t watchers[COUNT_OF(signals)];
static uv_loop_t loop;
static bool came;

static void on_signal(uv_signal_t *watcher, int number) {
    (void)watcher, (void)number;
    came = true;
}

void interrupt_catch(void) {
    int error = uv_loop_init(&loop);
    for (size_t i = 0; i < COUNT_OF(signals) && !error; i++) {
        error = uv_signal_init(&loop, &watchers[i]);
        if (!error) error = uv_signal_start(&watchers[i], on_signal, signals[i]);
        if (!error) process_break_waits_on(signals[i]);
    }
    if (error) fail(STATUS_USAGE, "Cannot listen for Ctrl-C: %s.", error_text(error));
}

bool interrupt_came(void) {
    uv_run(&loop, UV_RUN_NOWAIT);
    return came;
}
