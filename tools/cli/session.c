#include "tools/cli/session.h"

#include "proto/model/tag.h"
#include "proto/os/process.h"
#include "proto/os/token_file.h"
#include "tools/cli/durations.h"
#include "tools/shared/stand_in.h"
#include <gameflow_embed.h>
#include <stdlib.h>
#include <uv.h>

#define DAEMON_TIMEOUT_MS 5000
#define FILE_TIMEOUT_MS 3600000
#define QUICK_TIMEOUT_MS 300
#define SHORTEST_FOLLOWING_TIMEOUT_MS 1000

struct held {
    gf_client *client;
    gf_value *result;
    bool is_file;
    gf_client *stands_in_for;
};

static struct buffer held;

static void hold(struct held item) {
    buffer_add(&held, &item, sizeof item);
    if (held.failed) must_have(NULL);
}

static struct held held_client(const gf_client *client) {
    for (size_t i = 0; i < BUFFER_COUNT(&held, struct held); i++)
        if (BUFFER_ITEMS(&held, struct held)[i].client == client) return BUFFER_ITEMS(&held, struct held)[i];
    return (struct held){0};
}

void sessions_close(void) {
    for (size_t i = 0; i < BUFFER_COUNT(&held, struct held); i++) {
        gf_close(BUFFER_ITEMS(&held, struct held)[i].client);
        gf_value_free(BUFFER_ITEMS(&held, struct held)[i].result);
    }
    buffer_free(&held);
}

static enum status status_of(gf_result result) {
    switch (result) {
    case GF_ERR_DISCONNECTED: return STATUS_NO_DAEMON;
    case GF_ERR_TIMEOUT: return STATUS_TIMED_OUT;
    default: return result >= GF_ERR_BAD_REQUEST ? STATUS_DAEMON_ERROR : STATUS_USAGE;
    }
}

void fail_to_open(gf_result result, const struct fault *fault) {
    fail(status_of(result), "%s", fault->message);
}

void fail_with(const struct failure *failure) {
    gf_result result = failure->result;
    if (result == GF_ERR_OUTCOME_UNKNOWN)
        result = gf_is_connected(failure->client) ? GF_ERR_TIMEOUT : GF_ERR_DISCONNECTED;
    if (result == GF_ERR_STORAGE && held_client(failure->client).is_file)
        result = GF_ERR_ARGUMENT; /* unreadable input */
    fail(status_of(result), "%s", failure->fault.message);
}

void must_succeed(const gf_client *client, gf_result result) {
    if (!result) return;
    struct failure failure;
    failure_check(&failure, client, result);
    fail_with(&failure);
}

const gf_value *keep(gf_value *value) {
    hold((struct held){.result = must_have(value)});
    return value;
}

const gf_value *keep_map(gf_builder *map) {
    gf_value *value;
    gf_build_end(map);
    gf_builder_value(map, &value);
    gf_builder_free(map);
    return keep(value);
}

gf_result try_ask(gf_client *client, const char *method, gf_builder *params, const gf_value **result) {
    gf_value *answer;
    gf_result error = gf_call(client, method, params, &answer);
    gf_builder_free(params);
    *result = error ? NULL : keep(answer);
    return error;
}

const gf_value *ask(gf_client *client, const char *method, gf_builder *params) {
    const gf_value *result;
    must_succeed(client, try_ask(client, method, params, &result));
    return result;
}

const gf_value *ask_with_options(gf_client *client, const char *method, gf_builder *params) {
    gf_build_end(params);
    return ask(client, method, params);
}

const gf_value *snapshot_at(gf_client *client, int64_t seq) {
    gf_value *snapshot;
    must_succeed(client, gf_status_at(client, seq, &snapshot));
    return keep(snapshot);
}

void session_export_token(const struct cli *cli) {
    char token[TOKEN_MAX + 1];
    struct fault fault;
    if (!FLAG(cli, token_file)) return;
    if (token_file_read(FLAG(cli, token_file), token, &fault)) fail(STATUS_USAGE, "%s", fault.message);
    uv_os_setenv("GAMEFLOW_TOKEN", token);
}

static gf_options options_of(const struct cli *cli, bool file) {
    int timeout_ms = 0;
    if (FLAG(cli, timeout)) timeout_ms = (int)(flag_duration(cli, FLAG_timeout, SECOND_US) / 1000);
    if (!timeout_ms) timeout_ms = DAEMON_TIMEOUT_MS;
    if (file) timeout_ms = FILE_TIMEOUT_MS;
    return (gf_options){.name = FLAG(cli, name) ? FLAG(cli, name) : "cli",
                        .address = FLAG(cli, address),
                        .instance = FLAG(cli, instance),
                        .timeout_ms = timeout_ms,
                        .async_limit = 1,
                        .no_mirror = true};
}

static gf_result open_file(const gf_options *options, const char *path, gf_client **client) {
    static gf_config_cache *cache; /* a night's recordings mostly store the same configuration */
    if (!cache) cache = gf_config_cache_new();
    return gf_open_embedded(
        options, &(gf_embed_options){.db = path, .read_only = true, .config_cache = cache}, client);
}

