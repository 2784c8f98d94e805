#include "client/src/events/notifications.h"

#include "proto/wire/keys.h"

static void take_redirects(struct connection *connection, struct mirror *mirror,
                           const msgpack_object *snapshot) {
    if (!mirror_load_redirects(mirror, snapshot))
        connection_drop(connection, GF_ERR_MEMORY, "Out of memory.");
}

static enum gap gap_before(const struct mirror *mirror, const msgpack_object *result) {
    if (!mirror->filled) return GAP_FIRST_FILL;
    return object_bool(object_get(result, KEY_GAP)) ? GAP_OTHER_HISTORY : GAP_NONE;
}

void notifications_resume(struct connection *connection, struct mirror *mirror, struct backlog *backlog,
                          const msgpack_object *result) {
    const msgpack_object *snapshot = object_get(result, KEY_SNAPSHOT);
    enum gap gap = gap_before(mirror, result);
    int64_t revision = mirror->config_revision;
    int64_t after = mirror->state.seq;
    mirror_load(mirror, snapshot, true);
    backlog->wire_seq = gap ? mirror->state.seq : after;
    if (gap != GAP_FIRST_FILL && revision != mirror->config_revision) backlog->config_changed = true;
    if (gap) backlog_note_gap(backlog, gap, mirror->state.seq);
    take_redirects(connection, mirror, snapshot);
}

/* One event at a time, so that a long notification fits the zone and allocates nothing. */
static void take_events(struct connection *connection, struct mirror *mirror, struct backlog *backlog,
                        slice params) {
    msgpack_object object;
    size_t count;
    if (!frame_enter_array(&params, &count) || count < 2) return;
    if (!connection_unpack(connection, &params, &object)) return; /* the subscription's number */
    if (!frame_enter_array(&params, &count)) return;
    for (; count && connection_unpack(connection, &params, &object); count--) {
        struct event event;
        if (backlog_read_event(&object, &event)) {
            mirror_advance(mirror, &event);
            backlog_add(backlog, &event);
        }
        connection_forget_objects(connection);
    }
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
        mirror_load(mirror, snapshot, false);
        backlog->config_changed = true;
        take_redirects(connection, mirror, snapshot);
    } else if (slice_is(method, NOTIFY_GAP)) {
        mirror_load(mirror, snapshot, true);
        backlog->wire_seq = mirror->state.seq;
        backlog_note_gap(backlog, GAP_PRUNED, mirror->state.seq);
        take_redirects(connection, mirror, snapshot);
    }
}
