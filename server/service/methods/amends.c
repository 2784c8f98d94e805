#include "server/service/methods/amends.h"

#include "proto/model/tag.h"

bool amends_read(const msgpack_object *event, struct amends *amends) {
    if (!event_unpack_amends(event, amends)) return false;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        struct name tag;
        if (!(amends->channels >> channel & 1) || !amends->previous[channel].len) continue;
        if (tag_normalize(amends->previous[channel], &tag) || tag.len != amends->previous[channel].len)
            return false;
    }
    return true;
}
