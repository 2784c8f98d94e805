/* The client's copy of the redirects, by which a state's old name goes on working. */
#ifndef CLIENT_REDIRECTS_H
#define CLIENT_REDIRECTS_H

#include "proto/base/arena.h"
#include "proto/base/name.h"
#include "proto/base/table.h"
#include "proto/model/codes.h"
#include "proto/wire/unpack.h"

/* Zero-initialise one to start. */
struct redirects {
    struct arena texts;
    struct table new_names; /* by the old name; both are full */
    unsigned channels;      /* a bit for each channel that a redirect leads into */
};

void redirects_free(struct redirects *redirects);

/* Both are false if memory ran out. Loading replaces all with a list of [old, new]. */
bool redirects_load(struct redirects *redirects, const struct name roots[CHANNEL_COUNT],
                    const msgpack_object *pairs);
bool redirects_add(struct redirects *redirects, const struct name roots[CHANNEL_COUNT], slice old_name,
                   slice new_name);

/* The full tag that a short or full name is redirected to, or nothing. It lasts until the next load. */
slice redirects_find(const struct redirects *redirects, const struct name roots[CHANNEL_COUNT], int channel,
                     slice name);

#endif
