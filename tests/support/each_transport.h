/* Tests of the library that run three times: on a daemon, embedded, and hosted. */
#ifndef TESTS_EACH_TRANSPORT_H
#define TESTS_EACH_TRANSPORT_H

#include "tests/support/listener.h"
#include "tests/support/process.h"

/* The body gets `embed` for listener_open. Each way, the history is in ./db. */
#define ON_EACH(name)                                                                                        \
    static void name(const gf_embed_options *embed);                                                         \
    TEST(name##_on_a_daemon) {                                                                               \
        daemon_start("");                                                                                    \
        name(NULL);                                                                                          \
    }                                                                                                        \
    TEST(name##_embedded) {                                                                                  \
        name(&(gf_embed_options){.db = "db"});                                                               \
    }                                                                                                        \
    TEST(name##_hosted) {                                                                                    \
        name(&listener_hosted);                                                                              \
    }                                                                                                        \
    static void name(const gf_embed_options *embed)
#define ON_EACH_CASES(name) CASE(name##_on_a_daemon), CASE(name##_embedded), CASE(name##_hosted)

#endif
