/* Plays recorded events in. */
#include "client/src/client.h"
#include "client/src/values/game_event.h"
#include "client/src/values/sized.h"
#include "proto/wire/keys.h"

/* A program whose gf_event has no `via` still reads events that go to no state, which need theirs. */
static gf_via implied_via(const gf_event *event) {
    if (slice_of(event->to).len) return GF_VIA_NONE;
    if (event->kind == GF_KIND_REVERT) return GF_VIA_BACK;
    return event->kind == GF_KIND_FORCE ? GF_VIA_RESTORE : GF_VIA_NONE;
}

gf_result gf_replay_sized(gf_client *client, const gf_event *events, size_t event_size, size_t count,
                          bool new_run) {
    if (!client || (count && !events)) return GF_ERR_ARGUMENT;
    struct buffer *out = requests_begin(&client->requests, METHOD_REPLAY, 2);
    pack_array(out, count);
    for (size_t i = 0; i < count; i++) {
        gf_event given;
        SIZED_READ(given, (const char *)events + i * event_size, event_size);
        if (event_size <= offsetof(gf_event, via)) given.via = implied_via(&given);
        if (!game_event_is_sound(&given) || given.kind == GF_KIND_OTHER)
            return CLIENT_FAIL(client, GF_ERR_ARGUMENT, "Event %zu has an unknown channel or kind or via.",
                               i);
        given.kind_name = NULL;
        game_event_pack(out, &given);
    }
    struct map options = map_open(out);
    map_bool(options, KEY_NEW_RUN, new_run);
    map_bool(options, KEY_SNAPSHOT, true);
    return client_ask(client, REQUEST_WRITE, NULL);
}
