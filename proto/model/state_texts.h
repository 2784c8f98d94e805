/* Memory for one state's texts, so that it outlives the events and messages that it came from. Each text then
 * ends in NUL, even an empty one, and lasts until the state changes. A steady stream of events allocates
 * nothing. */
#ifndef PROTO_MODEL_STATE_TEXTS_H
#define PROTO_MODEL_STATE_TEXTS_H
#include "proto/base/buffer.h"
#include "proto/model/state.h"

/* Zero-initialise one to start. */
struct state_texts {
    struct buffer used, spare;
};

/* Each is false, with the state as it was, if memory ran out. `source` may be the state itself, or borrow
 * from it. */
bool state_texts_assign(struct state_texts *texts, struct state *state, const struct state *source);
bool state_texts_apply(struct state_texts *texts, struct state *state, const struct event *event);

/* Whether applying the event leaves every earlier text where it is, so that a copy of the state stays good.
 */
bool state_texts_stay(const struct state_texts *texts, const struct event *event);

/* Makes room at once for texts of so many bytes. */
bool state_texts_reserve(struct state_texts *texts, size_t bytes);
void state_texts_free(struct state_texts *texts);

#endif
