/* What the inspector looks at: a daemon or a file, through one ordinary client for each instance on show. */
#ifndef INSPECTOR_SOURCE_H
#define INSPECTOR_SOURCE_H

#include <gameflow.h>
#include <uv.h>

#define MOST_VIEWS 8

struct source {
    const char *address, *db, *instance;
    uv_mutex_t lock; /* hold it while using any client */
    unsigned reconnections;
    gf_client *daemon;   /* on no instance; NULL for a file */
    gf_client *stand_in; /* answers while the daemon lacks the starting instance */
    int64_t stand_in_revision;
    struct view {
        gf_client *client;
        char instance[256];
        int idle_ticks;
    } views[MOST_VIEWS]; /* the first is of the starting instance, and does not idle out */
};

/* If the daemon lacks the starting instance, it succeeds with a stand-in, and `error` says so. */
gf_result source_open(struct source *source, gf_error *error);

/* For questions about no instance in particular. */
gf_client *source_whole(struct source *source);

/* NULL or "" is the starting instance, which is made only `for_change`. */
gf_result source_client(struct source *source, const char *instance, bool for_change, gf_client **client,
                        gf_error *error);

/* The instance that a request means by that text. NULL for a file's only one. */
const char *source_instance(const struct source *source, const char *instance);

/* A client for long work, which needs no lock and is for you to close. The instance must exist. */
gf_result source_open_apart(struct source *source, const char *instance, gf_client **client, gf_error *error);

/* Call about once a second. It reconnects, and lets go of instances that no page looks at, so they can be
 * deleted. */
void source_tick(struct source *source);

void source_close(struct source *source);

#endif
