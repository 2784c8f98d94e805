#include "client/bindings/godot/native/client.h"

#include "client/bindings/godot/native/client_reads.h"
#include "client/bindings/godot/native/client_requests.h"
#include "client/bindings/godot/native/values.h"
#include <gameflow_host.h>

static void notify(void *self, enum notice notice, variant detail) {
    variant_notify(&((struct client *)self)->listener, (int)notice, detail);
}

static void on_change(const gf_event *event, void *self) {
    notify(self, NOTICE_EVENT, values_of_event(((struct client *)self)->flow, event));
}

static void on_refusal(const gf_value *refusal, void *self) {
    notify(self, NOTICE_REFUSAL, values_to_variant(refusal));
}

static void on_config(int64_t revision, void *self) {
    notify(self, NOTICE_RULES, variant_of_int(revision));
}

static void on_gap(void *self) {
    notify(self, NOTICE_GAP, (variant){0});
}

static void on_connection(bool connected, void *self) {
    notify(self, NOTICE_CONNECTION, variant_of_bool(connected));
}

static void on_warning(const char *message, void *self) {
    notify(self, NOTICE_WARNING, variant_of_text(message));
}

static void on_log(gf_log_level level, const char *message, void *self) {
    static const enum notice notices[] = {
        [GF_LOG_INFO] = NOTICE_INFO, [GF_LOG_WARNING] = NOTICE_WARNING, [GF_LOG_ERROR] = NOTICE_ERROR};
    notify(self, notices[level], variant_of_text(message));
}

/* The option `files` is a list of {name, text}. */
static const gf_config_file *read_files(struct call *call, const variant *options, size_t *count) {
    variant list = variant_get(options, "files");
    *count = variant_count(&list);
    gf_config_file *files = call_memory(call, *count * sizeof *files);
    for (size_t i = 0; i < *count; i++) {
        variant file = variant_at(&list, i), text = variant_get(&file, "text");
        files[i].name = call_option_text(call, &file, "name");
        files[i].text = call_bytes_of(call, &text, &files[i].size);
        variant_free(&text);
        variant_free(&file);
    }
    variant_free(&list);
    return *count ? files : NULL;
}

static gf_result host(struct client *client, struct call *call, const gf_options *options) {
    const variant *given = call->arguments[0];
    gf_host_options hosting = {.config_dir = call_option_text(call, given, "folder"),
                               .db = call_option_text(call, given, "db"),
                               .retain_events = call_option_int(given, "retain_events"),
                               .listen = call_option_text(call, given, "listen"),
                               .token = options->token,
                               .on_log = on_log,
                               .user = client};
    hosting.config_files = read_files(call, given, &hosting.config_file_count);
    return gf_open_hosted(options, &hosting, &client->flow);
}

static gf_result subscribe(struct client *client) {
    gf_subscribe_options options = {.on_change = on_change,
                                    .on_gap = on_gap,
                                    .on_config = on_config,
                                    .on_refusal = on_refusal,
                                    .skip_redundant = true,
                                    .user = client};
    return gf_subscribe(client->flow, &options, NULL);
}

static variant close_client(void *self, struct call *call) {
    (void)call;
    struct client *client = self;
    gf_client *flow = client->flow;
    client->flow = NULL;
    gf_close(flow);
    return (variant){0};
}

/* open(options, listener). It hosts if the option `host` is true. */
static variant open_client(void *self, struct call *call) {
    struct client *client = self;
    if (variant_type(&client->listener) != TYPE(NIL))
        return values_of_reply(GF_ERR_ARGUMENT, NULL, "This client has been opened before. Make a new one.");
    client->listener = variant_copy(call->arguments[1]);
    const variant *given = call->arguments[0];
    gf_error why = {""};
    gf_options options = {.name = call_option_text(call, given, "name"),
                          .address = call_option_text(call, given, "address"),
                          .instance = call_option_text(call, given, "instance"),
                          .token = call_option_text(call, given, "token"),
                          .new_run = call_option_bool(given, "new_run"),
                          .must_exist = call_option_bool(given, "must_exist"),
                          .async_limit = (int)call_option_int(given, "async_limit"),
                          .connect_later = true,
                          .on_connection = on_connection,
                          .on_warning = on_warning,
                          .user = client,
                          .error = &why};
    gf_result error =
        call_option_bool(given, "host") ? host(client, call, &options) : gf_open(&options, &client->flow);
    if (error) return values_of_reply(error, NULL, why.message);
    error = subscribe(client);
    variant reply = client_reply(client->flow, error);
    if (error) close_client(client, call);
    return reply;
}

static variant poll_client(void *self, struct call *call) {
    (void)call;
    struct client *client = self;
    if (client->flow) gf_poll(client->flow);
    return (variant){0};
}

static void end(void *self) {
    close_client(self, NULL);
    variant_free(&((struct client *)self)->listener);
}

static const struct method methods[] = {
    {"open", 2, TYPE(DICTIONARY), open_client},
    {"close", 0, TYPE(NIL), close_client},
    {"poll", 0, TYPE(NIL), poll_client},
    {0},
};

static const struct method *const tables[] = {methods, client_reads, client_requests, NULL};

const struct class client_class = {"GameFlowNativeClient", sizeof(struct client), end, tables};
