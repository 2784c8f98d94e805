/* What the library reads of a gf_builder. */
#ifndef CLIENT_BUILDER_H
#define CLIENT_BUILDER_H

#include "proto/base/fault.h"
#include <gameflow.h>

/* The outermost values as MessagePack, end to end, until the builder changes. NULL has none. Fails if the
 * builder was misused or memory ran out. */
gf_result builder_read(const gf_builder *builder, slice *packed, size_t *count, struct fault *fault);

#endif
