/* The transport that runs a service in the caller's process. */
#include "client/src/connection/transport.h"
#include "client/src/open.h"
#include "client/src/values/sized.h"
#include "proto/os/file.h"
#include "proto/os/folder.h"
#include "proto/os/self.h"
#include "proto/os/wait.h"
#include "server/config/config_cache.h"
#include "server/embed/embed_options.h"
#include <stdlib.h>

struct embedded {
    struct transport base;
    struct service *service;
    struct session *session;
    int64_t process;
    gf_embed_options options; /* only the log and `user` outlast opening */
};

struct gf_config_cache {
    struct config_cache cache;
};

gf_config_cache *gf_config_cache_new(void) {
    return calloc(1, sizeof(gf_config_cache));
}

void gf_config_cache_free(gf_config_cache *cache) {
    if (cache) config_cache_free(&cache->cache);
    free(cache);
}

static int open_session(struct transport *transport, struct fault *fault) {
    struct embedded *self = (struct embedded *)transport;
    self->session = session_open(self->service, "embedded", false, self, clock_now());
    return self->session ? 0 : FAULT(fault, "Out of memory.");
}

static bool has_work(const struct embedded *self) {
    int64_t deadline_us = service_deadline(self->service);
    return deadline_us != SERVICE_NO_DEADLINE && deadline_us <= clock_steady_us();
}

static int64_t next_deadline(const struct transport *transport) {
    const struct embedded *self = (const struct embedded *)transport;
    return session_output(self->session).len ? 0 : service_deadline(self->service);
}

static ptrdiff_t run_requests(struct transport *transport, slice bytes, struct fault *fault) {
    (void)fault;
    struct embedded *self = (struct embedded *)transport;
    if (session_wish(self->session) != SESSION_READ) return 0;
    struct moment now = clock_now();
    session_receive(self->session, bytes, now);
    service_end_turn(self->service, now);
    return (ptrdiff_t)bytes.len;
}

static ptrdiff_t take_output(struct transport *transport, char *into, size_t size, struct fault *fault) {
    struct embedded *self = (struct embedded *)transport;
    if (has_work(self)) service_end_turn(self->service, clock_now());
    slice output = session_output(self->session);
    if (!output.len)
        return session_wish(self->session) >= SESSION_FINISH
                   ? FAULT(fault, "The embedded service ended the session.")
                   : 0;
    size_t count = output.len < size ? output.len : size;
    memcpy(into, output.ptr, count);
    session_sent(self->session, count);
    return (ptrdiff_t)count;
}

static enum wait_result wait_for(struct transport *transport, bool to_send, int timeout_ms) {
    struct embedded *self = (struct embedded *)transport;
    if (self->session && (to_send || has_work(self) || session_output(self->session).len ||
                          session_wish(self->session) != SESSION_READ))
        return WAIT_READY;
    /* The client waits no longer than next_deadline. Without one, nothing can cause an event, and waiting
     * would never end. */
    return timeout_ms < 0 ? WAIT_INTERRUPTED : wait_asleep(timeout_ms);
}

static void close_session(struct transport *transport) {
    struct embedded *self = (struct embedded *)transport;
    /* Requests that were taken in but put off are still carried out. */
    while (self->session && session_wish(self->session) == SESSION_PAUSE) {
        session_sent(self->session, session_output(self->session).len);
        service_end_turn(self->service, clock_now());
    }
    if (self->session) session_close(self->session);
    self->session = NULL;
    /* A forked child closes only its copy of the connection. */
    if (self->service && service_has_due_wills(self->service) && self->process == self_id())
        service_end_turn(self->service, clock_now());
}

static void free_transport(struct transport *transport) {
    close_session(transport);
    service_close(((struct embedded *)transport)->service);
    free(transport);
}

static void forward_log(enum log_level level, const char *message, void *self) {
    embed_options_log(&((const struct embedded *)self)->options, level, message);
}

