/* One set of eight channels, and how events are added to it. Nothing here commits: a failure to write shows
 * at the commit. */
#ifndef SERVICE_INSTANCE_H
#define SERVICE_INSTANCE_H

#include "proto/base/chain.h"
#include "server/flow/explain.h"
#include "server/flow/step.h"
#include "server/service/core/deadlines.h"
#include "server/service/core/listener.h"
#include "server/service/core/refusal_log.h"
#include "server/store/markers.h"

struct turn;

/* What all instances work with. */
struct instance_context {
    struct turn *turn;
    const struct rules *rules; /* in force */
    struct core_listener listener;
    struct chain changed;           /* the instances with events that wait for the commit */
    struct chain noted;             /* and those with markers that do */
    struct chain used;              /* those whose idle time is to start afresh */
    struct step step;               /* kept, so that a steady stream of changes allocates nothing */
    struct buffer message, lines;   /* likewise */
    struct explanation explanation; /* of the step, if it was refused */
    struct refusal_log refusals;
    struct deadlines timers; /* of the instances with a timeout to come, by the steady clock */
    int64_t retry_at_us;     /* no turn fires one before this */
};

struct instance {
    struct name name;
    struct instance_context *context;
    struct timeline *timeline;
    int64_t stored_seq;                 /* its last event that is committed */
    int64_t last_marker, stored_marker; /* the ids of its latest, and of the latest that is committed */
    int64_t change_number;              /* of its latest stored change, among those of all instances */
    int64_t anchor_us;                  /* its events' time less the steady clock, fixed for a run */
    int64_t oldest_us;                  /* the time of its first kept event, or 0 if that is not known */
    /* The events that a clock which was far behind has dated too early, and by how much. */
    int64_t misdated_first, misdated_last, misdated_by_us;
    int64_t jump_us, jump_seq; /* how far its clock has leapt since that event */
    struct deadline timer;
    int64_t active_us;    /* the steady time of its latest change or use */
    struct deadline idle; /* that time as it was last looked at, so that a change need not move it */
    /* Channels whose timeout was refused: since the latest move, and since the channel's own latest change.
     */
    unsigned refused_timeouts, reported_timeouts;
    struct refusal_list refusals;
    size_t exports;          /* under way */
    int64_t spared_until_us; /* by the steady clock, once retention has begun to wait for them; else 0 */
    void *user_data;         /* the listener's */
    struct chain in_all, in_changed, in_noted, in_used;
};

int64_t instance_time(const struct instance *instance);

/* The time at which to read the times in state: that, less any leap of the clock since the last event. In a
 * file that is only read, time stands at the last event. */
int64_t instance_clock_time(const struct instance *instance);

/* Queues the instance for its next timeout. Adding a step or an event does so; call it when anything else has
 * changed the states or the rules. */
void instance_schedule(struct instance *instance);

/* Moves the run's clock forward if the system's is more than a day ahead of it, as when that has just been
 * set. */
void instance_check_clock(struct instance *instance);

/* Starts its idle time afresh as the turn ends, for a connection may close before the turn knows the time. */
void instance_note_use(struct instance *instance);

/* Works out what a command would do. The step lasts until the next one of any instance. */
enum step_status instance_step(struct instance *instance, struct flow_command *command,
                               const struct step **step);
/* Adds that step to the turn. */
void instance_take_step(struct instance *instance);
/* Both at once, for a command that starts a run. Fails if memory ran out. */
int instance_start_run(struct instance *instance, const struct flow_command *command, slice label);

/* Writes the timeline of a new instance, with its first run and its initial states. NULL on failure. */
struct timeline *instance_write_timeline(struct instance_context *context, slice name, slice source,
                                         int64_t revision);

/* Adds an event without asking the rules, stamped with the run and the time. */
void instance_append(struct instance *instance, struct event *event);

/* Adds a marker with this text and source at the present moment. It borrows them. */
struct marker instance_mark(struct instance *instance, slice text, slice source);

/* As refusal_log_add. */
bool instance_add_refusal(struct instance *instance, const struct refusal *refusal, int channel);

/* Writes the refusals and counts that it has only in memory, if the disk lets it. This one commits. */
void instance_store_refusals(struct instance *instance);

/* A stored record as an event. Its tags last until the request or slice of work ends. */
int instance_event(const struct instance *instance, const struct block *block, const struct record *record,
                   struct event *event);

/* The last event of the move that holds `seq`, or `seq`. -1 on failure. */
int64_t instance_batch_end(const struct instance *instance, int64_t seq);

#endif
