/* The methods that need nothing of the client but a request and its answer. */
#include "client/src/client.h"
#include "client/src/values/sized.h"
#include "client/src/values/value.h"
#include "proto/wire/keys.h"
#include <stdlib.h>

static gf_result ask_with_number(gf_client *client, const char *method, const char *option, int64_t number,
                                 gf_value **value) {
    if (!client) return client_refuse(value);
    map_int(requests_begin_options(&client->requests, method), option, number);
    return client_ask(client, REQUEST_READ, value);
}

static gf_result ask_of_channel(gf_client *client, const char *method, gf_channel channel, const char *option,
                                const char *text, gf_value **value) {
    if (!client) return client_refuse(value);
    struct buffer *out = requests_begin(&client->requests, method, text ? 2 : 1);
    pack_int(out, (int)channel);
    if (text) map_text(map_open(out), option, text);
    return client_ask(client, REQUEST_READ, value);
}

static gf_result write_with_text(gf_client *client, const char *method, const char *text) {
    if (!client) return GF_ERR_ARGUMENT;
    pack_text(requests_begin(&client->requests, method, 1), text);
    return client_ask(client, REQUEST_WRITE, NULL);
}

gf_result gf_status(gf_client *client, gf_value **snapshot) {
    return client_ask_plain(client, METHOD_STATUS, snapshot);
}

gf_result gf_status_at(gf_client *client, int64_t seq, gf_value **snapshot) {
    return ask_with_number(client, METHOD_STATUS, KEY_AT, seq, snapshot);
}

gf_result gf_status_at_time(gf_client *client, int64_t time_us, gf_value **snapshot) {
    return ask_with_number(client, METHOD_STATUS, KEY_AT_TIME_US, time_us, snapshot);
}

/* `seq` is NULL for the present. */
static gf_result ask_for_save(gf_client *client, const int64_t *seq, char **save) {
    if (save) *save = NULL;
    if (!client) return GF_ERR_ARGUMENT;
    struct map options = requests_begin_options(&client->requests, METHOD_SAVE);
    if (seq) map_int(options, KEY_AT, *seq);
    const msgpack_object *result;
    gf_result error = requests_run(&client->requests, REQUEST_READ, &result);
    if (error || !save) return error;
    slice text = object_text(object_get(result, KEY_SAVE));
    *save = calloc(1, text.len + 1);
    if (!*save) return CLIENT_FAIL(client, GF_ERR_MEMORY, "Out of memory.");
    if (text.len) memcpy(*save, text.ptr, text.len);
    return GF_OK;
}

gf_result gf_save(gf_client *client, char **save) {
    return ask_for_save(client, NULL, save);
}

gf_result gf_save_at(gf_client *client, int64_t seq, char **save) {
    return ask_for_save(client, &seq, save);
}

gf_result gf_get(gf_client *client, gf_channel channel, gf_value **entry) {
    return ask_of_channel(client, METHOD_GET, channel, NULL, NULL, entry);
}

gf_result gf_allowed(gf_client *client, gf_channel channel, const char *from, gf_value **allowed) {
    return ask_of_channel(client, METHOD_ALLOWED, channel, KEY_FROM, from, allowed);
}

gf_result gf_rules(gf_client *client, gf_channel channel, gf_value **rules) {
    return ask_of_channel(client, METHOD_RULES, channel, NULL, NULL, rules);
}

gf_result gf_graph(gf_client *client, gf_channel channel, const char *format, gf_value **graph) {
    return ask_of_channel(client, METHOD_GRAPH, channel, KEY_FORMAT, format, graph);
}

gf_result gf_refusals(gf_client *client, int64_t after, gf_value **refusals) {
    return ask_with_number(client, METHOD_REFUSALS, KEY_AFTER, after, refusals);
}

gf_result gf_refusal_page_sized(gf_client *client, const gf_refusal_options *given, size_t options_size,
                                gf_value **page) {
    gf_refusal_options filter;
    SIZED_READ(filter, given, options_size);
    if (!client) return client_refuse(page);
    struct map options = requests_begin_options(&client->requests, METHOD_REFUSALS);
    map_int(options, KEY_AFTER_ID, filter.after_id);
    map_int(options, KEY_RUN, filter.run);
    if (filter.after_seq) map_int(options, KEY_AFTER_SEQ, filter.after_seq);
    if (filter.before_seq) map_int(options, KEY_BEFORE_SEQ, filter.before_seq);
    if (filter.limit) map_int(options, KEY_LIMIT, filter.limit);
    map_bool(options, KEY_SKIP_REDUNDANT, filter.skip_redundant);
    return client_ask(client, REQUEST_READ, page);
}

gf_result gf_runs(gf_client *client, int64_t after, gf_value **page) {
    return ask_with_number(client, METHOD_RUNS, KEY_AFTER, after, page);
}

gf_result gf_revisions(gf_client *client, int64_t run, gf_value **revisions) {
    return run ? ask_with_number(client, METHOD_REVISIONS, KEY_RUN, run, revisions)
               : client_ask_plain(client, METHOD_REVISIONS, revisions);
}

gf_result gf_mark(gf_client *client, const char *text) {
    return write_with_text(client, METHOD_MARK, text);
}

gf_result gf_instances(gf_client *client, gf_value **instances) {
    return client_ask_plain(client, METHOD_INSTANCES, instances);
}