static gf_result configure(struct embedded *self, const gf_embed_options *options, struct fault *fault) {
    struct config_files files = {0};
    struct diagnostics diagnostics = {0};
    if (options->config_dir) config_read_folder(folder_walk, options->config_dir, &files, &diagnostics, NULL);
    embed_options_add_files(options, &files, &diagnostics);
    enum apply_status status = service_apply_config(self->service, &files, &diagnostics, clock_now());
    if (status) embed_options_describe_errors(&diagnostics, options->config_dir, fault);
    diagnostics_free(&diagnostics);
    if (!status) return GF_OK;
    return status == APPLY_INVALID ? GF_ERR_CONFIG : GF_ERR_STORAGE;
}

static gf_result start_service(struct embedded *self, bool draft, struct fault *fault) {
    const gf_embed_options *options = &self->options;
    bool has_config = options->config_dir || options->config_file_count;
    if (embed_options_check(options, fault)) return GF_ERR_ARGUMENT;
    enum store_mode mode = options->read_only ? STORE_READ_ONLY : STORE_SERVE;
    struct service_options service = {
        .store = {.path = embed_options_db(options),
                  .mode = draft ? STORE_DRAFT : mode,
                  .sync_full = options->sync_full},
        .host_configures = has_config,
        .config_cache = options->config_cache ? &options->config_cache->cache : NULL,
        .retain_events = embed_options_retained(options),
        .log = embed_options_have_log(options) ? forward_log : NULL,
        .log_context = self,
        .stopwatch_us = clock_steady_us,
    };
    if (service_open(&service, clock_now(), &self->service, fault)) return GF_ERR_STORAGE;
    return has_config ? configure(self, options, fault) : GF_OK;
}

/* With `draft`, `db` is a new, private file that is to become a recording. */
static gf_result open_transport(const gf_embed_options *options, bool draft, struct transport **transport,
                                struct fault *fault) {
    struct embedded *self = calloc(1, sizeof *self);
    if (!self) {
        fault_format(fault, "Out of memory.");
        return GF_ERR_MEMORY;
    }
    self->base = (struct transport){.connect = open_session,
                                    .send = run_requests,
                                    .receive = take_output,
                                    .wait = wait_for,
                                    .disconnect = close_session,
                                    .free = free_transport,
                                    .address_count = 1,
                                    .sending_is_work = true,
                                    .time_stands = options->read_only,
                                    .deadline = next_deadline};
    self->options = *options;
    self->process = self_id();
    gf_result result = start_service(self, draft, fault);
    if (result)
        free_transport(&self->base);
    else
        *transport = &self->base;
    return result;
}

/* A draft is written with no lock and no log, which a file that holds anything must be spared. */
static gf_result make_draft(const gf_embed_options *options, struct fault *fault) {
    if (options->db || options->read_only) {
        fault_format(fault, "A draft takes the place of db, and cannot be read_only.");
        return GF_ERR_ARGUMENT;
    }
    struct file_status status;
    if (file_look(options->draft, &status) == 0) {
        if (status.size == 0 || options->draft_goes_on) return GF_OK;
        fault_format(fault, "Cannot begin a recording in %s: it is not empty. Choose a new name.",
                     options->draft);
        return GF_ERR_STORAGE;
    }
    os_handle file;
    os_error error = file_open(options->draft, FILE_TO_MAKE, &file);
    handle_close(&file);
    if (!error) return GF_OK;
    fault_format(fault, "Cannot make %s: %s.", options->draft, os_error_text(error));
    return GF_ERR_STORAGE;
}

gf_result gf_open_embedded_sized(const gf_options *given, size_t options_size,
                                 const gf_embed_options *given_embed, size_t embed_size, gf_client **client) {
    gf_options options;
    gf_embed_options embed;
    struct transport *transport = NULL;
    struct fault fault;
    SIZED_READ(options, given, options_size);
    SIZED_READ(embed, given_embed, embed_size);
    options.connect_later = false;
    if (client) *client = NULL;
    bool is_draft = embed.draft != NULL;
    gf_result result = is_draft ? make_draft(&embed, &fault) : GF_OK;
    if (is_draft) {
        embed.db = embed.draft;
        options.no_instance = true;
    }
    if (!result) result = open_transport(&embed, is_draft, &transport, &fault);
    if (!result) result = client_open_on(transport, &options, client, &fault);
    return client_report_open(&options, result, &fault);
}
