/* All the sessions: what each is waiting for, and the totals that the limits bound. */
#ifndef SERVICE_SESSIONS_H
#define SERVICE_SESSIONS_H

#include "proto/base/chain.h"
#include "server/service/service.h"

struct sessions {
    struct core *core;
    const struct service_options *options;
    struct logger logger;

    struct chain all;
    struct chain anonymous; /* yet to authenticate, the oldest first */
    struct chain holding;   /* with replies that wait for the commit */
    struct chain busy;      /* with work for the next turn */
    struct chain ready;     /* for the host to look at */
    int64_t last_id;
    size_t count, input_bytes, output_bytes;
    size_t named_recordings, private_recordings;

    /* What they share. Each belongs to the file that defines it. */
    struct dispatcher *dispatcher;
    struct event_page *event_page;
    struct config_tasks *config_tasks;
    struct past_configs *past_configs;
    struct tag_warnings *tag_warnings;
    struct wills *wills;
    struct job *config_reader; /* the one that is gathering a stored revision */
};

#endif
