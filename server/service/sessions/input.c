#include "server/service/sessions/input.h"

#include "proto/wire/protocol.h"
#include "server/service/core/core.h"
#include "server/service/sessions/dispatch.h"
#include "server/service/sessions/output.h"
#include "server/service/sessions/sessions.h"

/* What one connection may spend in a turn before the others get theirs. A plain request costs 1. */
#define TURN_EFFORT 4096
#define REPLY_ROOM (4 * MIB)

static const struct frame_limits anonymous_limits = {LIMIT_FRAME_ANONYMOUS, LIMIT_FRAME_ANONYMOUS,
                                                     LIMIT_DEPTH};
static const struct frame_limits request_limits = {LIMIT_FRAME, LIMIT_FRAME, LIMIT_DEPTH};
static const struct frame_limits config_limits = {LIMIT_FRAME_CONFIG, LIMIT_FRAME, LIMIT_DEPTH};

static bool carries_config(struct sessions *sessions, slice frame) {
    slice method = unpack_method(frame, &sessions->dispatcher->zone);
    if (slice_is(method, METHOD_IMPORT) && sessions->options->store.mode != STORE_DRAFT) return false;
    return wire_method_is(method, WIRE_LARGE);
}

/* Dismisses the session if the frame can never be taken. */
static bool scan(struct session *session, slice bytes) {
    bool anonymous = session->access == ACCESS_NONE;
    const char *too_large = anonymous ? "The frame is larger than the limit of 4 KiB before authentication."
                                      : "The frame is larger than the limit of 1 MiB for a request.";
    enum frame_status status =
        frame_scan(&session->scanner, bytes, anonymous ? &anonymous_limits : &request_limits);
    if (status == FRAME_TOO_LARGE && !anonymous && carries_config(session->sessions, bytes)) {
        too_large = "The frame is larger than the limit of 16 MiB, or of a million values, for this method.";
        status = frame_scan(&session->scanner, bytes, &config_limits);
    }
    if (status == FRAME_TOO_LARGE) session_dismiss(session, too_large);
    if (status == FRAME_TOO_DEEP)
        session_dismiss(session, "The frame nests deeper than the limit of 16 levels.");
    if (status == FRAME_INVALID) session_dismiss(session, "These bytes are not MessagePack.");
    return status == FRAME_COMPLETE;
}

static bool has_reply_room(const struct session *session) {
    size_t room = session->access == ACCESS_NONE ? LIMIT_FRAME_ANONYMOUS : REPLY_ROOM;
    return session->held.len < room && output_has_room(session, room - session->held.len);
}

/* Returns what it did not handle. */
static slice handle_frames(struct session *session, slice bytes) {
    size_t effort = 0;
    session->deferred = false;
    while (bytes.len && !session->dismissed) {
        session->deferred = session->job || effort >= TURN_EFFORT || !has_reply_room(session);
        if (session->deferred || !scan(session, bytes)) break;
        slice frame = {bytes.ptr, session->scanner.offset};
        bytes = slice_from(bytes, frame.len);
        frame_restart(&session->scanner);
        effort += dispatch_frame(session, frame);
    }
    /* One that waits for room instead is woken when its output is sent. */
    if (session->deferred && has_reply_room(session)) chain_add(&session->sessions->busy, &session->in_busy);
    if (session->deferred) chain_add(&session->sessions->ready, &session->in_ready);
    return session->dismissed ? NO_SLICE : bytes;
}

void input_resume(struct session *session) {
    /* Taken out, as a request may dismiss its own session while its frame is still in use. */
    struct buffer input = session_take_input(session);
    slice rest = handle_frames(session, buffer_slice(&input));
    buffer_consume(&input, input.len - rest.len);
    if (!input.len) {
        output_recycle(session, &input);
    } else if (input.capacity > 256 * KIB && input.len < input.capacity / 8) {
        /* A few bytes after a large frame must not pin its memory. */
        struct buffer smaller = {0};
        buffer_add_slice(&smaller, buffer_slice(&input));
        if (smaller.failed) {
            buffer_free(&smaller);
        } else {
            buffer_free(&input);
            input = smaller;
        }
    }
    session->input = input;
    session->sessions->input_bytes += input.len;
}

static void keep_input(struct session *session, slice bytes) {
    size_t before = session->input.len;
    buffer_add_slice(&session->input, bytes);
    session->sessions->input_bytes += session->input.len - before;
    if (session->input.failed) session_dismiss(session, "The daemon is out of memory.");
}

/* The largest goes, so that a crowd of unfinished frames cannot shut out a small one. */
static void shed_input(struct sessions *sessions) {
    struct session *largest = NULL;
    CHAIN_EACH (link, &sessions->all) {
        struct session *session = CHAIN_ITEM(link, struct session, in_all);
        if (!largest || session->input.len > largest->input.len) largest = session;
    }
    if (largest)
        session_dismiss(largest, "Unfinished input has passed the limit of 64 MiB for all connections, and "
                                 "this one held the most.");
}

void session_receive(struct session *session, slice bytes, struct moment now) {
    struct sessions *sessions = session->sessions;
    if (session->dismissed) return;
    core_set_time(sessions->core, now);
    core_look_again(sessions->core);
    if (session->input.len) {
        keep_input(session, bytes);
        input_resume(session);
    } else {
        keep_input(session, handle_frames(session, bytes));
    }
    while (sessions->input_bytes > LIMIT_UNFINISHED_INPUT) shed_input(sessions);
}

void session_end_input(struct session *session) {
    session->input_ended = true;
    chain_add(&session->sessions->ready, &session->in_ready);
}
