#include "tools/inspector/api.h"

#include "proto/base/utf8.h"
#include "tools/inspector/layout.h"
#include "tools/inspector/query.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct answer answer_with(unsigned status, const char *text) {
    size_t size = strlen(text) + 1;
    char *body = malloc(size);
    if (body) memcpy(body, text, size);
    return (struct answer){status, body};
}

static unsigned status_of(gf_result result) {
    switch (result) {
    case GF_ERR_DISCONNECTED:
    case GF_ERR_TIMEOUT:
    case GF_ERR_OUTCOME_UNKNOWN: return MHD_HTTP_SERVICE_UNAVAILABLE;
    case GF_ERR_FORBIDDEN: return MHD_HTTP_FORBIDDEN;
    case GF_ERR_NOT_FOUND: return MHD_HTTP_NOT_FOUND;
    default: return MHD_HTTP_BAD_REQUEST;
    }
}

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

/* The caller holds the source's lock. */
static gf_result call(struct source *source, const struct route *route, struct MHD_Connection *request,
                      const gf_builder *params, gf_value **value, gf_error *error) {
    gf_client *client = NULL;
    gf_result result = GF_OK;
    if (route->of_whole)
        client = source_whole(source);
    else
        result = source_client(source, query_text(request, "instance"), route->changes, &client, error);
    if (result) return result;
    const char *method = route->method ? route->method : route->name;
    result = gf_call(client, method, params, value);
    if (result) utf8_copy(error->message, sizeof error->message, slice_of(gf_last_error(client)));
    return result;
}

static const char *text_of(const gf_value *map, const char *key) {
    return gf_value_string(gf_value_get(map, key));
}

static struct answer present_outcome(const gf_value *outcome) {
    if (strcmp(text_of(outcome, "code"), "success") == 0) return answer_with(MHD_HTTP_OK, "null");
    return answer_with(MHD_HTTP_CONFLICT, text_of(outcome, "message"));
}

static struct answer present_layout(const char *dot) {
    const char *problem = NULL;
    char *json = layout_graph(dot, &problem);
    if (!json) return answer_with(MHD_HTTP_INTERNAL_SERVER_ERROR, problem);
    return (struct answer){MHD_HTTP_OK, json};
}

static struct answer present(const struct route *route, const gf_value *value) {
    if (route->changes) return present_outcome(value);
    if (route->lays_out) return present_layout(text_of(value, "text"));
    return (struct answer){MHD_HTTP_OK, gf_value_json(value)};
}

static struct answer follow(struct source *source, const struct route *route,
                            struct MHD_Connection *request) {
    gf_builder *params = gf_builder_new();
    if (!params) return (struct answer){MHD_HTTP_INTERNAL_SERVER_ERROR, NULL};
    query_build(request, route, params);
    gf_value *value = NULL;
    gf_error error;
    uv_mutex_lock(&source->lock);
    gf_result result = call(source, route, request, params, &value, &error);
    uv_mutex_unlock(&source->lock);
    gf_builder_free(params);
    if (result) return answer_with(status_of(result), error.message);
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
    if (!route) return answer_with(MHD_HTTP_NOT_FOUND, "There is no such question.");
    if (route->changes != post)
        return answer_with(MHD_HTTP_METHOD_NOT_ALLOWED, "Changes are POST, and questions GET.");
    return follow(source, route, request);
}
