/* The transport to a host on another thread of the caller's process. */
#include "client/src/open.h"
#include "client/src/values/sized.h"
#include "proto/os/self.h"
#include "proto/os/token_file.h"
#include "server/hosted/host_thread.h"
#include <gameflow_host.h>
#include <stdlib.h>

/* Each takes one of the game's own descriptors. */
#define MOST_TOOLS 64

struct hosted {
    struct transport base;
    gf_embed_options options; /* only the log and `user` outlast opening */
    struct config_files files;
    struct host_thread thread;
    int64_t process;
};

static struct inlet *inlet_of(struct transport *transport) {
    return ((struct hosted *)transport)->thread.inlet;
}

/* A forked child shares the parent's wakeups, and must leave them alone. */
static bool is_forked(const struct transport *transport) {
    return ((const struct hosted *)transport)->process != self_id();
}

static int refuse_child(struct fault *fault) {
    return FAULT(fault, "The host's thread is in the parent process. Close this client, and open another.");
}

static int end_of_session(struct fault *fault) {
    return FAULT(fault, "The host ended the session.");
}

static int connect_inlet(struct transport *transport, struct fault *fault) {
    if (is_forked(transport)) return refuse_child(fault);
    if (!inlet_connect(inlet_of(transport))) return FAULT(fault, "Out of memory.");
    transport->handle = inlet_of(transport)->game_wakeup.handle;
    return 0;
}

static ptrdiff_t send_some(struct transport *transport, slice bytes, struct fault *fault) {
    if (is_forked(transport)) return refuse_child(fault);
    ptrdiff_t count = inlet_send(inlet_of(transport), bytes);
    return count < 0 ? end_of_session(fault) : count;
}

static ptrdiff_t receive_some(struct transport *transport, char *into, size_t size, struct fault *fault) {
    struct hosted *self = (struct hosted *)transport;
    struct inlet *inlet = inlet_of(transport);
    if (!inlet->game_is_woken) return 0;
    if (is_forked(transport)) return refuse_child(fault);
    inlet_clear_wakeup(inlet);
    log_queue_deliver(&self->thread.log, &self->options);
    ptrdiff_t count = inlet_receive(inlet, into, size);
    return count < 0 ? end_of_session(fault) : count;
}

static enum wait_result wait_for(struct transport *transport, bool to_send, int timeout_ms) {
    if (is_forked(transport)) return wait_asleep(timeout_ms);
    return inlet_wait(inlet_of(transport), to_send, timeout_ms);
}

static void disconnect(struct transport *transport) {
    transport->handle = (os_handle){0};
    if (!is_forked(transport)) inlet_disconnect(inlet_of(transport));
}

static void free_hosted(struct hosted *self) {
    log_queue_deliver(&self->thread.log, &self->options);
    config_files_free(&self->files);
    free(self);
}

static void free_transport(struct transport *transport) {
    /* The child's copy of the host was made at any point of its work, so none of it can be freed. */
    if (is_forked(transport)) return;
    struct hosted *self = (struct hosted *)transport;
    disconnect(transport);
    host_thread_stop(&self->thread);
    free_hosted(self);
}

static int check_tokens(const gf_host_options *given, struct fault *fault) {
    slice token = slice_of(given->token), read_token = slice_of(given->read_token);
    if (!token.len && !read_token.len)
        return FAULT(fault,
                     "Listening on TCP needs a `token` or a `read_token`. Give one, or a socket path.");
    if (token.len > TOKEN_MAX || read_token.len > TOKEN_MAX)
        return FAULT(fault, "A token is longer than the limit of %d bytes.", TOKEN_MAX);
    if (slice_equal(token, read_token))
        return FAULT(fault, "The full token and the read-only token are the same. Make them differ.");
    return 0;
}

