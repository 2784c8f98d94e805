/* Fetches the messages of the whole stream in order, through a consumer that NATS forgets when we are gone.
 */
#ifndef FLEET_INTAKE_H
#define FLEET_INTAKE_H

#include "tools/fleet/broker.h"

/* Set `broker`, and zero the rest. */
struct intake {
    struct broker *broker;
    natsSubscription *subscription;
    uint64_t delivered; /* by its consumer */
    int64_t pending;    /* how many more the stream is known to have */
    natsMsgList fetched;
    int next; /* of those */
};

struct delivery {
    int64_t sequence, stored_ns;
    bool is_parcel;
    slice bytes; /* until the next call */
};

/* Gives 1 and the next message, or 0 if none came for a while. `first` is where to start if no consumer is
 * open. A failure, which includes a message that was lost on the way, closes the consumer. */
int intake_next(struct intake *intake, int64_t first, struct delivery *delivery, struct trouble *trouble);

/* Asks the stream's leader about one message. Gives 1, or 0 if it is not there. */
int intake_find(struct intake *intake, int64_t sequence, struct trouble *trouble);

void intake_close(struct intake *intake);

#endif
