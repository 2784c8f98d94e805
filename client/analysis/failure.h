/* Why an analysis stopped. Pass one that is zeroed: a function that succeeds leaves it as it was, and after a
 * failure it must be zeroed again. */
#ifndef ANALYSIS_FAILURE_H
#define ANALYSIS_FAILURE_H

#include "proto/base/fault.h"
#include <gameflow.h>

struct failure {
    gf_result result;
    const gf_client *client; /* the caller's client whose request failed, or NULL */
    struct fault fault;
};

/* Each returns `result`. */
gf_result failure_set(struct failure *failure, gf_result result, const char *format, ...) PRINTF_LIKE(3, 4);
/* Takes the client's own words, unless the result is GF_OK. */
gf_result failure_check(struct failure *failure, const gf_client *client, gf_result result);

/* Returns GF_ERR_MEMORY. */
gf_result failure_no_memory(struct failure *failure);

#endif
