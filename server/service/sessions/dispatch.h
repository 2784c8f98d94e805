/* Takes a frame to its method, does what the method's row asks for, and files the reply. */
#ifndef SERVICE_DISPATCH_H
#define SERVICE_DISPATCH_H

#include "server/service/sessions/call.h"

struct dispatcher {
    const struct method *methods; /* row for row as wire_methods */
    /* Scratch, kept so that a steady stream of requests allocates nothing. */
    msgpack_zone zone;
    struct buffer result, text;
    struct blobs blobs;
    struct change changes[LIMIT_BATCH];
};

/* Takes a zeroed one. Fails if memory ran out, and then needs no freeing. */
int dispatcher_init(struct dispatcher *dispatcher, const struct method *methods);
void dispatcher_free(struct dispatcher *dispatcher);

/* Handles one scanned frame, and returns the effort that it took. */
size_t dispatch_frame(struct session *session, slice frame);

/* Takes one step of the session's job, and returns the effort that it took. */
size_t dispatch_job_step(struct session *session);

#endif