static gf_result try_open(const gf_options *given, const char *path, gf_client **client,
                          struct fault *fault) {
    gf_error error;
    gf_options options = *given;
    options.error = &error;
    process_survive_file_size_limit();
    gf_result result;
    if (path)
        result = open_file(&options, path, client);
    else
        result = gf_open(&options, client);
    if (result)
        fault_format(fault, "%s", error.message);
    else
        hold((struct held){.client = *client, .is_file = path != NULL});
    return result;
}

/* NULL unless it answers that there is just one. */
static const char *only_instance(gf_client *client) {
    gf_value *answer;
    if (daemon_list_few(client, NULL, &answer)) return NULL;
    const gf_value *instances = gf_value_get(keep(answer), "instances");
    if (gf_value_count(instances) != 1) return NULL;
    return gf_value_string(gf_value_get(gf_value_at(instances, 0), "name"));
}

gf_result session_try_file(const struct cli *cli, const char *path, gf_client **client, struct fault *fault) {
    gf_options options = options_of(cli, true);
    gf_result result = try_open(&options, path, client, fault);
    const char *named = instance_named(NULL);
    if (result || FLAG(cli, instance) || !named) return result;
    /* A file answers for its only instance, unless the variable has named another. */
    options.instance = only_instance(*client);
    if (!options.instance || strcmp(named, options.instance) == 0) return GF_OK;
    return try_open(&options, path, client, fault);
}

gf_client *session_on_file(const struct cli *cli, const char *path) {
    gf_client *client = NULL;
    struct fault fault;
    if (session_try_file(cli, path, &client, &fault)) fail(STATUS_USAGE, "%s", fault.message);
    return client;
}

gf_client *session_on_daemon(const struct cli *cli, const char *instance) {
    gf_options options = options_of(cli, false);
    options.instance = instance;
    session_export_token(cli);
    gf_client *client = NULL;
    struct fault fault;
    gf_result result = try_open(&options, NULL, &client, &fault);
    if (result) fail_to_open(result, &fault);
    return client;
}

gf_client *session_on_only_instance(const struct cli *cli) {
    gf_client *client = session_on_daemon(cli, NULL);
    const char *only = only_instance(client);
    return only ? session_on_daemon(cli, only) : client;
}

const char *session_instance(const struct cli *cli) {
    const char *named = instance_named(FLAG(cli, instance));
    return named ? named : DEFAULT_INSTANCE;
}

static gf_result try_unattached(const gf_options *options, gf_client **client, struct fault *fault) {
    gf_result result = daemon_open_unattached(options, client, fault);
    if (!result) hold((struct held){.client = *client});
    return result;
}

gf_client *session_unattached(const struct cli *cli) {
    gf_options options = options_of(cli, false);
    gf_client *client = NULL;
    struct fault fault;
    session_export_token(cli);
    gf_result result = try_unattached(&options, &client, &fault);
    if (result) fail_to_open(result, &fault);
    return client;
}

gf_value *session_list_instances(const struct cli *cli) {
    const gf_value *answer = ask(session_unattached(cli), "instances", NULL);
    return must_have(gf_value_copy(gf_value_get(answer, "instances")));
}

/* NULL, with the reason, if there is no such instance. */
static gf_client *open_existing(const struct cli *cli, struct fault *fault) {
    gf_options options = options_of(cli, false);
    options.instance = session_instance(cli);
    options.must_exist = true;
    gf_client *client = NULL;
    session_export_token(cli);
    gf_result result = try_open(&options, NULL, &client, fault);
    if (result && result != GF_ERR_NOT_FOUND) fail_to_open(result, fault);
    return client;
}

static gf_result try_stand_in(const struct cli *cli, gf_client *source, gf_client **client,
                              struct fault *fault) {
    gf_options options = options_of(cli, true);
    options.instance = session_instance(cli);
    int64_t revision;
    gf_result result = stand_in_open(source, &options, client, &revision, fault);
    if (!result) hold((struct held){.client = *client, .stands_in_for = source});
    return result;
}

gf_client *session_stand_in(const struct cli *cli, gf_client *source) {
    gf_client *client = NULL;
    struct fault fault;
    gf_result result = try_stand_in(cli, source, &client, &fault);
    if (result) fail_to_open(result, &fault);
    return client;
}

bool session_is_stand_in(const gf_client *client) {
    return held_client(client).stands_in_for != NULL;
}

static void tell_of_missing(const struct cli *cli, gf_client *daemon, const struct fault *missing) {
    if (instance_is_missed(daemon, session_instance(cli))) notice("%s", missing->message);
}

static gf_client *stand_in_for_missing(const struct cli *cli, const struct fault *missing) {
    gf_client *daemon = session_unattached(cli);
    /* A reader that may not write could never make one, so to it this is an error. */
    if (gf_is_read_only(daemon)) fail_to_open(GF_ERR_NOT_FOUND, missing);
    tell_of_missing(cli, daemon, missing);
    return session_stand_in(cli, daemon);
}

