/* Wills: parallel batches that are applied when their connections end. They live in memory, so a service that
 * closes applies none.
 *
 * One that falls due is applied as the turn ends, and is kept until that is committed. It waits while another
 * connection replays into its instance, and is dropped with the instance. */
#ifndef SERVICE_WILL_H
#define SERVICE_WILL_H

#include "proto/base/buffer.h"
#include "server/service/core/instance.h"
#include "server/service/sessions/session.h"

struct wills {
    struct chain all;
    struct chain due, held; /* of connections that have ended; the latter wait for a replay */
    int64_t retry_at_us;    /* none is applied before this steady time */
    size_t bytes;
};

void wills_init(struct wills *wills);
void wills_free(struct wills *wills);

/* Copies the batch's changes as the will of a session that has its instance. It replaces the session's own,
 * and an earlier connection's on that instance with the same id, if that is not empty. On failure, those
 * stay. */
enum rpc_error will_set(struct session *session, slice id, const struct flow_command *batch,
                        struct fault *fault);

/* Adds its steps, one on each line. */
void will_describe(const struct session *session, struct buffer *lines);

/* Once the session will make no more changes, and replays no more. */
void will_end_session(struct session *session);
void wills_end_instance(struct wills *wills, const struct instance *instance);
/* Whether one may yet change it. */
bool wills_rest_on(const struct wills *wills, const struct instance *instance);

/* Applies and commits some of those that are due. */
void wills_work(struct sessions *sessions);

/* The steady time by which to call that, or SERVICE_NO_DEADLINE. */
int64_t wills_deadline(const struct wills *wills);

#endif
