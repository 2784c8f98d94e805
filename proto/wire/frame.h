/* Finds where a MessagePack value ends, without allocating and without starting over as more bytes come.
 * msgpack-c allocates for whatever lengths a message declares, so nothing reaches it unscanned. */
#ifndef PROTO_WIRE_FRAME_H
#define PROTO_WIRE_FRAME_H

#include "proto/base/slice.h"

#define FRAME_MAX_DEPTH 30 /* msgpack-c gives up at 32 */

struct frame_limits {
    size_t bytes, values;
    size_t depth; /* FRAME_MAX_DEPTH at most */
};

/* Zero-initialise for each frame. */
struct frame_scanner {
    size_t offset; /* bytes passed; the frame's length once it is complete */
    size_t owed;   /* values that open containers still wait for */
    size_t values, depth;
    size_t owed_outside[FRAME_MAX_DEPTH]; /* each open container */
};

enum frame_status { FRAME_COMPLETE, FRAME_PARTIAL, FRAME_TOO_LARGE, FRAME_TOO_DEEP, FRAME_INVALID };

/* `bytes` starts at the frame's first byte on every call. After FRAME_TOO_LARGE the scan may go on under
 * wider limits. */
enum frame_status frame_scan(struct frame_scanner *scanner, slice bytes, const struct frame_limits *limits);

static inline void frame_restart(struct frame_scanner *scanner) {
    scanner->offset = scanner->owed = scanner->values = scanner->depth = 0;
}

/* Steps over an array's header, so that its items can be decoded one at a time. False if there is none. */
bool frame_enter_array(slice *bytes, size_t *count);

#endif
