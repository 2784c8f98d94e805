/* Tests of the library that run twice: on a daemon, and embedded. */
#ifndef TESTS_BOTH_TRANSPORTS_H
#define TESTS_BOTH_TRANSPORTS_H

#include "tests/support/listener.h"
#include "tests/support/process.h"

/* The body gets `embed` for listener_open. Either way, the history is in ./db. */
#define ON_BOTH(name)                                                                                        \
    static void name(const gf_embed_options *embed);                                                         \
    TEST(name##_on_a_daemon) {                                                                               \
        daemon_start("");                                                                                    \
        name(NULL);                                                                                          \
    }                                                                                                        \
    TEST(name##_embedded) {                                                                                  \
        name(&(gf_embed_options){.db = "db"});                                                               \
    }                                                                                                        \
    static void name(const gf_embed_options *embed)
#define ON_BOTH_CASES(name) CASE(name##_on_a_daemon), CASE(name##_embedded)

#endif