gf_client *session_for_reading(const struct cli *cli) {
    if (FLAG(cli, db)) return session_on_file(cli, FLAG(cli, db));
    struct fault missing;
    gf_client *client = open_existing(cli, &missing);
    return client ? client : stand_in_for_missing(cli, &missing);
}

gf_client *session_for_looking(const struct cli *cli) {
    if (FLAG(cli, db)) return session_on_file(cli, FLAG(cli, db));
    struct fault missing;
    gf_client *client = open_existing(cli, &missing);
    return client ? client : session_stand_in(cli, session_unattached(cli));
}

gf_client *session_for_copying(const struct cli *cli) {
    if (FLAG(cli, db) || !instance_named(FLAG(cli, instance))) return session_for_reading(cli);
    struct fault missing;
    gf_client *client = open_existing(cli, &missing);
    if (!client) fail(STATUS_USAGE, "%s", missing.message);
    return client;
}

gf_client *session_for_server(const struct cli *cli) {
    if (FLAG(cli, db)) return session_on_file(cli, FLAG(cli, db));
    if (instance_named(FLAG(cli, instance))) {
        struct fault missing;
        gf_client *client = open_existing(cli, &missing);
        if (client) return client;
        notice("%s", missing.message);
    }
    return session_unattached(cli);
}

static void refuse_file(const struct cli *cli) {
    if (FLAG(cli, db))
        fail(STATUS_USAGE,
             "This command needs a daemon: --db only reads what a file holds, and never changes it.");
}

gf_client *session_for_writing(const struct cli *cli) {
    refuse_file(cli);
    return session_on_daemon(cli, FLAG(cli, instance));
}

gf_client *session_for_changing_server(const struct cli *cli) {
    refuse_file(cli);
    return session_for_server(cli);
}

static void tell_of_warning(const char *message, void *unused) {
    (void)unused;
    notice("warning: %s", message);
}

gf_result session_try_following(const struct cli *cli, void (*on_connection)(bool, void *), void *user,
                                gf_client **client, struct fault *fault) {
    gf_options options = options_of(cli, false);
    /* Here --timeout bounds the whole wait, and may be far longer or shorter than one request should take. */
    if (options.timeout_ms < SHORTEST_FOLLOWING_TIMEOUT_MS)
        options.timeout_ms = SHORTEST_FOLLOWING_TIMEOUT_MS;
    if (options.timeout_ms > DAEMON_TIMEOUT_MS) options.timeout_ms = DAEMON_TIMEOUT_MS;
    options.no_mirror = false;
    options.on_connection = on_connection;
    options.on_warning = tell_of_warning;
    options.user = user;
    options.instance = session_instance(cli);
    options.must_exist = true;
    return try_open(&options, NULL, client, fault);
}

gf_client *session_for_following(const struct cli *cli, void (*on_connection)(bool, void *), void *user) {
    refuse_file(cli);
    session_export_token(cli);
    gf_client *client = NULL;
    struct fault fault;
    gf_result result = session_try_following(cli, on_connection, user, &client, &fault);
    if (!result) return client;
    if (result != GF_ERR_NOT_FOUND) fail_to_open(result, &fault);
    gf_client *daemon = session_unattached(cli);
    tell_of_missing(cli, daemon, &fault);
    return session_stand_in(cli, daemon);
}

bool session_lacks_instance(const gf_client *client) {
    return gf_connection_result(client) == GF_ERR_NOT_FOUND;
}

const gf_value *session_amend(gf_client *client, const gf_value *result) {
    gf_client *daemon = held_client(client).stands_in_for;
    if (!daemon) return result;
    return keep(stand_in_amend(result, ask(daemon, "config_status", NULL)));
}

gf_client *session_if_quick(const struct cli *cli, bool on_instance) {
    char token[TOKEN_MAX + 1];
    gf_options options = {.name = "completion",
                          .address = FLAG(cli, address),
                          .instance = FLAG(cli, instance),
                          .timeout_ms = QUICK_TIMEOUT_MS,
                          .async_limit = 1,
                          .no_mirror = true};
    gf_client *client = NULL;
    struct fault fault;
    if (FLAG(cli, token_file) && token_file_read(FLAG(cli, token_file), token, &fault) == 0)
        options.token = token;
    if (FLAG(cli, db)) return try_open(&options, FLAG(cli, db), &client, &fault) ? NULL : client;
    if (on_instance) {
        options.instance = session_instance(cli);
        options.must_exist = true;
        if (try_open(&options, NULL, &client, &fault) != GF_ERR_NOT_FOUND) return client;
    }
    gf_client *daemon = NULL;
    if (try_unattached(&options, &daemon, &fault) || !on_instance) return daemon;
    return try_stand_in(cli, daemon, &client, &fault) ? NULL : client;
}

slice short_state(const struct roots *roots, int channel, slice tag) {
    if (!tag.len) return slice_of("-");
    if (channel < 0) return tag;
    return tag_short(tag, name_slice(&roots->of[channel]));
}
