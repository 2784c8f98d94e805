/* Reads what another service's queries gave, for the core to fill a new recording with. Only a service on a
 * draft file has this method. */
#include "server/service/core/import.h"
#include "proto/wire/block_reader.h"
#include "proto/wire/event_codec.h"
#include "proto/wire/keys.h"
#include "proto/wire/state_codec.h"
#include "server/service/core/core.h"
#include "server/service/core/note_codec.h"
#include "server/service/methods/methods.h"
#include "server/service/sessions/sessions.h"

struct target {
    struct turn *turn;
    struct blobs *blobs;
    struct fault *problem; /* left empty if a part only does not fit */
    bool overlaps;         /* its first events may be there already */
};

typedef bool part_reader(const struct target *target, const msgpack_object *content);

static int64_t number_of(const msgpack_object *map, const char *key) {
    return object_int(object_get(map, key));
}

static slice text_of(const msgpack_object *map, const char *key) {
    return object_text(object_get(map, key));
}

/* {opening: snapshot, run: as `runs` gives it, history: the source's id, if it has one} */
static bool read_start(const struct target *target, const msgpack_object *content) {
    const msgpack_object *opening = object_get(content, KEY_OPENING), *stated = object_get(content, KEY_RUN);
    struct state state;
    struct run run = {.run = number_of(stated, KEY_RUN),
                      .time_us = number_of(stated, KEY_STARTED_US),
                      .pruned = object_bool(object_get(stated, KEY_PRUNED)),
                      .label = text_of(stated, KEY_LABEL),
                      .source = text_of(stated, KEY_SOURCE)};
    if (!state_unpack(opening, target->blobs, &state)) return false;
    if (!import_start(target->turn, text_of(opening, KEY_INSTANCE), &state, run)) return false;
    return import_history(target->turn, text_of(content, KEY_HISTORY));
}

/* As `config_get` gives it. */
static bool read_config(const struct target *target, const msgpack_object *content) {
    const msgpack_object *files = object_get(content, KEY_FILES);
    int64_t revision = number_of(content, KEY_REVISION);
    if (!import_number_fits(revision)) return false;
    for (size_t i = 0; i < object_count(files); i++) {
        const msgpack_object *file = object_at(files, i);
        import_config_file(target->turn, revision, text_of(file, KEY_NAME), text_of(file, KEY_TEXT));
    }
    return true;
}

static bool add_event(const struct target *target, const struct event *event) {
    if (event->kind != KIND_OTHER)
        return target->overlaps ? import_event_again(target->turn, event) : import_event(target->turn, event);
    fault_format(
        target->problem,
        "The run has an event of the kind '%.*s', which this version cannot store. Upgrade GameFlow.",
        SLICE_ARG(event->other_kind));
    return false;
}

static bool read_event(const struct target *target, const msgpack_object *item) {
    struct event event;
    blobs_clear(target->blobs);
    if (!event_unpack(item, &event) || !event_unpack_rare_keys(&event, target->blobs)) return false;
    return add_event(target, &event);
}

static bool read_block(const struct target *target, const msgpack_object *block) {
    static const char *const problems[] = {
        [BLOCK_MALFORMED] =
            "The block of events is malformed, or has details that this version cannot store.",
        [BLOCK_TOO_NEW] = "The block of events is of a newer version. Upgrade GameFlow.",
        [BLOCK_NO_MEMORY] = "Out of memory."};
    if (!import_is_started(target->turn)) return false;
    struct block_reader reader = {0};
    bool fits = true;
    block_reader_open(&reader, block);
    for (struct event event; fits && block_reader_next(&reader, &event);) fits = add_event(target, &event);
    enum block_status status = reader.status;
    block_reader_free(&reader);
    if (status) fault_format(target->problem, "%s", problems[status]);
    return fits && !status;
}

static bool read_marker(const struct target *target, const msgpack_object *item) {
    struct marker marker = {.seq = number_of(item, KEY_SEQ),
                            .run = number_of(item, KEY_RUN),
                            .time_us = number_of(item, KEY_TIME_US),
                            .text = text_of(item, KEY_TEXT),
                            .source = text_of(item, KEY_SOURCE)};
    return import_marker(target->turn, &marker);
}

static bool read_refusal(const struct target *target, const msgpack_object *item) {
    struct buffer lines = {0};
    struct refusal refusal;
    bool fits = note_unpack_refusal(item, &lines, &refusal) && import_refusal(target->turn, &refusal);
    buffer_free(&lines);
    return fits;
}

static bool read_revision(const struct target *target, const msgpack_object *item) {
    return import_adoption(target->turn, number_of(item, KEY_AFTER), number_of(item, KEY_REVISION));
}

static bool read_config_change(const struct target *target, const msgpack_object *item) {
    struct config_change change = {number_of(item, KEY_AFTER), number_of(item, KEY_REVISION),
                                   number_of(item, KEY_TIME_US)};
    return import_config_change(target->turn, change);
}

static bool read_list(const struct target *target, const msgpack_object *list, part_reader *read_item) {
    if (!import_is_started(target->turn)) return false;
    for (size_t i = 0; i < object_count(list); i++)
        if (!read_item(target, object_at(list, i))) return false;
    return true;
}

static bool read_part(const struct target *target, slice part, const msgpack_object *content) {
    if (slice_is(part, "start")) return read_start(target, content);
    if (slice_is(part, "config")) return read_config(target, content);
    if (slice_is(part, "events")) return read_list(target, content, read_event);
    if (slice_is(part, "block") || target->overlaps) return read_block(target, content);
    if (slice_is(part, "markers")) return read_list(target, content, read_marker);
    if (slice_is(part, "refusals")) return read_list(target, content, read_refusal);
    if (slice_is(part, "revisions")) return read_list(target, content, read_revision);
    if (slice_is(part, "changes")) return read_list(target, content, read_config_change);
    return false;
}

enum rpc_error method_import(struct call *call) {
    if (call->sessions->options->store.mode != STORE_DRAFT)
        return REFUSE(call, RPC_UNKNOWN_METHOD, "There is no method 'import'.");
    struct turn *turn = core_turn(call->sessions->core);
    slice part = object_text(&call->arguments[0]);
    struct fault problem = {0};
    struct target target = {turn, call->blobs, &problem, slice_is(part, "overlap")};
    bool fits = read_part(&target, part, &call->arguments[1]);
    if (import_finish(turn)) return call_storage_error(call);
    if (*problem.message) return REFUSE(call, RPC_BAD_REQUEST, "%s", problem.message);
    if (slice_is(part, "block") || target.overlaps) part = slice_of("events");
    if (!fits)
        return REFUSE(call, RPC_BAD_REQUEST,
                      "The run's %.*s do not fit together; it may have been pruned meanwhile. Try again.",
                      SLICE_ARG(part));
    pack_bool(call->out, true);
    return RPC_OK;
}
