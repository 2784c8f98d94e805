#include "tools/inspector/api.h"

#include "proto/base/utf8.h"
#include "tools/inspector/download.h"
#include "tools/inspector/inquiry.h"
#include "tools/inspector/layout.h"
#include "tools/inspector/query.h"
#include <stdio.h>
#include <string.h>

static struct answer describe(struct source *source) {
    char json[160];
    uv_mutex_lock(&source->lock);
    snprintf(json, sizeof json,
             "{\"read_only\":%s,\"recording\":%s,\"stand_in\":%s,\"reconnections\":%u,\"has_graphviz\":%s}",
             gf_is_read_only(source_whole(source)) ? "true" : "false", source->db ? "true" : "false",
             source->stand_in ? "true" : "false", source->reconnections,
             graphviz_files->name ? "true" : "false");
    uv_mutex_unlock(&source->lock);
    return answer_with(MHD_HTTP_OK, json);
}

/* Replaces the result of `save` with the outcome of restoring it. */
static gf_result restore(gf_client *client, gf_value **value) {
    gf_builder *params = gf_builder_new();
    gf_build_value(params, gf_value_get(*value, "save"));
    gf_build_map(params);
    gf_build_string(params, "snapshot");
    gf_build_bool(params, true);
    gf_build_end(params);
    gf_value_free(*value);
    gf_result result = gf_call(client, "restore", params, value);
    gf_builder_free(params);
    return result;
}

static gf_result call_on(gf_client *client, const struct route *route, const gf_builder *params,
                         gf_value **value, gf_error *error) {
    const char *method = route->method ? route->method : route->name;
    gf_result result = gf_call(client, method, params, value);
    if (!result && route->restores) result = restore(client, value);
    if (result) utf8_copy(error->message, sizeof error->message, slice_of(gf_last_error(client)));
    return result;
}

/* The caller holds the source's lock. */
static gf_result choose_client(struct source *source, const struct route *route,
                               struct MHD_Connection *request, gf_client **client, gf_error *error) {
    /* A stand-in numbers its revisions by itself, so one is asked of whoever named it. */
    if (!route->of_whole || query_text(request, "revision"))
        return source_client(source, query_text(request, "instance"), route->changes, client, error);
    *client = source_whole(source);
    return GF_OK;
}

static bool is_long(const struct route *route, struct MHD_Connection *request) {
    const char *text = route->long_with ? query_text(request, route->long_with) : NULL;
    return text && *text;
}

static gf_result call(struct source *source, const struct route *route, struct MHD_Connection *request,
                      const gf_builder *params, gf_value **value, gf_error *error) {
    gf_client *client = NULL;
    /* Where that fails, as for a stand-in, the usual client answers or says why not. */
    if (is_long(route, request) &&
        source_open_apart(source, query_text(request, "instance"), &client, error) == GF_OK) {
        gf_result result = call_on(client, route, params, value, error);
        gf_close(client);
        return result;
    }
    uv_mutex_lock(&source->lock);
    gf_result result = choose_client(source, route, request, &client, error);
    if (!result) result = call_on(client, route, params, value, error);
    uv_mutex_unlock(&source->lock);
    return result;
}

static const char *text_of(const gf_value *map, const char *key) {
    return gf_value_string(gf_value_get(map, key));
}

/* For one who did not ask for the outcome itself. */
static struct answer present_verdict(const gf_value *outcome) {
    if (strcmp(text_of(outcome, "code"), "success") == 0) return answer_with(MHD_HTTP_OK, "null");
    return answer_with(MHD_HTTP_CONFLICT, text_of(outcome, "message"));
}

static struct answer present_layout(const char *dot) {
    const char *problem = NULL;
    char *json = layout_graph(dot, &problem);
    if (!json) return answer_with(MHD_HTTP_INTERNAL_SERVER_ERROR, problem);
    return (struct answer){.status = MHD_HTTP_OK, .body = json};
}

static struct answer present(const struct route *route, const gf_value *value) {
    bool is_bare_outcome = route->changes && gf_value_get(value, "code") && !gf_value_get(value, "snapshot");
    if (is_bare_outcome) return present_verdict(value);
    if (route->lays_out) return present_layout(text_of(value, "text"));
    return (struct answer){.status = MHD_HTTP_OK, .body = gf_value_json(value)};
}

static struct answer follow(struct source *source, const struct route *route,
                            struct MHD_Connection *request) {
    gf_builder *params = gf_builder_new();
    if (!params) return (struct answer){.status = MHD_HTTP_INTERNAL_SERVER_ERROR};
    query_build(request, route, params);
    gf_value *value = NULL;
    gf_error error;
    gf_result result = call(source, route, request, params, &value, &error);
    gf_builder_free(params);
    if (result) return answer_failure(result, error.message);
    struct answer answer = present(route, value);
    gf_value_free(value);
    return answer;
}

struct answer api_answer(struct source *source, const char *name, const char *posted,
                         struct MHD_Connection *request) {
    bool post = posted != NULL;
    if (strcmp(name, "source") == 0) return describe(source);
    if (post && strcmp(name, "dot") == 0) return present_layout(posted);
    const struct route *route = route_find(name);
    struct inquiry *inquiry = inquiry_find(name);
    bool is_download = strcmp(name, "recording") == 0;
    if (!route && !inquiry && !is_download)
        return answer_with(MHD_HTTP_NOT_FOUND, "There is no such question.");
    bool changes = route && route->changes;
    if (changes != post)
        return answer_with(MHD_HTTP_METHOD_NOT_ALLOWED, "Changes are POST, and questions GET.");
    if (inquiry) return inquiry_answer(inquiry, source, request);
    if (is_download) return download_answer(source, request);
    if (route->restores && !query_text(request, "at") && !query_text(request, "time"))
        return answer_with(MHD_HTTP_BAD_REQUEST, "Name the moment to restore, with 'at' or 'time'.");
    return follow(source, route, request);
}
