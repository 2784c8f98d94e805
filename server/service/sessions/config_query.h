/* Reads of the configuration that may take long. A configuration never changes, so if the host has a thread
 * to lend, a long one runs there while its connection waits as for any job. They go one at a time, in order.
 */
#ifndef SERVICE_CONFIG_QUERY_H
#define SERVICE_CONFIG_QUERY_H

#include "server/service/sessions/call.h"

/* A cost counts steps of about a hash look-up each. Up to this many are taken on the spot. */
#define CONFIG_QUERY_SHORT 4096

/* The queries that were put off. */
struct config_tasks {
    struct chain waiting; /* for the one that runs */
    size_t bytes;         /* of their requests */
    bool running;
};

struct config_query;
typedef enum rpc_error config_query_function(struct call *call, struct config_query *query);

struct config_query {
    /* On any thread: it must not use the call's sessions, session, instance, store, configuration or scratch.
     */
    config_query_function *work;
    /* On the service's thread, if the work succeeded. May be NULL. */
    config_query_function *finish;

    /* What the work must know of the service. */
    struct name subject;
    int64_t revision;
    struct state state; /* if the query would wait, it must borrow from `texts` */
    struct state_texts texts;
    struct config_files files;

    /* From the work to the finish. They are freed afterwards. */
    struct buffer lines; /* texts that each end in NUL */
    struct config *loaded;
    struct diagnostics diagnostics;
};

/* Whether a query of this cost would be answered in a later turn. */
bool config_query_would_wait(const struct call *call, size_t cost);

/* Answers the call, now or as a job. It takes the query over. */
enum rpc_error config_query_run(struct call *call, struct config_query *query, size_t cost);

void config_query_clear(struct config_query *query);

/* For a job with work of its own that may take long. The work gets no call, and cannot fail. When it is done,
 * which may be at once, the session's job is woken. The task takes what the query holds, unless memory ran
 * out and it is NULL. */
struct config_task *config_task_start(struct call *call, struct config_query *query);

/* NULL until it is done. */
struct config_query *config_task_result(struct config_task *task);

void config_task_free(struct config_task *task);

#endif
