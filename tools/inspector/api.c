#include "tools/inspector/api.h"

#include "tools/inspector/layout.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_SAMPLES 256

struct question {
    gf_client *client;
    struct MHD_Connection *request;
};

static const char *text(const struct question *question, const char *key) {
    return MHD_lookup_connection_value(question->request, MHD_GET_ARGUMENT_KIND, key);
}

static int64_t number(const struct question *question, const char *key) {
    return text(question, key) ? strtoll(text(question, key), NULL, 10) : 0;
}

static gf_channel channel(const struct question *question) {
    gf_channel found = GF_CHANNEL_COUNT;
    gf_channel_find(text(question, "channel"), &found);
    return found;
}

static gf_result ask_status(const struct question *question, gf_value **answer) {
    if (text(question, "at")) return gf_status_at(question->client, number(question, "at"), answer);
    return text(question, "time") ? gf_status_at_time(question->client, number(question, "time"), answer)
                                  : gf_status(question->client, answer);
}

static gf_result ask_history(const struct question *question, gf_value **answer) {
    gf_history_options filter = {.under = text(question, "under"),
                                 .source = text(question, "source"),
                                 .run = number(question, "run"),
                                 .after = number(question, "after"),
                                 .before = number(question, "before"),
                                 .limit = (int)number(question, "limit"),
                                 .channels = text(question, "channel") ? GF_BIT(channel(question)) : 0,
                                 .newest = true};
    return gf_history(question->client, &filter, answer);
}

/* Evenly spaced from `start` to `end`. */
static gf_result ask_samples(const struct question *question, gf_value **answer) {
    int64_t times[MOST_SAMPLES], asked = number(question, "count");
    size_t count = asked < 2 ? 2 : asked > MOST_SAMPLES ? MOST_SAMPLES : (size_t)asked;
    double start = (double)number(question, "start"),
           step = ((double)number(question, "end") - start) / (double)(count - 1);
    for (size_t i = 0; i < count; i++) {
        double time = start + step * (double)i;
        times[i] = time < 0 ? 0 : time > 1e18 ? INT64_MAX : (int64_t)time;
    }
    return gf_samples(question->client, times, count, answer);
}

static gf_result ask_runs(const struct question *question, gf_value **answer) {
    return gf_runs(question->client, number(question, "after"), answer);
}

static gf_result ask_markers(const struct question *question, gf_value **answer) {
    return gf_markers(question->client, 0, number(question, "after"), answer);
}

static gf_result ask_refusals(const struct question *question, gf_value **answer) {
    return gf_refusals(question->client, number(question, "after"), answer);
}

static gf_result ask_rules(const struct question *question, gf_value **answer) {
    return gf_rules(question->client, channel(question), answer);
}

static gf_result ask_allowed(const struct question *question, gf_value **answer) {
    return gf_allowed(question->client, channel(question), text(question, "from"), answer);
}

static gf_result ask_graph(const struct question *question, gf_value **answer) {
    return gf_graph(question->client, channel(question), NULL, answer);
}

static gf_result ask_construct(const struct question *question, gf_value **answer) {
    gf_construct_options options = {.world = text(question, "world"),
                                    .asset = text(question, "asset"),
                                    .profile = text(question, "profile"),
                                    .role = (gf_role)number(question, "role")};
    return gf_construct(question->client, text(question, "type"), &options, answer, NULL);
}

static gf_result do_set(const struct question *question, gf_value **answer) {
    (void)answer;
    return gf_set(question->client, channel(question), text(question, "tag"), NULL, NULL);
}

static gf_result do_revert(const struct question *question, gf_value **answer) {
    (void)answer;
    return gf_revert(question->client, channel(question), NULL, NULL);
}

