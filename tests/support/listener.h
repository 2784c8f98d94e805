/* A library client for a test, and a record of what its callbacks saw. */
#ifndef TESTS_LISTENER_H
#define TESTS_LISTENER_H

#include "tests/support/check.h"
#include <gameflow_host.h>

struct listener {
    gf_client *client;
    char heard[512]; /* the short states, outcomes and other news, as far as they fit */
    int64_t events, last_seq;
};

/* In place of other embed options: hosted, with its history in ./db, and listening on ./socket. */
extern const gf_embed_options listener_hosted;

/* On the daemon at ./socket, or with `embed` in process. */
gf_result listener_open_client(const gf_options *options, const gf_embed_options *embed, gf_client **client);

/* The same, but it must succeed. It is closed when the test ends. */
struct listener *listener_open(gf_options options, const gf_embed_options *embed);

/* Another record on the same client. */
struct listener *listener_beside(const struct listener *first);

/* Callbacks, whose `user` is the listener. `hear` fails the test unless seq rises. */
void hear(const gf_event *event, void *listener);
void hear_outcome(const gf_outcome *outcome, void *listener);
void hear_word(struct listener *listener, const char *word);

/* Subscribes with `hear` unless the options have a callback, and notes gaps. */
gf_subscription *listen_with(struct listener *listener, gf_subscribe_options options);

#define POLL_UNTIL(listener, condition)                                                                      \
    UNTIL(condition)(gf_wait((listener)->client, 50), gf_poll((listener)->client))

/* Polls until it has heard as much as this, compares, and forgets it. */
void check_heard(struct listener *listener, const char *expected, const char *file, int line);
#define assert_hears(listener, expected) check_heard(listener, expected, __FILE__, __LINE__)

#endif
