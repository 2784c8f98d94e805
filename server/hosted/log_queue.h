/* The host's log, on its way to the game's thread. Zero-initialise one. */
#ifndef HOSTED_LOG_QUEUE_H
#define HOSTED_LOG_QUEUE_H

#include "proto/base/ring.h"
#include "server/embed/embed_options.h"

struct log_queue {
    struct ring lines; /* each is its level as a letter, its text and a NUL */
    atomic_size_t dropped;
};

/* For the host's thread. A line that does not fit is counted. */
void log_queue_add(struct log_queue *queue, enum log_level level, const char *message);

/* For the game's thread. */
void log_queue_deliver(struct log_queue *queue, const gf_embed_options *options);

#endif
