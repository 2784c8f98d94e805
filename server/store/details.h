/* An event's details as they are stored: in memory as bytes of a pool, and in a row as a JSON object. */
#ifndef STORE_DETAILS_H
#define STORE_DETAILS_H

#include "proto/model/blobs.h"
#include "proto/model/event.h"

/* The bytes that they take in a pool. */
size_t details_size(const struct event_details *details);
void details_add_to_pool(struct buffer *pool, const struct event_details *details);
/* They borrow from the pool. */
void details_from_pool(const char *at, struct event_details *details);

void details_add_json(struct buffer *out, const struct event_details *details);
/* Reads what details_add_json wrote. They borrow from the blobs. False if the text is damaged. */
bool details_take_json(slice *text, struct blobs *blobs, struct event_details *details);

#endif
