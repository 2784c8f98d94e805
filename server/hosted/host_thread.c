#include "server/hosted/host_thread.h"

#include "proto/os/path.h"

static void take_line(enum log_level level, const char *message, void *context) {
    struct host_thread *self = context;
    if (!self->inlet && level == LOG_ERROR) buffer_printf(&self->errors, "\n%s", message);
    if (!self->is_logged) return;
    log_queue_add(&self->log, level, message);
    if (self->is_serving) inlet_wake_game(self->inlet);
}

/* A game may change its working directory at any time. */
static void open_anchored(struct host_thread *self) {
    struct host_options options = self->options;
    struct buffer folder = {0}, socket_path = {0};
    struct address socket;
    if (options.config_folder) {
        path_add_anchored(&folder, options.config_folder);
        options.config_folder = buffer_text(&folder);
    }
    if (options.socket && !options.socket->is_default) {
        path_add_anchored(&socket_path, options.socket->path);
        /* In a deep folder only the relative path is short enough for a socket. */
        if (!socket_path.failed && !address_parse(buffer_text(&socket_path), &socket, &self->fault))
            options.socket = &socket;
    }
    self->status = HOST_CANNOT_START;
    if (folder.failed)
        fault_format(&self->fault, "Out of memory.");
    else
        self->status = host_open(&options, &self->host, &self->fault);
    buffer_free(&socket_path);
    buffer_free(&folder);
}

static void run(void *context) {
    struct host_thread *self = context;
    open_anchored(self);
    if (self->host) self->inlet = host_inlet(self->host);
    uv_sem_post(&self->has_opened);
    if (!self->host) return;
    self->is_serving = true;
    host_run(self->host);
    self->is_serving = false;
    uv_sem_wait(&self->may_close);
    host_close(self->host);
}

static void finish(struct host_thread *self) {
    if (self->thread) thread_join(self->thread);
    uv_sem_destroy(&self->may_close);
    uv_sem_destroy(&self->has_opened);
}

static int start(struct host_thread *self, struct fault *fault) {
    int error = uv_sem_init(&self->has_opened, 0);
    if (!error) {
        error = uv_sem_init(&self->may_close, 0);
        if (error) uv_sem_destroy(&self->has_opened);
    }
    if (error) return FAULT(fault, "Cannot start the host's thread: %s.", uv_strerror(error));
    os_error failure = thread_start("gameflow-host", run, self, &self->thread);
    if (!failure) return 0;
    finish(self);
    return FAULT(fault, "Cannot start the host's thread: %s.", os_error_text(failure));
}

enum host_status host_thread_start(struct host_thread *self, const struct host_options *options,
                                   bool is_logged, struct fault *fault) {
    self->options = *options;
    self->options.has_inlet = true;
    self->options.log = take_line;
    self->options.log_context = self;
    self->is_logged = is_logged;
    if (start(self, fault)) return HOST_CANNOT_START;
    uv_sem_wait(&self->has_opened);
    if (self->status != HOST_OPEN) {
        fault_format(fault, "%s%s", self->fault.message, buffer_text(&self->errors));
        finish(self);
    }
    buffer_free(&self->errors);
    return self->status;
}

void host_thread_stop(struct host_thread *self) {
    host_ask_to_stop(self->host);
    uv_sem_post(&self->may_close);
    finish(self);
}
