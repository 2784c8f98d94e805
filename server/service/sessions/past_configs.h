/* The configurations of stored revisions, for questions about the past. One is loaded at a time: its files
 * are read in slices, and parsed on the host's other thread if it has one. The few that were used last are
 * kept. */
#ifndef SERVICE_PAST_CONFIGS_H
#define SERVICE_PAST_CONFIGS_H

#include "server/service/sessions/config_query.h"

/* At most so many are kept, and together their files are no larger than one configuration may be. */
#define MOST_PAST_CONFIGS 4

struct past_config {
    int64_t revision;
    struct config *config;  /* NULL if it cannot be loaded */
    struct buffer warnings; /* packed */
};

struct past_configs {
    struct past_config kept[MOST_PAST_CONFIGS]; /* the one that was used last comes first */
    size_t count;
    struct past_loader *loading; /* or NULL */
    struct chain waiting;        /* the loaders that sleep until it is done */
};

/* The part of a job that loads revisions. Zero-initialise one to start. */
struct past_loader {
    struct session *session; /* NULL while it is idle */
    struct chain in_waiting;
    struct config_query query; /* with the files so far */
    struct config_task *task;  /* once they are whole */
};

void past_configs_free(struct past_configs *configs);

/* For a job's step. It gives NULL until the revision is there; the step then returns, and asks for the same
 * one next time. The result lasts for this step. */
enum rpc_error past_loader_step(struct past_loader *loader, struct call *call, int64_t revision,
                                const struct past_config **loaded);

void past_loader_stop(struct past_loader *loader);

/* For a method that has done nothing yet. If the revision is not at hand, this starts a job that loads it and
 * then runs the request again, and the method must return. Otherwise *config is set, to NULL if it cannot be
 * loaded. */
enum rpc_error past_config_await(struct call *call, int64_t revision, const struct config **config);

/* The same, and it becomes the call's configuration, or the call is refused. */
enum rpc_error past_config_use(struct call *call, int64_t revision);

/* Of the call's configuration, packed. */
const struct buffer *past_config_warnings(const struct call *call);

#endif
