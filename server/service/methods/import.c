/* Fills a new recording with what another service's queries gave, keeping every seq and time. Only a service
 * on a draft file has this method. */
#include "proto/base/utf8.h"
#include "proto/wire/event_codec.h"
#include "proto/wire/keys.h"
#include "proto/wire/state_codec.h"
#include "server/service/core/replay.h"
#include "server/service/methods/methods.h"
#include "server/store/markers.h"
#include "server/store/revisions.h"
#include "server/store/runs.h"

static bool is_in_range(int64_t number) {
    return number >= 0 && number < STORE_MAX_NUMBER;
}

static bool can_be_stored(const struct state *state) {
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        if (!is_in_range(state->channels[channel].since_us)) return false;
    return is_in_range(state->seq) && is_in_range(state->run) && is_in_range(state->time_us);
}

static bool read_number(const msgpack_object *map, const char *key, int64_t *number) {
    *number = object_int(object_get(map, key));
    return is_in_range(*number);
}

static slice text_of(const msgpack_object *map, const char *key) {
    return object_text(object_get(map, key));
}

/* {opening: snapshot, run: as `runs` gives it} */
static bool import_start(struct call *call, const msgpack_object *content) {
    struct store *store = call->service->store;
    const msgpack_object *opening = object_get(content, KEY_OPENING), *stated = object_get(content, KEY_RUN);
    struct state start;
    struct run run = {.label = text_of(stated, KEY_LABEL), .source = text_of(stated, KEY_SOURCE)};
    slice name = text_of(opening, KEY_INSTANCE);
    if (!name.len || name.len > LIMIT_NAME || !utf8_is_text(name) || store_timelines(store)) return false;
    if (!state_unpack(opening, &start) || !can_be_stored(&start)) return false;
    if (!read_number(stated, KEY_RUN, &run.run) || !read_number(stated, KEY_STARTED_US, &run.time_us))
        return false;
    run.first_seq = object_bool(object_get(stated, KEY_PRUNED)) ? start.seq : start.seq + 1;
    const struct timeline *timeline = store_add_timeline(store, name, &start);
    if (timeline) runs_add(store, timeline, &run);
    return true;
}

/* As `config_get` gives it. */
static bool import_config(struct call *call, const msgpack_object *content) {
    const msgpack_object *files = object_get(content, KEY_FILES);
    int64_t revision;
    if (!read_number(content, KEY_REVISION, &revision)) return false;
    for (size_t i = 0; i < object_count(files); i++)
        revisions_add_file(call->service->store, revision, text_of(object_at(files, i), KEY_NAME),
                           text_of(object_at(files, i), KEY_TEXT));
    return true;
}

static bool import_event(struct service *service, struct timeline *timeline, const msgpack_object *item) {
    struct event event;
    if (!event_unpack(item, &event) || event.kind == KIND_OTHER || event.seq != timeline->head.seq + 1 ||
        event.run < timeline->head.run || event.run >= STORE_MAX_NUMBER)
        return false;
    bool first = event.seq == timeline->first_seq;
    if (event.time_us < (first ? 0 : timeline->head.time_us) || event.time_us >= STORE_MAX_NUMBER)
        return false;
    if (event.batch && (event.batch > event.seq || event.batch <= event.seq - LIMIT_BATCH)) return false;
    struct amends amends;
    if (!replay_read_amends(item, &amends)) return false;
    store_append(service->store, timeline, &event);
    return replay_amend(service, timeline, &amends) == 0;
}

static bool import_marker(struct service *service, struct timeline *timeline, const msgpack_object *item) {
    struct marker marker = {.text = text_of(item, KEY_TEXT), .source = text_of(item, KEY_SOURCE)};
    if (!read_number(item, KEY_SEQ, &marker.seq) || !read_number(item, KEY_RUN, &marker.run) ||
        !read_number(item, KEY_TIME_US, &marker.time_us))
        return false;
    markers_add(service->store, timeline, &marker);
    return true;
}

static bool import_revision(struct service *service, struct timeline *timeline, const msgpack_object *item) {
    int64_t after, revision;
    if (!read_number(item, KEY_AFTER, &after) || !read_number(item, KEY_REVISION, &revision)) return false;
    revisions_adopt(service->store, timeline, after, revision);
    return true;
}

static bool import_list(struct call *call, const msgpack_object *list,
                        bool (*import)(struct service *, struct timeline *, const msgpack_object *)) {
    struct timeline *timeline = store_timelines(call->service->store);
    for (size_t i = 0; timeline && i < object_count(list); i++)
        if (!import(call->service, timeline, object_at(list, i))) return false;
    return timeline != NULL;
}

enum rpc_error method_import(struct call *call) {
    if (call->service->options.store.mode != STORE_DRAFT)
        return REFUSE(call, RPC_UNKNOWN_METHOD, "There is no method 'import'.");
    slice part = object_text(&call->arguments[0]);
    const msgpack_object *content = &call->arguments[1];
    bool sound = slice_is(part, "start")    ? import_start(call, content)
                 : slice_is(part, "config") ? import_config(call, content)
                 : slice_is(part, "events") ? import_list(call, content, import_event)
                 : slice_is(part, "markers")
                     ? import_list(call, content, import_marker)
                     : slice_is(part, "revisions") && import_list(call, content, import_revision);
    enum rpc_error error = call_commit(call);
    pack_bool(call->out, true);
    if (error || sound) return error;
    return REFUSE(call, RPC_BAD_REQUEST,
                  "The run's %.*s do not fit together; it may have been pruned meanwhile. Try again.",
                  SLICE_ARG(part));
}
