/* Reads of the configuration that may take long. A configuration never changes, so if the host has a thread
 * to lend, a long one runs there while its connection waits as for any job. They go one at a time, in order.
 */
#ifndef SERVICE_STUDY_H
#define SERVICE_STUDY_H

#include "server/service/sessions/call.h"

/* A cost counts steps of about a hash look-up each. Up to this many are taken on the spot. */
#define STUDY_SHORT 4096

struct study;
typedef enum rpc_error study_function(struct call *call, struct study *study);

struct study {
    /* On any thread: it must not use the call's service, session or instance. */
    study_function *work;
    /* On the service's thread, if the work succeeded. May be NULL. */
    study_function *finish;

    /* What the work must know of the service. */
    struct name subject;
    int64_t revision;

    /* From the work to the finish. They are freed afterwards. */
    struct buffer lines; /* texts that each end in NUL */
    struct config *loaded;
    struct diagnostics diagnostics;
};

/* Whether a study of this cost would be answered in a later turn. */
bool study_would_wait(const struct call *call, size_t cost);

/* Answers the call, now or as a job. */
enum rpc_error study_run(struct call *call, struct study *study, size_t cost);

#endif
