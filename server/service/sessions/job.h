/* A request that goes on over several turns. A method starts one by setting its session's `job`. */
#ifndef SERVICE_JOB_H
#define SERVICE_JOB_H

#include "proto/base/buffer.h"
#include "proto/model/codes.h"
#include <stdbool.h>
#include <stdint.h>

struct call;

struct job {
    /* Each step begins with nothing uncommitted, but for the first of a method without AFTER_COMMIT. Sets
     * *done once the result is packed. An error ends the job too. */
    enum rpc_error (*step)(struct job *job, struct call *call, bool *done);
    void (*free)(struct job *job);
    uint32_t id;
    bool wants_reply;
    bool asleep; /* it asks for no turn: what it waits for makes its session busy */
    /* If it is not empty, the job only prepares for this request, which is run again once the job is done. */
    struct buffer request;
};

#endif
