/* A gf_value is a decoded MessagePack object, copied into one allocation with a NUL after each text. */
#ifndef CLIENT_VALUE_H
#define CLIENT_VALUE_H

#include "proto/base/buffer.h"
#include "proto/wire/unpack.h"
#include <gameflow.h>

#define OBJECT(value) ((const msgpack_object *)(value))
#define VALUE(object) ((const gf_value *)(object))

/* Such a copy, for free(), of an object or of scanned bytes. NULL if memory ran out or there are no bytes. */
msgpack_object *object_copy(const msgpack_object *object);
msgpack_object *object_unpack_copy(slice bytes);

/* The same in a buffer's memory, in place of what that held. */
const msgpack_object *object_copy_into(struct buffer *memory, const msgpack_object *object);

static inline slice config_file_text(const gf_config_file *file) {
    return file->size && file->text ? (slice){file->text, file->size} : slice_of(file->text);
}

#endif
