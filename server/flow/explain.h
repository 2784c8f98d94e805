/* Words a refusal: what happened, which rule said so, and what would work. */
#ifndef FLOW_EXPLAIN_H
#define FLOW_EXPLAIN_H

#include "proto/base/buffer.h"
#include "proto/base/suggest.h"
#include "server/flow/judge.h"

#define EXPLAIN_MOST_ORIGINS 64

struct explanation {
    slice message;
    bool is_ruling; /* a rule refused it, and these say which */
    bool has_error_code;
    int64_t error_code;
    size_t origin_count;
    struct origin origins[EXPLAIN_MOST_ORIGINS];
    size_t steps; /* how many tags it weighed, which is bounded however large the rules are */
};

/* The verdict must be a refusal. The message is written into `text`. */
void explain_refusal(const struct rules *rules, const struct verdict *verdict, struct buffer *text,
                     struct explanation *explanation);

struct place {
    char text[LIMIT_NAME + 16];
};
/* As "file:line". */
struct place explain_place(const struct origin *origin);

/* The short name of the channel's declared state that is nearest to a full tag. */
struct suggestion explain_nearest_state(const struct rules *rules, int channel, slice tag);

/* Words a warning if the change's tag was taken as short, though it is declared as a full tag or shares its
 * first two segments with one. False if there is nothing to say. */
bool explain_other_root(const struct rules *rules, const struct change *change, struct buffer *out);

/* Words a warning if the channel is strict and can never be in or under the tag. False if it can. */
bool explain_lacking_state(const struct rules *rules, int channel, slice tag, struct buffer *out);

#endif
