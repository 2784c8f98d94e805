/* The connection to NATS, and the stream there. */
#ifndef FLEET_BROKER_H
#define FLEET_BROKER_H

#include "tools/fleet/settings.h"
#include <nats/nats.h>

/* As broker_look last found it. */
struct stream {
    int64_t created_ns;  /* tells it from an earlier one of its name */
    int64_t first, last; /* sequences */
    int64_t last_ns;     /* when it stored the last; 0 if it is empty */
    int64_t max_age_ns;  /* or 0 */
    bool is_replicated;
    size_t room; /* for the content of one message */
};

struct broker {
    const struct settings *settings;
    natsOptions *options;
    natsConnection *connection;
    jsCtx *jetstream;
    int64_t wait_ms; /* for each answer */
    bool was_let_in;
    struct stream stream;
};

struct subject {
    char text[256];
};

/* It does not connect yet. Quits if the settings' files cannot be used. */
void broker_open(struct broker *broker, const struct settings *settings);
void broker_close(struct broker *broker);

/* Connects if need be, and reads the stream's state. Gives 1, or 0 if there is no stream. Quits if the first
 * connection is refused for its credentials or for TLS. The functions below need a first success of this. */
int broker_look(struct broker *broker, struct trouble *trouble);

/* The same, but it makes a missing stream, and gives 0 for success. */
int broker_provide(struct broker *broker, struct trouble *trouble);

/* One of the stream's, which ends in this. */
struct subject broker_subject(const struct broker *broker, const char *format, ...) PRINTF_LIKE(2, 3);

/* Gives 1 and a message for natsMsg_Destroy, or 0 if the subject has none. */
int broker_last(struct broker *broker, const struct subject *subject, natsMsg **message,
                struct trouble *trouble);

/* Stores a message. With `last`, it does so only if that is the sequence of the subject's last, or 0 for
 * none, and then sets it to the new one. Gives 1, or 0 if the subject's last is another. After -1 it may be
 * stored. */
int broker_send(struct broker *broker, const struct subject *subject, slice bytes, int64_t *last,
                struct trouble *trouble);

/* Words a failure of libnats, and gives -1. */
int broker_explain(const struct broker *broker, natsStatus status, const char *doing,
                   struct trouble *trouble);

slice broker_bytes(const natsMsg *message);

#endif
