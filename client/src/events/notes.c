#include "client/src/events/notes.h"

#include "proto/base/limits.h"
#include "proto/wire/keys.h"
#include <stdlib.h>

#define QUEUE_BYTES (512 * KIB)
#define NOTES_IN_A_PAGE 256

static const struct kind_words {
    const char *notification, *method, *list, *key, *latest;
} words_of[NOTE_KIND_COUNT] = {{NOTIFY_REFUSAL, METHOD_REFUSALS, KEY_REFUSALS, KEY_NUMBER, KEY_TOTAL},
                               {NOTIFY_MARKER, METHOD_MARKERS, KEY_MARKERS, KEY_ID, KEY_LAST_MARKER}};

static enum note_kind kind_of(const struct note_stream *stream) {
    return (enum note_kind)(stream - stream->owner->streams);
}

static bool is_chosen(unsigned choice, const struct note_stream *stream) {
    return choice & 1U << kind_of(stream);
}

#define EACH_STREAM(stream, notes)                                                                           \
    for (struct note_stream *stream = (notes)->streams; (stream) < (notes)->streams + NOTE_KIND_COUNT;       \
         (stream)++)

static struct note_listener *listener_at(const struct chain *link) {
    return CHAIN_ITEM(link, struct note_listener, in_all);
}

void notes_init(struct notes *notes, struct requests *requests) {
    notes->requests = requests;
    chain_init(&notes->listeners);
    EACH_STREAM (stream, notes) stream->owner = notes;
}

static struct note *dequeue(struct note_stream *stream) {
    struct note *note = stream->first;
    stream->first = note->next;
    stream->bytes -= note->size;
    stream->owner->count--;
    return note;
}

/* False if there is no room or memory. */
static bool enqueue(struct note_stream *stream, const msgpack_object *object) {
    int64_t key = object_int(object_get(object, words_of[kind_of(stream)].key));
    if (key <= stream->cursor) return true;
    if (stream->bytes >= QUEUE_BYTES) return false;
    struct buffer *packed = &stream->owner->scratch;
    buffer_clear(packed);
    pack_object(packed, object);
    struct note *note = packed->failed ? NULL : malloc(sizeof *note + packed->len);
    if (!note) return false;
    *note = (struct note){.kind = kind_of(stream),
                          .key = key,
                          .seq = object_int(object_get(object, KEY_SEQ)),
                          .time_us = object_int(object_get(object, KEY_TIME_US)),
                          .size = packed->len};
    memcpy(note->packed, packed->data, packed->len);
    if (stream->first)
        stream->last->next = note;
    else
        stream->first = note;
    stream->last = note;
    stream->bytes += note->size;
    stream->cursor = key;
    stream->owner->count++;
    return true;
}

static void stop_stream(struct note_stream *stream) {
    while (stream->first) free(dequeue(stream));
    request_cancel(&stream->fetch);
    stream->has_start = stream->is_behind = false;
    stream->cursor = 0;
}

void notes_free(struct notes *notes) {
    EACH_STREAM (stream, notes) stop_stream(stream);
    request_cancel(&notes->change);
    buffer_free(&notes->scratch);
}

static void tell_of_miss(struct notes *notes, unsigned choice) {
    CHAIN_EACH (link, &notes->listeners)
        if (listener_at(link)->choice & choice) listener_at(link)->has_missed = notes->has_missed = true;
}

static void take_loss(struct notes *notes, const msgpack_object *loss) {
    int64_t number = object_int(object_get(loss, KEY_NUMBER)), seq = object_int(object_get(loss, KEY_SEQ));
    if (number <= notes->streams[NOTE_REFUSAL].cursor) return;
    CHAIN_EACH (link, &notes->listeners) {
        struct note_listener *listener = listener_at(link);
        if (!listener->has_start || !(listener->choice & HEARS_REFUSALS)) continue;
        if (number <= listener->seen[NOTE_REFUSAL] || seq < listener->least_seq) continue;
        if (number > listener->told_dropped) listener->has_missed = notes->has_missed = true;
        listener->told_dropped = number;
    }
}

