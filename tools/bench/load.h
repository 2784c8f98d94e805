/* One load generator for every server. It sends bytes that were encoded beforehand and counts answers by a
 * marker in them, so that neither side's figures include a client library's cost. */
#ifndef BENCH_LOAD_H
#define BENCH_LOAD_H

#include "tools/bench/rig.h"

#define LOAD_SOURCE "bench~"

struct message {
    size_t size;
    char bytes[248];
};

struct dialect {
    /* Pauses or resumes the instance's game. */
    struct message (*transition)(int instance, bool pause);
    /* Readies a connection, waiting for the answer. May be NULL. */
    void (*greet)(int fd, int instance, bool subscribe);
    /* How many events the instance has stored. May be NULL. */
    int64_t (*stored)(const struct server *server, int instance);
    const char *success; /* appears once in each successful reply */
};

extern const struct dialect gameflow_dialect, redis_dialect, xadd_dialect, echo_dialect;

struct server start_redis(const char *name, const char *fsync);
struct server start_echo(void);

struct peer {
    const struct dialect *dialect;
    struct server server;
};

/* Writer N works on instance N, and the subscribers on instance 0. */
struct load {
    int writers, in_flight, subscribers;
    int transitions; /* for each writer; even, so that the game ends as it began */
    bool in_step;    /* one writer sends the next `in_flight` only when everyone has all before them */
};

/* Transitions a second, until all are answered and delivered. Both die unless every event was stored and
 * delivered. */
double load_rate(const struct peer *peer, struct load load);

/* One transition at a time. */
struct trips {
    int count;          /* even */
    bool to_subscriber; /* each is timed until another connection has its event, and not until its reply */
    int rest_us;        /* before each */
};

/* Fills in the time of each. */
void load_latency(const struct peer *peer, struct trips trips, double *times_us);

int load_connect(const struct peer *peer, int instance, bool subscribe);

#endif
