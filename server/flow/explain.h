/* Words a refusal: what happened, which rule said so, and what would work. */
#ifndef FLOW_EXPLAIN_H
#define FLOW_EXPLAIN_H

#include "proto/base/suggest.h"
#include "proto/wire/pack.h"
#include "server/flow/judge.h"

/* Adds `code`, and for a refusal `reason`, `message`, `error_code` and `rule`, to an outcome. Returns how
 * many tags it weighed, which is bounded however large the rules are. */
size_t explain_verdict(const struct rules *rules, const struct verdict *verdict, struct map outcome,
                       struct buffer *scratch);

/* Adds "file:line" to a `struct items`. */
void explain_pack_origin(const struct origin *origin, void *items);

/* The short name of the channel's declared state that is nearest to a full tag. */
struct suggestion explain_nearest_state(const struct rules *rules, int channel, slice tag);

/* Words a warning if the change's tag was taken as short, though it is declared as a full tag or shares its
 * first two segments with one. False if there is nothing to say. */
bool explain_other_root(const struct rules *rules, const struct change *change, const struct verdict *verdict,
                        struct buffer *out);

/* Words a warning if the channel is strict and can never be in or under the tag. False if it can. */
bool explain_lacking_state(const struct rules *rules, int channel, slice tag, struct buffer *out);

#endif