static void begin_change(struct notes *notes) {
    struct buffer *out = requests_begin(notes->requests, METHOD_SUBSCRIPTION_CHANGE, 2);
    notes->asked = notes->wanted;
    pack_int(out, notes->subscription);
    struct map options = map_open(out);
    map_bool(options, KEY_REFUSALS, notes->asked & HEARS_REFUSALS);
    map_bool(options, KEY_MARKERS, notes->asked & HEARS_MARKERS);
    map_bool(options, KEY_SKIP_REDUNDANT, !(notes->asked & HEARS_REDUNDANT));
}

/* The wire brings what comes after `latest`. One that is lower than ours is from a store that has lost some,
 * and will use their keys again. */
static void meet_present(struct note_stream *stream, int64_t latest) {
    enum note_kind kind = kind_of(stream);
    if (!stream->has_start || stream->cursor > latest) stream->cursor = latest;
    if (stream->cursor < latest) stream->is_behind = true;
    stream->has_start = true;
    CHAIN_EACH (link, &stream->owner->listeners) {
        struct note_listener *listener = listener_at(link);
        if (!listener->has_start || listener->seen[kind] > latest) listener->seen[kind] = latest;
    }
}

static void take_change(struct notes *notes, const msgpack_object *result) {
    notes->on_wire = notes->asked;
    notes->is_unserved = false;
    EACH_STREAM (stream, notes)
        if (is_chosen(notes->asked & notes->wanted, stream))
            meet_present(stream, object_int(object_get(result, words_of[kind_of(stream)].latest)));
    CHAIN_EACH (link, &notes->listeners) listener_at(link)->has_start = true;
}

static void on_change(void *context, const struct reply *reply) {
    struct notes *notes = context;
    if (!reply->is_answer) return;
    if (!reply->error) {
        take_change(notes, reply->result);
        return;
    }
    notes->is_unserved = true;
    tell_of_miss(notes, notes->wanted);
}

static void go_back(struct notes *notes, struct note_listener *listener, int64_t after_seq) {
    listener->has_start = true;
    listener->least_seq = after_seq;
    EACH_STREAM (stream, notes) {
        if (!is_chosen(listener->choice, stream)) continue;
        listener->seen[kind_of(stream)] = 0;
        stop_stream(stream);
        stream->has_start = stream->is_behind = true;
    }
}

static gf_result change_now(struct notes *notes) {
    const msgpack_object *result;
    request_cancel(&notes->change);
    begin_change(notes);
    gf_result error = requests_run(notes->requests, REQUEST_READ, &result);
    if (error == GF_ERR_UNKNOWN_METHOD)
        return REQUESTS_FAIL(notes->requests, error,
                             "This daemon is too old to tell of refusals and markers. Upgrade it.");
    if (!error) take_change(notes, result);
    return error == GF_ERR_DISCONNECTED ? GF_OK : error;
}

gf_result notes_listen(struct notes *notes, struct note_listener *listener, const int64_t *after_seq) {
    chain_add(&notes->listeners, &listener->in_all);
    notes->wanted |= listener->choice;
    gf_result error = connection_is_up(notes->requests->connection) ? change_now(notes) : GF_OK;
    if (error)
        notes_stop_listening(notes, listener);
    else if (after_seq)
        go_back(notes, listener, *after_seq);
    return error;
}

void notes_stop_listening(struct notes *notes, struct note_listener *listener) {
    if (!listener->in_all.next) return;
    chain_remove(&listener->in_all);
    notes->wanted = 0;
    CHAIN_EACH (link, &notes->listeners) notes->wanted |= listener_at(link)->choice;
    EACH_STREAM (stream, notes)
        if (!is_chosen(notes->wanted, stream)) stop_stream(stream);
}

void notes_resume(struct notes *notes, int64_t subscription, bool is_other_history) {
    notes->subscription = subscription;
    notes->on_wire = 0;
    notes->is_unserved = false;
    if (!is_other_history) return;
    EACH_STREAM (stream, notes) stop_stream(stream);
    CHAIN_EACH (link, &notes->listeners) {
        struct note_listener *listener = listener_at(link);
        listener->has_start = false;
        listener->least_seq = listener->told_dropped = 0;
    }
}

