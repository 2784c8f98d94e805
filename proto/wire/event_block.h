/* Many events as one compact value. proto/README.md, "Event blocks", gives the form; block_writer.h makes one
 * and block_reader.h reads one. */
#ifndef PROTO_WIRE_EVENT_BLOCK_H
#define PROTO_WIRE_EVENT_BLOCK_H

#define EVENT_BLOCK_VERSION 1

/* An event's first number has a bit for each field that it gives. Their numbers follow in this order. */
enum block_field {
    BLOCK_FRAME = 1 << 0,
    BLOCK_BATCH = 1 << 1,
    BLOCK_DETAILS = 1 << 2,
    BLOCK_SOURCE = 1 << 3,
    BLOCK_KIND = 1 << 4,
    BLOCK_FROM = 1 << 5,
    BLOCK_REPLAYED = 1 << 6, /* has no number */
    BLOCK_SEQ = 1 << 7,
    BLOCK_RUN = 1 << 8,
    BLOCK_INSTANCE = 1 << 9,
    BLOCK_ALL_FIELDS = (1 << 10) - 1,
};

/* A number takes seven bits a byte, lowest first. Each byte but its last has this bit too. */
#define BLOCK_MORE_BYTES 0x80U

#endif