static int read_listen(const gf_host_options *given, struct address *address, struct host_options *options,
                       struct fault *fault) {
    if (!given->listen || !*given->listen) return 0;
    if (address_parse(strcmp(given->listen, GF_LISTEN_DEFAULT) == 0 ? NULL : given->listen, address, fault))
        return -1;
    if (!address->tcp) {
        options->socket = address;
        return 0;
    }
    options->tcp = address;
    options->token = given->token;
    options->read_token = given->read_token;
    return check_tokens(given, fault);
}

static gf_result copy_files(struct hosted *self, struct fault *fault) {
    struct diagnostics diagnostics = {0};
    embed_options_add_files(&self->options, &self->files, &diagnostics);
    gf_result result = diagnostics.errors ? GF_ERR_CONFIG : GF_OK;
    if (result) embed_options_describe_errors(&diagnostics, NULL, fault);
    diagnostics_free(&diagnostics);
    return result;
}

static gf_result start_host(struct hosted *self, const gf_host_options *given, struct fault *fault) {
    static const gf_result results[] = {[HOST_OPEN] = GF_OK,
                                        [HOST_CANNOT_START] = GF_ERR_STORAGE,
                                        [HOST_CANNOT_LISTEN] = GF_ERR_LISTEN,
                                        [HOST_BAD_CONFIG] = GF_ERR_CONFIG};
    struct address address;
    struct host_options options = {.db = embed_options_db(&self->options),
                                   .sync_full = given->sync_full,
                                   .read_only = given->read_only,
                                   .retain_events = embed_options_retained(&self->options),
                                   .expire_us = given->expire_instances_seconds * SECOND_US,
                                   .config_folder = given->config_dir,
                                   .config_files = given->config_file_count ? &self->files : NULL,
                                   .most_connections = MOST_TOOLS};
    if (embed_options_check(&self->options, fault) || read_listen(given, &address, &options, fault))
        return GF_ERR_ARGUMENT;
    if (given->expire_instances_seconds < 0) {
        fault_format(fault, "expire_instances_seconds cannot be negative. With 0, no instance expires.");
        return GF_ERR_ARGUMENT;
    }
    if (copy_files(self, fault)) return GF_ERR_CONFIG;
    return results[host_thread_start(&self->thread, &options, embed_options_have_log(&self->options), fault)];
}

static gf_result open_transport(const gf_host_options *given, struct transport **transport,
                                struct fault *fault) {
    struct hosted *self = calloc(1, sizeof *self);
    if (!self) {
        fault_format(fault, "Out of memory.");
        return GF_ERR_MEMORY;
    }
    self->base = (struct transport){.connect = connect_inlet,
                                    .send = send_some,
                                    .receive = receive_some,
                                    .wait = wait_for,
                                    .disconnect = disconnect,
                                    .free = free_transport,
                                    .address_count = 1,
                                    .time_stands = given->read_only};
    self->options = (gf_embed_options){.config_dir = given->config_dir,
                                       .config_files = given->config_files,
                                       .config_file_count = given->config_file_count,
                                       .db = given->db,
                                       .retain_events = given->retain_events,
                                       .log = given->log,
                                       .on_log = given->on_log,
                                       .user = given->user,
                                       .read_only = given->read_only};
    self->process = self_id();
    gf_result result = start_host(self, given, fault);
    if (result)
        free_hosted(self);
    else
        *transport = &self->base;
    return result;
}

gf_result gf_open_hosted_sized(const gf_options *given, size_t options_size,
                               const gf_host_options *given_host, size_t host_size, gf_client **client) {
    gf_options options;
    gf_host_options host;
    struct transport *transport = NULL;
    struct fault fault;
    SIZED_READ(options, given, options_size);
    SIZED_READ(host, given_host, host_size);
    options.connect_later = false;
    if (client) *client = NULL;
    gf_result result = open_transport(&host, &transport, &fault);
    if (!result) result = client_open_on(transport, &options, client, &fault);
    return client_report_open(&options, result, &fault);
}
