#include "tools/fleet/reader.h"

#include "proto/os/clock.h"

/* How long a consumer may give nothing, while the stream has more, before it is taken for dead. */
#define SILENCE_US (2 * SECOND_US)
#define MOST_DOUBTS 8

void reader_close(struct reader *reader) {
    intake_close(&reader->intake);
    reader->start = 0;
}

static struct bookmark end_of(const struct stream *stream) {
    return (struct bookmark){stream->created_ns, stream->last, stream->last_ns};
}

static bool has_reached(const struct bookmark *bookmark, const struct bookmark *end) {
    if (end->stored_ns && bookmark->stored_ns == end->stored_ns) return true;
    return bookmark->sequence >= end->sequence && bookmark->stored_ns >= end->stored_ns;
}

bool reader_has_reached_goal(const struct reader *reader) {
    return reader->goal.stream_created_ns && has_reached(&reader->bookmark, &reader->goal);
}

/* Gives READ_NOTHING if the stream is still the same. */
static enum reading_kind look(struct reader *reader, struct trouble *trouble) {
    struct broker *broker = reader->intake.broker;
    int64_t known_ns = reader->bookmark.stream_created_ns;
    int found = broker_look(broker, trouble);
    if (!found)
        (void)TROUBLE(trouble, STATUS_DAEMON_ERROR, "The stream '%s' %s. 'gameflow publish' makes it.",
                      broker->settings->stream, known_ns ? "was deleted" : "does not exist");
    if (found <= 0) return READ_TROUBLE;
    if (reader->goal.stream_created_ns != broker->stream.created_ns) reader->goal = end_of(&broker->stream);
    if (known_ns == broker->stream.created_ns) return READ_NOTHING;
    reader_close(reader);
    reader->bookmark = (struct bookmark){.stream_created_ns = broker->stream.created_ns};
    return known_ns ? READ_NEW_STREAM : READ_NOTHING;
}

static void choose_start(struct reader *reader) {
    const struct stream *stream = &reader->intake.broker->stream;
    int64_t sequence = reader->bookmark.sequence;
    reader->is_seeking = reader->bookmark.stored_ns && sequence >= stream->first;
    reader->heard_us = clock_steady_us();
    reader->start = sequence + 1;
    if (!reader->is_seeking) return;
    reader->start = (sequence < stream->last ? sequence : stream->last) - reader->rewind;
    if (reader->start < stream->first) reader->start = stream->first;
    if (reader->start < 1) reader->start = 1;
}

static void lose_before(struct reader *reader, int64_t end, struct reading *reading) {
    if (end <= reader->bookmark.sequence + 1) return;
    reading->first_lost = reader->bookmark.sequence + 1;
    reading->last_lost = reader->bookmark.sequence = end - 1;
}

/* Whether the stream's leader has any message between the bookmark and `end`. If so, a consumer that did not
 * give it is on a server that is behind, or gone. */
static int leader_has_more(struct reader *reader, int64_t end, struct trouble *trouble) {
    int64_t sequence = reader->bookmark.sequence + 1, first = reader->intake.broker->stream.first;
    int found = 0;
    for (sequence = sequence < first ? first : sequence; sequence < end && !found; sequence++)
        found = intake_find(&reader->intake, sequence, trouble);
    return found;
}

static enum reading_kind bear_silence(struct reader *reader, struct reading *reading,
                                      struct trouble *trouble) {
    enum reading_kind kind = look(reader, trouble);
    if (kind != READ_NOTHING) return kind;
    struct bookmark end = end_of(&reader->intake.broker->stream);
    if (has_reached(&reader->bookmark, &end)) {
        reader->heard_us = clock_steady_us();
        return READ_END;
    }
    int has_more =
        end.sequence <= reader->bookmark.sequence ? 1 : leader_has_more(reader, end.sequence + 1, trouble);
    if (has_more < 0) return READ_TROUBLE;
    if (!has_more) {
        lose_before(reader, end.sequence + 1, reading);
        reader->bookmark = end;
        return READ_END;
    }
    if (clock_steady_us() - reader->heard_us < SILENCE_US) return READ_NOTHING;
    (void)TROUBLE(trouble, STATUS_TIMED_OUT, "NATS has more messages, and does not deliver them.");
    return READ_TROUBLE;
}

/* Takes on the numbering of the consumer's server, or starts further back. */
static enum reading_kind seek(struct reader *reader, const struct delivery *delivery) {
    struct bookmark *bookmark = &reader->bookmark;
    if (delivery->stored_ns > bookmark->stored_ns && reader->start > reader->intake.broker->stream.first &&
        reader->start > 1) {
        reader->rewind = 2 * reader->rewind + 1;
        reader_close(reader);
        return READ_NOTHING;
    }
    bool is_known = delivery->stored_ns == bookmark->stored_ns;
    reader->is_seeking = false;
    reader->rewind = 0;
    if (is_known)
        bookmark->sequence = delivery->sequence;
    else if (delivery->sequence <= bookmark->sequence)
        bookmark->sequence = delivery->sequence - 1;
    return is_known ? READ_NOTHING : READ_MESSAGE;
}

static enum reading_kind take(struct reader *reader, struct reading *reading, struct trouble *trouble) {
    const struct delivery *delivery = &reading->delivery;
    reader->heard_us = clock_steady_us();
    if (reader->is_seeking && seek(reader, delivery) == READ_NOTHING) return READ_NOTHING;
    if (delivery->sequence > reader->bookmark.sequence + 1) {
        enum reading_kind kind = look(reader, trouble);
        if (kind != READ_NOTHING) return kind;
        int has_more = leader_has_more(reader, delivery->sequence, trouble);
        if (has_more < 0) return READ_TROUBLE;
        if (has_more && ++reader->doubts < MOST_DOUBTS) {
            reader_close(reader);
            return READ_NOTHING;
        }
        lose_before(reader, delivery->sequence, reading);
    }
    reader->doubts = 0;
    reader->bookmark.sequence = delivery->sequence;
    reader->bookmark.stored_ns = delivery->stored_ns;
    return READ_MESSAGE;
}

static enum reading_kind read_on(struct reader *reader, struct reading *reading, struct trouble *trouble) {
    if (!reader->start) {
        enum reading_kind kind = look(reader, trouble);
        if (kind == READ_NOTHING) choose_start(reader);
        return kind;
    }
    int came = intake_next(&reader->intake, reader->start, &reading->delivery, trouble);
    if (came < 0) return READ_TROUBLE;
    return came ? take(reader, reading, trouble) : bear_silence(reader, reading, trouble);
}

enum reading_kind reader_next(struct reader *reader, struct reading *reading, struct trouble *trouble) {
    *reading = (struct reading){0};
    enum reading_kind kind = read_on(reader, reading, trouble);
    if (kind == READ_TROUBLE) reader_close(reader);
    return kind;
}
