/* Worlds end with their connection, so the client remembers its own and opens them again. */
#ifndef CLIENT_WORLDS_H
#define CLIENT_WORLDS_H

#include "client/src/requests/requests.h"

struct worlds {
    struct requests *requests;
    struct chain all;
    int64_t due_us; /* when to restore those that are not open on the daemon, or NO_DEADLINE */
};

void worlds_init(struct worlds *worlds, struct requests *requests);
void worlds_free(struct worlds *worlds);

/* These block, as the gf_world_ calls do. */
gf_result worlds_open(struct worlds *worlds, const char *name, const char *level);
gf_result worlds_override(struct worlds *worlds, const char *name, const char *type, const char *asset);
gf_result worlds_close(struct worlds *worlds, const char *name);

void worlds_note_drop(struct worlds *worlds);

/* Asks, without waiting, for each that is not open. */
void worlds_restore(struct worlds *worlds);
bool worlds_are_opening(const struct worlds *worlds);

#endif
