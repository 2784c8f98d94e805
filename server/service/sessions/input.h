/* Cuts a connection's bytes into frames, within the limits, and hands each to the dispatcher. */
#ifndef SERVICE_INPUT_H
#define SERVICE_INPUT_H

#include "server/service/sessions/session.h"

/* Handles the requests that were put off. */
void input_resume(struct session *session);

#endif
