#include "client/analysis/query.h"

#include "proto/model/codes.h"

void entry_bool(gf_builder *map, const char *key, bool value) {
    gf_build_string(map, key);
    gf_build_bool(map, value);
}

void entry_int(gf_builder *map, const char *key, int64_t value) {
    gf_build_string(map, key);
    gf_build_int(map, value);
}

void entry_text(gf_builder *map, const char *key, const char *text) {
    gf_build_string(map, key);
    gf_build_string(map, text ? text : "");
}

void entry_value(gf_builder *map, const char *key, const gf_value *value) {
    gf_build_string(map, key);
    gf_build_value(map, value);
}

void entry_optional(gf_builder *map, const char *key, slice text) {
    gf_build_string(map, key);
    if (text.len)
        gf_build_text(map, text.ptr, text.len);
    else
        gf_build_nil(map);
}

void entry_channels(gf_builder *map, const char *key, unsigned channels) {
    entry_list(map, key);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        if (channels & GF_BIT(channel)) gf_build_string(map, channel_words[channel]);
    gf_build_end(map);
}

void entry_list(gf_builder *map, const char *key) {
    gf_build_string(map, key);
    gf_build_list(map);
}

void entry_map(gf_builder *map, const char *key) {
    gf_build_string(map, key);
    gf_build_map(map);
}

gf_builder *query_options(void) {
    gf_builder *options = gf_builder_new();
    gf_build_map(options);
    return options;
}

gf_result query_send(gf_client *client, const char *method, gf_builder *options, gf_value **answer,
                     struct failure *failure) {
    *answer = NULL;
    if (!options) return failure_no_memory(failure);
    gf_build_end(options);
    gf_result result = gf_call(client, method, options, answer);
    gf_builder_free(options);
    return failure_check(failure, client, result);
}
