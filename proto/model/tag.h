/* The grammar of tags: dot-separated UTF-8 segments that compare without regard to ASCII case. */
#ifndef PROTO_MODEL_TAG_H
#define PROTO_MODEL_TAG_H

#include "proto/base/name.h"
#include "proto/model/codes.h"

#define TAG_FAMILY "PGX.Flow"

/* Checks a tag and drops the spaces around its segments. Returns NULL, or what is wrong with it, worded to
 * follow "it". */
const char *tag_normalize(slice input, struct name *tag);

/* Whether tag_normalize would take it, and leave it as it is. */
bool tag_is_normal(slice tag);

/* Like tag_normalize, but puts the channel's root before a short tag, and spells the root as `roots` does. */
const char *tag_expand(slice input, const struct name roots[CHANNEL_COUNT], int channel, struct name *tag);

/* Whether tag_expand would take a well-formed tag as full. */
bool tag_is_full(slice tag, const struct name roots[CHANNEL_COUNT]);

void tag_default_root(int channel, struct name *root);

/* `A.B` is under `A.B` and `A`, and below `A` alone. */
bool tag_is_under(slice tag, slice branch);
bool tag_is_below(slice tag, slice branch);

/* Empty for a tag of one segment. */
slice tag_parent(slice tag);
slice tag_leaf(slice tag);

/* The tag without the root, or all of it if it is not below the root. */
slice tag_short(slice tag, slice root);

#endif