static const struct route {
    const char *name;
    gf_result (*ask)(const struct question *question, gf_value **answer);
    gf_result (*ask_plainly)(gf_client *client, gf_value **answer);
    bool changes, lays_out, of_whole;
} routes[] = {
    {"status", .ask = ask_status},
    {"history", .ask = ask_history},
    {"samples", .ask = ask_samples},
    {"runs", .ask = ask_runs},
    {"markers", .ask = ask_markers},
    {"refusals", .ask = ask_refusals},
    {"rules", .ask = ask_rules},
    {"allowed", .ask = ask_allowed},
    {"graph", .ask = ask_graph},
    {"layout", .ask = ask_graph, .lays_out = true},
    {"construct", .ask = ask_construct},
    {"instances", .ask_plainly = gf_instances, .of_whole = true},
    {"assets", .ask_plainly = gf_assets},
    {"worlds", .ask_plainly = gf_worlds},
    {"config", .ask_plainly = gf_config_status, .of_whole = true},
    {"set", .ask = do_set, .changes = true},
    {"revert", .ask = do_revert, .changes = true},
};

static unsigned status_of(gf_result result) {
    switch (result) {
    case GF_REFUSED: return MHD_HTTP_CONFLICT;
    case GF_ERR_DISCONNECTED:
    case GF_ERR_TIMEOUT:
    case GF_ERR_OUTCOME_UNKNOWN: return MHD_HTTP_SERVICE_UNAVAILABLE;
    case GF_ERR_FORBIDDEN: return MHD_HTTP_FORBIDDEN;
    case GF_ERR_NOT_FOUND: return MHD_HTTP_NOT_FOUND;
    default: return MHD_HTTP_BAD_REQUEST;
    }
}

static struct answer describe(struct source *source) {
    char json[128];
    uv_mutex_lock(&source->lock);
    snprintf(json, sizeof json, "{\"read_only\":%s,\"recording\":%s,\"stand_in\":%s,\"reconnections\":%u}",
             gf_is_read_only(source_whole(source)) ? "true" : "false", source->db ? "true" : "false",
             source->stand_in ? "true" : "false", source->reconnections);
    uv_mutex_unlock(&source->lock);
    return (struct answer){MHD_HTTP_OK, strdup(json)};
}

static struct answer follow(struct source *source, const struct route *route,
                            struct MHD_Connection *request) {
    struct question question = {.request = request};
    gf_value *value = NULL;
    gf_error error;
    uv_mutex_lock(&source->lock);
    gf_result result = GF_OK;
    if (route->of_whole)
        question.client = source_whole(source);
    else
        result = source_client(source, text(&question, "instance"), route->changes, &question.client, &error);
    if (!result) {
        result = route->ask ? route->ask(&question, &value) : route->ask_plainly(question.client, &value);
        snprintf(error.message, sizeof error.message, "%s",
                 result == GF_ERR_ARGUMENT ? gf_result_name(result) : gf_last_error(question.client));
    }
    uv_mutex_unlock(&source->lock);
    if (result) return (struct answer){status_of(result), strdup(error.message)};
    const char *problem = NULL;
    char *body = route->lays_out ? layout_graph(gf_value_string(gf_value_get(value, "text")), &problem)
                                 : gf_value_json(value);
    gf_value_free(value);
    return problem ? (struct answer){MHD_HTTP_INTERNAL_SERVER_ERROR, strdup(problem)}
                   : (struct answer){MHD_HTTP_OK, body};
}

struct answer api_answer(struct source *source, const char *name, bool post, struct MHD_Connection *request) {
    if (strcmp(name, "source") == 0) return describe(source);
    for (const struct route *route = routes; route < routes + sizeof routes / sizeof *routes; route++) {
        if (strcmp(route->name, name) != 0) continue;
        return route->changes == post ? follow(source, route, request)
                                      : (struct answer){MHD_HTTP_METHOD_NOT_ALLOWED,
                                                        strdup("Changes are POST, and questions GET.")};
    }
    return (struct answer){MHD_HTTP_NOT_FOUND, strdup("There is no such question.")};
}
