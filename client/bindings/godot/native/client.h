/* GameFlowNativeClient: a gf_client that is opened once. While it is not open, reads are empty. */
#ifndef GODOT_CLIENT_H
#define GODOT_CLIENT_H

#include "client/bindings/godot/native/class.h"

/* What the listener is told. connection.gd has the same list. */
enum notice {
    NOTICE_EVENT,
    NOTICE_REPLY,
    NOTICE_REFUSAL,
    NOTICE_RULES,
    NOTICE_GAP,
    NOTICE_CONNECTION,
    NOTICE_INFO,
    NOTICE_WARNING,
    NOTICE_ERROR
};

struct client {
    gf_client *flow;
    variant listener; /* a Callable of a notice and its detail */
};

extern const struct class client_class;

#endif
