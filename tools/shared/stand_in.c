#include "tools/shared/stand_in.h"

#include "proto/base/name.h"
#include "server/config/diagnostics.h"
#include "server/embed/embed.h"
#include <stdlib.h>

const char *instance_named(const char *option) {
    const char *name = option && *option ? option : getenv("GAMEFLOW_INSTANCE");
    return name && *name ? name : NULL;
}

static gf_result out_of_memory(struct fault *fault) {
    fault_format(fault, "Out of memory.");
    return GF_ERR_MEMORY;
}

gf_result daemon_open_unattached(const gf_options *given, gf_client **client, struct fault *fault) {
    gf_options options = *given;
    options.instance = NULL;
    options.must_exist = false;
    struct transport *transport;
    gf_result result = socket_transport_open(options.address, &transport, fault);
    if (result) return result;
    /* The library falls back on the variable, and naming an instance makes it. */
    const char *variable = instance_named(NULL);
    char *saved = variable ? strdup(variable) : NULL;
    if (variable && !saved) {
        transport->free(transport);
        return out_of_memory(fault);
    }
    if (saved) unsetenv("GAMEFLOW_INSTANCE");
    result = client_open(transport, &options, true, client, fault);
    if (saved) setenv("GAMEFLOW_INSTANCE", saved, 1);
    free(saved);
    return result;
}

bool daemon_is_empty(gf_client *daemon) {
    const msgpack_object *answer;
    request_begin(daemon, "instances", 0);
    return request_run(daemon, REQUEST_READ, &answer) == GF_OK &&
           !object_count(object_get(answer, "instances"));
}

static gf_result start_service(const msgpack_object *stored, struct transport **transport,
                               struct fault *fault) {
    size_t count = object_count(stored);
    gf_config_file *files = calloc(count + 1, sizeof *files);
    if (!files) return out_of_memory(fault);
    for (size_t i = 0; i < count; i++) {
        const msgpack_object *file = object_at(stored, i);
        slice text = object_text(object_get(file, "text"));
        files[i] = (gf_config_file){object_text(object_get(file, "name")).ptr, text.ptr, text.len};
    }
    gf_embed_options embed = {.config_files = files, .config_file_count = count};
    gf_result result = embed_transport_open(&embed, false, transport, fault);
    free(files);
    return result;
}

gf_result stand_in_open(gf_client *source, const gf_options *given, gf_client **client, int64_t *revision,
                        struct fault *fault) {
    const msgpack_object *answer;
    request_begin(source, "config_get", 0);
    gf_result result = request_run(source, REQUEST_READ, &answer);
    if (result) {
        fault_format(fault, "%s", gf_last_error(source));
        return result;
    }
    msgpack_object *config = object_copy(answer); /* for texts that end in NUL */
    if (!config) return out_of_memory(fault);
    *revision = object_int(object_get(config, "revision"));
    struct transport *transport = NULL;
    result = start_service(object_get(config, "files"), &transport, fault);
    free(config);
    if (result) return result;
    gf_options options = {.name = given->name,
                          .instance = given->instance,
                          .timeout_ms = given->timeout_ms,
                          .async_limit = 1,
                          .on_warning = given->on_warning,
                          .user = given->user};
    return client_open(transport, &options, false, client, fault);
}

static void pack_config_error(struct map snapshot, const msgpack_object *diagnostics) {
    for (size_t i = 0; i < object_count(diagnostics); i++) {
        const msgpack_object *item = object_at(diagnostics, i);
        if (!slice_is(object_text(object_get(item, "severity")), "error")) continue;
        struct diagnostic error = {.error = true,
                                   .origin = {object_text(object_get(item, "file")).ptr,
                                              (uint32_t)object_int(object_get(item, "line")),
                                              (uint32_t)object_int(object_get(item, "column"))},
                                   .message = object_text(object_get(item, "message")).ptr};
        struct buffer line = {0};
        diagnostic_format(&error, NULL, &line);
        map_text(snapshot, "config_error", buffer_text(&line));
        buffer_free(&line);
        return;
    }
}

static void pack_amended(struct buffer *out, const msgpack_object *result, const msgpack_object *status) {
    struct map map = map_open(out);
    for (uint32_t i = 0; object_is_map(result) && i < result->via.map.size; i++) {
        const msgpack_object_kv *pair = &result->via.map.ptr[i];
        struct name key;
        name_set(&key, object_text(&pair->key));
        if (strcmp(key.text, "snapshot") == 0)
            pack_amended(map_key(map, key.text), &pair->val, status);
        else if (strcmp(key.text, "config_revision") == 0)
            pack_object(map_key(map, key.text), object_get(status, "revision"));
        else
            pack_object(map_key(map, key.text), &pair->val);
    }
    if (object_get(result, "channels")) pack_config_error(map, object_get(status, "diagnostics"));
}

msgpack_object *stand_in_amend(const msgpack_object *result, const msgpack_object *config_status) {
    struct buffer packed = {0};
    pack_amended(&packed, result, config_status);
    msgpack_object unpacked, *copy = NULL;
    msgpack_zone zone;
    slice bytes = buffer_slice(&packed);
    if (!packed.failed && msgpack_zone_init(&zone, MSGPACK_ZONE_CHUNK_SIZE)) {
        if (unpack_next(&bytes, &zone, &unpacked)) copy = object_copy(&unpacked);
        msgpack_zone_destroy(&zone);
    }
    buffer_free(&packed);
    return copy;
}
