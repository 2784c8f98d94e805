/* A will is its connection's, so the client remembers its own and sets it again. Under the same id, that
 * replaces the one of a connection which the daemon has not yet found dead. */
#ifndef CLIENT_OWN_WILL_H
#define CLIENT_OWN_WILL_H

#include "client/src/requests/change.h"
#include "client/src/requests/warnings.h"

/* Set the two pointers, and zero the rest. */
struct own_will {
    struct requests *requests;
    struct warnings *warnings;
    char id[72];         /* empty until a will is first set */
    struct buffer steps; /* packed; empty for none */
    bool may_be_held;    /* by the daemon, for this connection or an earlier one */
    bool is_owed;        /* to the next connection, or the one that is greeting */
    struct request renewal;
};

void own_will_free(struct own_will *will);

/* Takes the steps of a batch, as gf_set_will does. */
gf_result own_will_set(struct own_will *will, const struct change *batch);

void own_will_note_drop(struct own_will *will);

/* For a greeting: sends it if need be, without waiting. True once the daemon has answered. */
bool own_will_renew(struct own_will *will);

#endif
