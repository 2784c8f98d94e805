/* A running inspector, asked over HTTP as its page asks it. */
#ifndef TESTS_INSPECTING_H
#define TESTS_INSPECTING_H

#include "tests/support/peer.h"
#include "tests/support/process.h"

/* A command for process_start, with --no-open. Questions go to the one that was started last. */
struct process *inspector_start(const char *command);

/* The question is what follows "api/". */
struct peer *inspector_send(const char *verb, const char *question);

struct http_reply {
    const char *head;
    slice body; /* followed by NUL */
};

/* Checks the status, and closes the connection. */
struct http_reply inspector_receive(struct peer *peer, long status);

/* Both at once. Returns the body. */
const char *inspector_fetch(const char *verb, const char *question, long status);

#endif
