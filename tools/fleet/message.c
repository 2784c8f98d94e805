#include "tools/fleet/message.h"

#include "proto/base/utf8.h"
#include "proto/wire/frame.h"
#include <stdio.h>

#define ZONE_BYTES 2048

void message_pack(struct buffer *out, const struct message *message) {
    struct map map = map_open(out);
    map_int(map, "version", MESSAGE_VERSION);
    map_slice(map, "machine", name_slice(&message->origin.machine));
    map_slice(map, "instance", name_slice(&message->origin.instance));
    map_text(map, "history", message->origin.history);
    map_int(map, "branch", message->origin.branch);
    position_pack(map_key(map, "from"), &message->from);
    position_pack(map_key(map, "to"), &message->to);
    if (message->content.len)
        pack_binary(map_key(map, "content"), message->content);
    else
        parcel_pack(map_key(map, "parcel"), &message->parcel);
}

bool unpack_whole(slice bytes, msgpack_zone *zone, msgpack_object *object) {
    static const struct frame_limits limits = {PARCEL_MOST_BYTES, 4 * MIB, LIMIT_DEPTH};
    struct frame_scanner scanner = {0};
    if (frame_scan(&scanner, bytes, &limits) != FRAME_COMPLETE || scanner.offset != bytes.len) return false;
    return unpack_next(&bytes, zone, object);
}

static bool read_name(const msgpack_object *object, struct name *name) {
    slice text = object_text(object);
    return text.len && utf8_is_text(text) && name_set(name, text);
}

static bool read_origin(const msgpack_object *map, struct origin *origin) {
    slice history = object_text(object_get(map, "history"));
    if (!is_hex(history, HISTORY_DIGITS) || !object_is_int(object_get(map, "branch"))) return false;
    snprintf(origin->history, sizeof origin->history, "%.*s", SLICE_ARG(history));
    origin->branch = object_int(object_get(map, "branch"));
    return read_name(object_get(map, "machine"), &origin->machine) &&
           read_name(object_get(map, "instance"), &origin->instance);
}

static enum message_status read_map(const msgpack_object *map, struct message *message) {
    int64_t version = object_int(object_get(map, "version"));
    if (version > MESSAGE_VERSION) return MESSAGE_TOO_NEW;
    if (version < 1 || !read_origin(map, &message->origin)) return MESSAGE_MALFORMED;
    if (!position_unpack(object_get(map, "from"), &message->from) ||
        !position_unpack(object_get(map, "to"), &message->to))
        return MESSAGE_MALFORMED;
    if (!message->to.run || position_is_ahead(&message->from, &message->to)) return MESSAGE_MALFORMED;
    message->content = object_text(object_get(map, "content"));
    if (message->content.len) return MESSAGE_SOUND;
    return parcel_unpack(object_get(map, "parcel"), &message->parcel) ? MESSAGE_SOUND : MESSAGE_MALFORMED;
}

enum message_status message_unpack(slice bytes, struct message *message) {
    msgpack_zone *zone = must_exist(msgpack_zone_new(ZONE_BYTES));
    msgpack_object map;
    *message = (struct message){0};
    enum message_status status = MESSAGE_MALFORMED;
    if (unpack_whole(bytes, zone, &map)) status = read_map(&map, message);
    msgpack_zone_free(zone);
    return status;
}
