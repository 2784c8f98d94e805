#include "client/src/events/notifications.h"

#include "proto/wire/keys.h"

/* False if it dropped the connection. */
static bool check_mirror(struct connection *connection, gf_result error) {
    if (error == GF_ERR_MEMORY)
        connection_drop(connection, error, "Out of memory.");
    else if (error)
        connection_drop(connection, error,
                        "The daemon sent an event or a snapshot that this library cannot read. If it is "
                        "newer, update the library.");
    return !error;
}

static void take_redirects(struct connection *connection, struct mirror *mirror,
                           const msgpack_object *snapshot) {
    if (!mirror_load_redirects(mirror, snapshot)) check_mirror(connection, GF_ERR_MEMORY);
}

static enum gap gap_before(const struct mirror *mirror, const msgpack_object *result) {
    if (!mirror->filled) return GAP_FIRST_FILL;
    return object_bool(object_get(result, KEY_GAP)) ? GAP_OTHER_HISTORY : GAP_NONE;
}

void notifications_resume(struct connection *connection, struct mirror *mirror, struct backlog *backlog,
                          const msgpack_object *result, int64_t asked_us) {
    const msgpack_object *snapshot = object_get(result, KEY_SNAPSHOT);
    enum gap gap = gap_before(mirror, result);
    int64_t revision = mirror->config_revision;
    int64_t after = mirror->state.seq;
    if (!check_mirror(connection, mirror_load(mirror, snapshot, true, asked_us))) return;
    notes_resume(&backlog->notes, object_int(object_get(result, KEY_SUBSCRIPTION)), gap == GAP_OTHER_HISTORY);
    backlog->wire_seq = gap ? mirror->state.seq : after;
    if (gap != GAP_FIRST_FILL && revision != mirror->config_revision) backlog->config_changed = true;
    if (gap) backlog_note_gap(backlog, gap, mirror->state.seq);
    take_redirects(connection, mirror, snapshot);
}

void notifications_take_answer(struct connection *connection, struct mirror *mirror,
                               const msgpack_object *result, int64_t asked_us) {
    const msgpack_object *snapshot = object_get(result, KEY_SNAPSHOT);
    if (snapshot) check_mirror(connection, mirror_load(mirror, snapshot, false, asked_us));
}

/* One notification of events. */
struct intake {
    struct mirror *mirror;
    struct backlog *backlog;
    int64_t heard_us;
    int64_t batch; /* of the move that may not be whole yet, or 0 */
    struct backlog_mark before_batch;
};

static gf_result advance_mirror(struct intake *intake, const struct event *event,
                                const msgpack_object *object) {
    if (event->batch != intake->batch) {
        intake->batch = 0;
        if (event->batch && mirror_mark(intake->mirror)) return GF_ERR_MEMORY;
        intake->batch = event->batch;
        intake->before_batch = backlog_mark(intake->backlog);
    }
    return mirror_advance(intake->mirror, event, object, intake->heard_us);
}

static gf_result take_event(struct intake *intake, const msgpack_object *object) {
    struct event event;
    if (!backlog_read_event(object, &event) || !event.seq) return GF_ERR_DISCONNECTED;
    /* A snapshot may have put the mirror ahead of the events. */
    gf_result error = event.seq > intake->mirror->state.seq ? advance_mirror(intake, &event, object) : GF_OK;
    if (!error) backlog_add(intake->backlog, &event);
    return error;
}

/* One event at a time, so that a long notification fits the zone and allocates nothing. */
static void take_events(struct connection *connection, struct mirror *mirror, struct backlog *backlog,
                        slice params) {
    msgpack_object object;
    size_t count;
    if (!frame_enter_array(&params, &count) || count < 2) return;
    if (!connection_unpack(connection, &params, &object)) return; /* the subscription's number */
    if (!frame_enter_array(&params, &count)) return;
    struct intake intake = {.mirror = mirror, .backlog = backlog, .heard_us = clock_steady_us()};
    for (; count; count--) {
        if (!connection_unpack(connection, &params, &object)) break;
        if (!check_mirror(connection, take_event(&intake, &object))) break;
        connection_forget_objects(connection);
    }
    if (!count || !intake.batch) return;
    mirror_take_back(mirror);
    backlog_take_back(backlog, intake.before_batch);
}

void notifications_take(struct connection *connection, struct mirror *mirror, struct backlog *backlog,
                        slice method, slice params) {
    if (slice_is(method, NOTIFY_EVENTS)) {
        take_events(connection, mirror, backlog, params);
        return;
    }
    msgpack_object list;
    if (!connection_unpack(connection, &params, &list)) return;
    const msgpack_object *snapshot = object_at(&list, 1);
    if (slice_is(method, NOTIFY_CONFIG)) {
        if (!check_mirror(connection, mirror_load(mirror, snapshot, false, 0))) return;
        backlog->config_changed = true;
        take_redirects(connection, mirror, snapshot);
    } else if (slice_is(method, NOTIFY_GAP)) {
        if (!check_mirror(connection, mirror_load(mirror, snapshot, true, 0))) return;
        backlog->wire_seq = mirror->state.seq;
        backlog_note_gap(backlog, GAP_PRUNED, mirror->state.seq);
        take_redirects(connection, mirror, snapshot);
    } else if (object_is_map(object_at(&list, 1))) {
        notes_take(&backlog->notes, method, object_at(&list, 1));
    }
}
