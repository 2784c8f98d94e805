/* A session's unsent bytes, and its replies that wait for a commit. */
#ifndef SERVICE_OUTPUT_H
#define SERVICE_OUTPUT_H

#include "server/service/sessions/session.h"

/* Moves on the session's held replies after a commit. */
void output_release(struct session *session, bool committed);

/* Accounts for what was written to the session's output since it had `before` bytes. */
void output_wrote(struct session *session, size_t before);

/* Whether the session has less than `room` unsent; under memory pressure, whether it has nothing unsent. */
bool output_has_room(const struct session *session, size_t room);

/* Empties one of the session's buffers. It keeps its memory for next time, unless the sessions are many. */
void output_recycle(const struct session *session, struct buffer *buffer);

/* Forgets what is unsent. */
void output_drop(struct session *session);

/* Accounts for bytes that the host has sent. */
void output_sent(struct session *session, size_t count);

#endif
