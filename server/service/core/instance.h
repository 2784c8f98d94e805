/* One set of eight channels, and how events are added to it. */
#ifndef SERVICE_INSTANCE_H
#define SERVICE_INSTANCE_H

#include "server/service/state.h"

#define DEFAULT_INSTANCE "default"

struct call;

struct instance {
    struct name name;
    struct timeline *timeline;
    int64_t anchor_us;     /* its events' time less the steady clock, fixed for a run */
    int64_t published_seq; /* what subscribers that keep up have been given */
    int64_t oldest_us;     /* the time of its first kept event, or 0 if that is not known */
    /* The events that a clock which was far behind has dated too early, and by how much. */
    int64_t misdated_first, misdated_last, misdated_by_us;
    struct session *replayer;
    struct chain subscriptions, worlds;
    struct buffer *refusals; /* a ring of LIMIT_REFUSALS packed maps, made on first use */
    int64_t refusal_count;
    int64_t uncommitted_refusals; /* the latest so many were judged against states that are not stored yet */
    struct chain in_all, in_changed;
};

int instances_load(struct service *service, struct fault *fault);

/* Wraps a committed timeline. NULL if memory ran out. */
struct instance *instance_adopt(struct service *service, struct timeline *timeline);
void instance_free(struct instance *instance);

/* Sets call->instance to the connection's, which it makes and commits if it is new. */
enum rpc_error instance_attach(struct call *call);
enum rpc_error instance_refuse_missing(struct call *call, slice name);

/* After a commit. If it failed, forgets the refusals that depended on it. */
void instance_settle_refusals(struct instance *instance, bool committed);

void instances_end_replay(struct session *session);

int64_t instance_time(const struct service *service, const struct instance *instance);

/* Moves the run's clock forward if the system's is more than a day ahead of it, as when that has just been
 * set. */
void instance_check_clock(struct service *service, struct instance *instance);

/* Works out what a command would do, in the service's `step`. Fails if memory ran out. */
int instance_step(struct service *service, struct instance *instance, const struct flow_command *command);
/* Adds that step to the turn. A failure shows at the commit. */
void instance_take_step(struct service *service, struct instance *instance);
/* Both at once, for a command that starts a run. */
int instance_start_run(struct service *service, struct instance *instance, const struct flow_command *command,
                       slice label);

/* Adds an event without asking the rules, stamped with the run and the time. */
void instance_append(struct service *service, struct instance *instance, struct event *event);

/* A stored record as an event. Its tags last until the request or slice of work ends. */
int instance_event(struct service *service, const struct instance *instance, const struct block *block,
                   const struct record *record, struct event *event);

/* The last event of the parallel batch that holds `seq`, or `seq`. -1 on failure. */
int64_t instance_batch_end(struct service *service, const struct instance *instance, int64_t seq);

/* Adds the keys of the live snapshot. */
void instance_fill_snapshot(struct service *service, const struct instance *instance, struct map snapshot);

/* Adds the live snapshot to a result if the call asked for it. */
enum rpc_error instance_offer_snapshot(struct call *call, struct map result);

#endif
