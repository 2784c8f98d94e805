/* Gathers the stream's messages into batches, and commits each batch to the folder, all or none. A batch is
 * filed a history at a time, so one recording is open however many machines there are. It knows no NATS. */
#ifndef FLEET_COLLECTION_H
#define FLEET_COLLECTION_H

#include "tools/fleet/filing.h"

struct collection {
    struct archive archive;
    struct filing filing;
    struct buffer batch; /* of pointers to its messages */
    size_t batch_bytes;
};

/* It must then stay where it is. */
void collection_open(struct collection *collection, const char *folder, const struct filter *filter,
                     struct parcel_source parcels);
void collection_close(struct collection *collection);

/* Copies the message into the batch, unless it is filtered out, or malformed, which is noted. False if it is
 * of a newer version. */
bool collection_add(struct collection *collection, int64_t sequence, slice bytes);

bool collection_is_full(const struct collection *collection);

/* Stores the batch with the bookmark of its end, and tells of its gaps. After a trouble, call it again. */
int collection_commit(struct collection *collection, struct bookmark bookmark, struct trouble *trouble);

#endif
