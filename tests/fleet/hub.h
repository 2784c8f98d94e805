/* NATS servers on loopback, which end with the test. */
#ifndef TESTS_HUB_H
#define TESTS_HUB_H

#include "tests/support/process.h"
#include <nats/nats.h>

#define HUB_STREAM "gameflow"
#define CLUSTER_SIZE 3

struct hub {
    size_t count;
    struct hub_server {
        struct process *process;
        int port, cluster_port;
    } servers[CLUSTER_SIZE];
    const char *url; /* of them all; also in the variable NATS, for commands */
    natsConnection *connection;
    jsCtx *jetstream;
};

/* One server or a cluster, with more lines for each one's configuration. They listen when it returns. */
struct hub *hub_start(size_t count, const char *settings);
void hub_kill(struct hub *hub, size_t server);
void hub_revive(struct hub *hub, size_t server);

/* A client of the test's own, which needs a hub that asks for no credentials. */
jsCtx *hub_client(struct hub *hub);

void hub_make_stream(struct hub *hub, int64_t duplicate_window_ms);
jsStreamState hub_state(struct hub *hub);
/* Waits until the stream has a leader. */
size_t hub_leader(struct hub *hub);

/* Takes away the messages before that sequence, as their age would; with 0, all. */
void hub_expire(struct hub *hub, uint64_t before);
void hub_send(struct hub *hub, const char *subject, slice bytes);
/* It lasts as long as the test. */
natsMsg *hub_message(struct hub *hub, uint64_t sequence);

#endif
