#include "tools/cli/child.h"

#include "proto/os/process.h"
#include "tools/shared/event_loop.h"
#include <stdio.h>

int child_status_of_signal(int number) {
    return 128 + number;
}

static void on_end(uv_process_t *process, int64_t status, int signal_number) {
    struct child *child = process->data;
    child->status = signal_number ? child_status_of_signal(signal_number) : (int)status;
}

int child_start(struct child *child, const struct child_options *options) {
    uv_stdio_container_t files[STANDARD_FILE_COUNT] = {{.flags = UV_INHERIT_FD, .data.fd = STANDARD_INPUT},
                                                       {.flags = UV_INHERIT_FD, .data.fd = options->output},
                                                       {.flags = UV_INHERIT_FD, .data.fd = options->errors}};
    uv_process_options_t spawn = {.file = options->program,
                                  .args = (char **)options->words,
                                  .exit_cb = on_end,
                                  .stdio = files,
                                  .stdio_count = STANDARD_FILE_COUNT};
    if (options->detached) spawn.flags |= UV_PROCESS_DETACHED;
    if (options->is_quoted) spawn.flags |= UV_PROCESS_WINDOWS_VERBATIM_ARGUMENTS;
    int error = uv_loop_init(&child->loop);
    if (error) return error;
    fflush(NULL);
    process_tie_children(!options->spares_its_children);
    child->process.data = child;
    error = uv_spawn(&child->loop, &child->process, &spawn);
    if (error) event_loop_close(&child->loop);
    return error;
}

int child_wait(struct child *child) {
    uv_run(&child->loop, UV_RUN_DEFAULT);
    event_loop_close(&child->loop);
    return child->status;
}
