/* The protocol's version and the limits that both ends know. */
#ifndef PROTO_BASE_LIMITS_H
#define PROTO_BASE_LIMITS_H

#include <stddef.h>

#define KIB ((size_t)1024)
#define MIB (KIB * KIB)

#define PROTOCOL_VERSION 1

#define LIMIT_NAME 255
#define LIMIT_NOTE 4096
#define LIMIT_BATCH 256
#define LIMIT_FOLLOW_UPS 32 /* of one change */
enum { LIMIT_MOVE_EVENTS = LIMIT_BATCH * (1 + LIMIT_FOLLOW_UPS) };
#define LIMIT_MOVE_BYTES (4 * MIB) /* of the stacks and data in one request's events */
#define LIMIT_STACK 32
#define LIMIT_DATA_VALUES 16
#define LIMIT_DATA_BYTES KIB
#define LIMIT_SAVE (2 * MIB)
#define LIMIT_DEPTH 16
#define LIMIT_FRAME MIB
#define LIMIT_FRAME_CONFIG (16 * MIB)
#define LIMIT_FRAME_ANONYMOUS (4 * KIB)
#define LIMIT_UNFINISHED_INPUT (64 * MIB)
#define LIMIT_UNSENT_OUTPUT (128 * MIB)
#define LIMIT_CONFIG_BYTES (8 * MIB)
#define LIMIT_CONFIG_FILES 4096
#define LIMIT_PAGE_EVENTS 10000
#define LIMIT_PAGE_BYTES MIB
#define LIMIT_CONNECTIONS 4096
#define LIMIT_INSTANCES 50000
#define LIMIT_INSTANCE_LIST (32 * MIB)
#define LIMIT_SUBSCRIPTIONS 256
#define LIMIT_WORLDS 256
#define LIMIT_WILL (32 * KIB) /* as a request */
#define LIMIT_ALL_WILLS (16 * MIB)
#define LIMIT_PLAN_WATCHES 1024
#define LIMIT_EXPORTS 16     /* at once to a path, and as many private ones */
#define LIMIT_PATH 4096      /* with its NUL */
#define LIMIT_REFUSALS 10000 /* that an instance keeps, besides the redundant */
#define LIMIT_REDUNDANT_REFUSALS 1000

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#endif
