/* An event in its public form, and back. Neither copies a text. */
#ifndef CLIENT_GAME_EVENT_H
#define CLIENT_GAME_EVENT_H

#include "proto/model/event.h"
#include <gameflow.h>

/* The event's texts must end in NUL. */
gf_event event_for_game(const struct event *event);
struct event event_from_game(const gf_event *event);

#endif
