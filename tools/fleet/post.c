#include "tools/fleet/post.h"

#include "proto/os/clock.h"

/* A parcel is sent again once it has used this share of the stream's age, so it outlasts nearly all the life
 * of each message that needs it. */
#define SHARE_OF_AGE 16
/* A limit on the stream's size may take it at any age. */
#define LOOK_AGAIN_US (60 * SECOND_US)
#define FILLERS 4

static struct subject subject_of(const struct broker *broker, const struct parcel *parcel, size_t offset) {
    return broker_subject(broker, "parcel.%s.%zu", parcel->digest, offset);
}

bool post_has(const struct post *post, const struct parcel *parcel) {
    int64_t now_us = clock_steady_us();
    for (size_t i = 0; i < REMEMBERED_PARCELS; i++)
        if (post->sent[i].good_until_us > now_us && strcmp(post->sent[i].parcel.digest, parcel->digest) == 0)
            return true;
    return false;
}

static int64_t youth_us(const struct stream *stream) {
    return stream->max_age_ns ? stream->max_age_ns / 1000 / SHARE_OF_AGE : INT64_MAX;
}

/* Sets how much longer the stream's copy will do, which is not above 0 if it has none. */
static int find_copy(struct broker *broker, const struct parcel *parcel, int64_t *left_us,
                     struct trouble *trouble) {
    struct subject subject = subject_of(broker, parcel, 0);
    natsMsg *piece;
    int found = broker_last(broker, &subject, &piece, trouble);
    *left_us = 0;
    if (found <= 0) return found;
    /* This machine's clock may be behind the server's. */
    int64_t now_us = clock_wall_us(), stored_us = natsMsg_GetTime(piece) / 1000;
    if (now_us < broker->stream.last_ns / 1000) now_us = broker->stream.last_ns / 1000;
    if (now_us < stored_us) now_us = stored_us;
    *left_us = youth_us(&broker->stream) - (now_us - stored_us);
    natsMsg_Destroy(piece);
    return 0;
}

/* The first piece goes last, so a parcel that has it is whole. */
static int send_pieces(struct broker *broker, const struct parcel *parcel, slice bytes,
                       struct trouble *trouble) {
    size_t room = broker->stream.room;
    for (size_t end = bytes.len; end;) {
        size_t offset = (end - 1) / room * room;
        struct subject subject = subject_of(broker, parcel, offset);
        if (broker_send(broker, &subject, (slice){bytes.ptr + offset, end - offset}, NULL, trouble) < 0)
            return -1;
        end = offset;
    }
    return 0;
}

int post_send(struct post *post, slice bytes, struct parcel *parcel, struct trouble *trouble) {
    if (bytes.len > PARCEL_MOST_BYTES)
        return TROUBLE(trouble, STATUS_DAEMON_ERROR,
                       "A stretch of history is larger than the limit of 32 MiB.");
    *parcel = parcel_of(bytes);
    if (post_has(post, parcel)) return 0;
    int64_t left_us;
    if (find_copy(post->broker, parcel, &left_us, trouble)) return -1;
    if (left_us <= 0) {
        if (send_pieces(post->broker, parcel, bytes, trouble)) return -1;
        left_us = youth_us(&post->broker->stream);
    }
    if (left_us > LOOK_AGAIN_US) left_us = LOOK_AGAIN_US;
    post->sent[post->next++ % REMEMBERED_PARCELS] =
        (struct sent_parcel){*parcel, clock_steady_us() + left_us};
    return 0;
}

int post_send_fillers(struct broker *broker, struct trouble *trouble) {
    struct subject subject = broker_subject(broker, "parcel.filler");
    for (int i = 0; i < FILLERS && broker->stream.is_replicated; i++)
        if (broker_send(broker, &subject, slice_of(""), NULL, trouble) < 0) return -1;
    return 0;
}

static int fetch(void *broker, const struct parcel *parcel, struct buffer *bytes, struct trouble *trouble) {
    while (must_hold(bytes).len < parcel->size) {
        struct subject subject = subject_of(broker, parcel, bytes->len);
        natsMsg *piece;
        int found = broker_last(broker, &subject, &piece, trouble);
        if (found <= 0) return found;
        size_t size = broker_bytes(piece).len;
        buffer_add_slice(bytes, broker_bytes(piece));
        natsMsg_Destroy(piece);
        if (!size) return 0;
    }
    return 1;
}

struct parcel_source post_as_source(struct broker *broker) {
    return (struct parcel_source){fetch, broker};
}