void notes_take(struct notes *notes, slice method, const msgpack_object *argument) {
    EACH_STREAM (stream, notes) {
        if (!stream->has_start || stream->is_behind || !is_chosen(notes->on_wire, stream)) continue;
        if (kind_of(stream) == NOTE_REFUSAL && slice_is(method, NOTIFY_DROPPED)) take_loss(notes, argument);
        if (!slice_is(method, words_of[kind_of(stream)].notification)) continue;
        if (!enqueue(stream, argument)) stream->is_behind = true;
    }
}

/* A reply comes after each note that the wire brought meanwhile, so the last page leaves none out. */
static void on_page(void *context, const struct reply *reply) {
    struct note_stream *stream = context;
    if (!reply->is_answer) return;
    if (reply->error) tell_of_miss(stream->owner, 1U << kind_of(stream));
    take_loss(stream->owner, object_get(reply->result, KEY_DROPPED));
    const msgpack_object *list = object_get(reply->result, words_of[kind_of(stream)].list);
    int64_t before = stream->cursor;
    for (size_t i = 0; i < object_count(list); i++)
        if (!enqueue(stream, object_at(list, i))) return;
    stream->is_behind = object_bool(object_get(reply->result, KEY_MORE)) && stream->cursor > before;
}

static bool needs_change(const struct notes *notes) {
    return notes->wanted != notes->on_wire && !notes->is_unserved && !request_is_waiting(&notes->change);
}

static bool needs_page(const struct note_stream *stream) {
    return stream->is_behind && is_chosen(stream->owner->on_wire, stream) &&
           stream->bytes <= QUEUE_BYTES / 2 && !request_is_waiting(&stream->fetch);
}

bool notes_need_to_ask(const struct notes *notes) {
    return needs_change(notes) || needs_page(&notes->streams[NOTE_REFUSAL]) ||
           needs_page(&notes->streams[NOTE_MARKER]);
}

static void fetch_page(struct note_stream *stream) {
    struct notes *notes = stream->owner;
    struct map options = requests_begin_options(notes->requests, words_of[kind_of(stream)].method);
    map_int(options, KEY_AFTER, stream->cursor);
    map_int(options, KEY_LIMIT, NOTES_IN_A_PAGE);
    if (kind_of(stream) == NOTE_REFUSAL) {
        map_bool(options, KEY_NEWEST, false);
        map_bool(options, KEY_SKIP_REDUNDANT, !(notes->wanted & HEARS_REDUNDANT));
    }
    requests_queue(notes->requests, &stream->fetch, on_page, stream);
}

void notes_ask(struct notes *notes) {
    if (needs_change(notes)) {
        begin_change(notes);
        requests_queue(notes->requests, &notes->change, on_change, notes);
    }
    EACH_STREAM (stream, notes)
        if (needs_page(stream)) fetch_page(stream);
}

static bool is_awaited(const struct note_stream *stream) {
    if (!stream->has_start || stream->first || stream->owner->is_unserved) return false;
    return stream->is_behind || !is_chosen(stream->owner->on_wire, stream);
}

bool notes_are_awaited(const struct notes *notes) {
    return is_awaited(&notes->streams[NOTE_REFUSAL]) || is_awaited(&notes->streams[NOTE_MARKER]);
}

const struct note *notes_next(const struct notes *notes) {
    const struct note *refusal = notes->streams[NOTE_REFUSAL].first;
    const struct note *marker = notes->streams[NOTE_MARKER].first;
    if (!refusal || !marker) return refusal ? refusal : marker;
    if (marker->seq != refusal->seq) return marker->seq < refusal->seq ? marker : refusal;
    return marker->time_us < refusal->time_us ? marker : refusal;
}

struct note *notes_take_next(struct notes *notes) {
    return dequeue(&notes->streams[notes_next(notes)->kind]);
}

bool note_listener_hears(struct note_listener *listener, const struct note *note) {
    if (!listener->has_start || !(listener->choice & 1U << note->kind)) return false;
    if (note->key <= listener->seen[note->kind]) return false;
    listener->seen[note->kind] = note->key;
    return note->seq >= listener->least_seq;
}