gf_result gf_visit(gf_client *client, const char *instance, const char *history) {
    if (!client) return GF_ERR_ARGUMENT;
    if (client->greeting.wants_events)
        return CLIENT_FAIL(client, GF_ERR_ARGUMENT,
                           "To visit, open the client with no_mirror or no_instance.");
    struct name name, id;
    if (!instance || !*instance || !name_set(&name, slice_of(instance)) ||
        !name_set(&id, slice_of(history ? history : "")))
        return CLIENT_FAIL(client, GF_ERR_ARGUMENT, "A visit needs a name and an id of up to %d bytes.",
                           LIMIT_NAME);
    struct map options = requests_begin_options(&client->requests, METHOD_HELLO);
    map_slice(options, KEY_INSTANCE, name_slice(&name));
    map_slice(options, KEY_HISTORY, name_slice(&id));
    map_bool(options, KEY_CREATE, false);
    gf_result result = client_ask(client, REQUEST_READ, NULL);
    if (result == GF_ERR_BAD_REQUEST) return result;
    client->greeting.visited = name;
    client->greeting.visited_history = id;
    return result;
}

gf_result gf_instance_delete(gf_client *client, const char *name) {
    return write_with_text(client, METHOD_INSTANCE_DELETE, name);
}

gf_result gf_clients(gf_client *client, gf_value **clients) {
    return client_ask_plain(client, METHOD_CLIENTS, clients);
}

gf_result gf_statistics(gf_client *client, gf_value **statistics) {
    return client_ask_plain(client, METHOD_STATISTICS, statistics);
}

gf_result gf_config_status(gf_client *client, gf_value **report) {
    return client_ask_plain(client, METHOD_CONFIG_STATUS, report);
}

gf_result gf_config_get(gf_client *client, int64_t revision, gf_value **files) {
    return revision ? ask_with_number(client, METHOD_CONFIG_GET, KEY_REVISION, revision, files)
                    : client_ask_plain(client, METHOD_CONFIG_GET, files);
}

gf_result gf_samples(gf_client *client, const int64_t *times_us, size_t count, gf_value **samples) {
    if (!client || (count && !times_us)) return client_refuse(samples);
    struct buffer *out = requests_begin(&client->requests, METHOD_SAMPLES, 1);
    pack_array(out, count);
    for (size_t i = 0; i < count; i++) pack_int(out, times_us[i]);
    return client_ask(client, REQUEST_READ, samples);
}

gf_result gf_markers(gf_client *client, int64_t run, int64_t after, gf_value **page) {
    if (!client) return client_refuse(page);
    struct map options = requests_begin_options(&client->requests, METHOD_MARKERS);
    map_int(options, KEY_RUN, run);
    map_int(options, KEY_AFTER, after);
    return client_ask(client, REQUEST_READ, page);
}

gf_result gf_history_sized(gf_client *client, const gf_history_options *given, size_t options_size,
                           gf_value **page) {
    gf_history_options filter;
    SIZED_READ(filter, given, options_size);
    if (!client || filter.channels > ALL_CHANNELS) return client_refuse(page);
    const struct {
        const char *key;
        int64_t value;
    } numbers[] = {{KEY_RUN, filter.run},
                   {KEY_AFTER, filter.after},
                   {KEY_BEFORE, filter.before},
                   {KEY_LIMIT, filter.limit},
                   {KEY_AFTER_TIME_US, filter.after_time_us},
                   {KEY_BEFORE_TIME_US, filter.before_time_us}};
    struct map options = requests_begin_options(&client->requests, METHOD_HISTORY);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (numbers[i].value) map_int(options, numbers[i].key, numbers[i].value);
    map_optional(options, KEY_UNDER, slice_of(filter.under));
    /* Only then, as a daemon that tells of no redirects may not know the option. */
    if (filter.under && client->mirror.redirects.channels) map_bool(options, KEY_REDIRECTED, true);
    map_optional(options, KEY_SOURCE, slice_of(filter.source));
    map_bool(options, KEY_NEWEST, filter.newest);
    struct items channels = items_open(map_key(options, KEY_CHANNELS));
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        if (filter.channels >> channel & 1) pack_int(items_next(&channels), channel);
    return client_ask(client, REQUEST_READ, page);
}

gf_result gf_prune(gf_client *client, gf_prune_by by, int64_t mark, gf_value **result) {
    static const char *const options[] = {KEY_KEEP_EVENTS, KEY_BEFORE, KEY_BEFORE_TIME_US};
    if (!client || (unsigned)by >= COUNT_OF(options)) return client_refuse(result);
    map_int(requests_begin_options(&client->requests, METHOD_PRUNE), options[by], mark);
    return client_ask(client, REQUEST_WRITE, result);
}

gf_result gf_backup(gf_client *client, const char *path, bool overwrite) {
    if (!client) return GF_ERR_ARGUMENT;
    struct buffer *out = requests_begin(&client->requests, METHOD_BACKUP, 2);
    pack_text(out, path);
    map_bool(map_open(out), KEY_OVERWRITE, overwrite);
    return client_ask(client, REQUEST_LONG_WRITE, NULL);
}

gf_result gf_config_apply(gf_client *client, const gf_config_file *files, size_t count, bool dry_run,
                          gf_value **report) {
    if (!client || (count && !files)) return client_refuse(report);
    struct buffer *out = requests_begin(&client->requests, METHOD_CONFIG_APPLY, 2);
    pack_array(out, count);
    for (size_t i = 0; i < count; i++) {
        struct map file = map_open(out);
        map_text(file, KEY_NAME, files[i].name);
        pack_binary(map_key(file, KEY_TEXT), config_file_text(&files[i]));
    }
    map_bool(map_open(out), KEY_DRY_RUN, dry_run);
    gf_value *answer;
    gf_result result = client_ask(client, dry_run ? REQUEST_READ : REQUEST_WRITE, &answer);
    if (!result && !gf_value_bool(gf_value_get(answer, KEY_OK)))
        result = CLIENT_FAIL(client, GF_ERR_CONFIG,
                             "The configuration has errors and was not applied. The report lists them.");
    if (report)
        *report = answer;
    else
        gf_value_free(answer);
    return result;
}
