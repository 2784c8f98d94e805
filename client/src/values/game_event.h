/* An event in its public form, and back. Neither copies a text. */
#ifndef CLIENT_GAME_EVENT_H
#define CLIENT_GAME_EVENT_H

#include "proto/base/buffer.h"
#include "proto/model/event.h"
#include <gameflow.h>

/* The event's texts must end in NUL. */
gf_event event_for_game(const struct event *event);
struct event event_from_game(const gf_event *event);

/* Whether its channel, kind and via are values of their enums. */
bool game_event_is_sound(const gf_event *event);

/* Writes a sound one as history gives it. Its fields come before what its `raw` says. */
void game_event_pack(struct buffer *out, const gf_event *event);

#endif
