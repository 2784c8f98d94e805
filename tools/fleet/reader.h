/* Reads the stream on from a bookmark, and says which messages it will never get.
 *
 * After a crash the replicas of a NATS cluster may give the same message different sequences, and a stream
 * may be put back from a backup. A message's time is the same everywhere. So a sequence only says where to
 * look, and the reader starts at or before the bookmark's time: a message may come twice, but none is
 * skipped. */
#ifndef FLEET_READER_H
#define FLEET_READER_H

#include "tools/fleet/intake.h"
#include "tools/fleet/ledger.h"

/* Set the intake's `broker` and the bookmark, and zero the rest. */
struct reader {
    struct intake intake;
    struct bookmark bookmark; /* after all that it has given */
    struct bookmark goal;     /* the stream's end when it was first seen */
    int64_t start;            /* of the consumer; 0 if it is to be chosen */
    bool is_seeking;          /* the consumer's first message is to be held against the bookmark */
    int64_t rewind;           /* how far before the bookmark it starts */
    int doubts;               /* consumers in a row that skipped what the leader has */
    int64_t heard_us;
};

enum reading_kind {
    READ_NOTHING,    /* yet */
    READ_END,        /* the stream has no more for now */
    READ_MESSAGE,    /* in `delivery` */
    READ_NEW_STREAM, /* it was made anew, and is read from its start */
    READ_TROUBLE,
};

struct reading {
    struct delivery delivery;
    int64_t first_lost, last_lost; /* sequences that are gone, before any delivery; or 0 */
};

enum reading_kind reader_next(struct reader *reader, struct reading *reading, struct trouble *trouble);

/* Whether it has given all that the stream had when it was first seen. */
bool reader_has_reached_goal(const struct reader *reader);

/* The next read starts another consumer. */
void reader_close(struct reader *reader);

#endif
