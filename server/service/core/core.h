/* The service's lowest floor: the store, the instances and the configuration, with no session or request.
 *
 * WHEN A COMMIT HAPPENS. Steps and markers join one open transaction. Only turn_commit ends it, which no file
 * outside this folder calls, and the listener hears of each outcome. It is called:
 *
 * - when a turn ends;
 * - by core_settle, before something that must see only what is stored, or could not be undone: a method
 *   whose row asks for it, a slice of a job or of a subscriber's catching up, a dismissal, the host's
 *   configuration;
 * - by core_end_request, once a turn has gathered 4096 events, 4 MiB of their stacks and data, or more
 * refusals than fit in memory;
 * - by an operation that must know its outcome before it changes memory or answers: making an instance
 *   (before and after) or deleting some, putting a configuration in force, pruning, a replay, an import, and
 * a read or a backup of refusals.
 *
 * Refusals are written right after it, in a transaction of their own; refusal_log.h says which. */
#ifndef SERVICE_CORE_H
#define SERVICE_CORE_H

#include "proto/os/clock.h"
#include "server/service/core/configuration.h"
#include "server/service/core/logger.h"
#include "server/service/core/meters.h"

struct core;

struct core_options {
    struct store_options store;
    bool host_configures; /* the host applies a set at once, so the stored one need not be sound */
    struct config_cache *config_cache; /* for the stored one; may be NULL */
    int64_t retain_events, retain_us;  /* 0 keeps all */
    int64_t expire_us;                 /* likewise */
    struct logger logger;
    int64_t (*stopwatch_us)(void); /* times commits for the meters; may be NULL */
    struct core_listener listener;
};

/* NULL on failure. */
struct core *core_open(const struct core_options *options, struct moment now, struct fault *fault);
void core_close(struct core *core);

/* Its parts, which last as long as it does. Above the core, the store is only read. */
struct store *core_store(const struct core *core);
struct instances *core_instances(struct core *core);
struct configuration *core_configuration(struct core *core);

/* For import.h. */
struct turn *core_turn(struct core *core);

void core_set_time(struct core *core, struct moment now);
/* Before new writes: if commits have been failing, sees whether the cause is gone. */
void core_look_again(struct core *core);

/* Leaves nothing uncommitted. Fails if what was written is lost. */
int core_settle(struct core *core);

/* The same, and writes all refusals and counts that are only in memory, if the disk lets it. */
void core_store_refusals(struct core *core);
/* Whether replies must wait for a refusal to be written. They stand whether or not that works. */
bool core_awaits_refusals(const struct core *core);

void core_count_request(struct core *core);
/* Ends the life of the tags that were read, and bounds the memory that uncommitted events take. */
void core_end_request(struct core *core);

/* Fires timeouts, commits, and does one slice of the work that is due. */
void core_end_turn(struct core *core);
/* The steady time by which to end another turn, or INT64_MAX. */
int64_t core_deadline(const struct core *core);

struct core_figures {
    const struct meters *meters;
    int64_t steady_us, uptime_us;
    bool failing; /* the last commit failed */
};
struct core_figures core_figures(const struct core *core);

#endif
