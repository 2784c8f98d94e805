/* The option `explain`: adds its `cause` to each event of a page that a rule made. */
#ifndef SERVICE_CAUSES_H
#define SERVICE_CAUSES_H

#include "server/service/methods/found.h"
#include "server/service/sessions/past_configs.h"

/* Zero-initialise one to start. */
struct causes {
    struct buffer seqs; /* an int64_t for each event in the order found: its seq, or 0 if it needs no cause */
    size_t done;
    struct buffer events; /* those that are done, packed */
    struct past_loader loader;
};

/* Call it for each event, before found_keep. */
void causes_note(struct causes *causes, struct found *found, const struct event *event);

/* A slice of a job's work, once the page is whole. */
enum rpc_error causes_step(struct causes *causes, struct call *call, const struct found *found, bool *done);

/* The page's list of events, once that is done. */
void causes_pack(const struct causes *causes, struct buffer *out);

void causes_free(struct causes *causes);

#endif
