#include "server/service/core/replay.h"

#include "server/service/core/turn.h"

/* A recording's tags are full already, perhaps under roots of its own. Only a bare word cannot be. */
static void expand_bare_word(const struct rules *rules, struct event *event, struct name *full) {
    if (!event->to.len || tag_parent(event->to).len) return;
    if (!tag_expand(event->to, rules->roots, event->channel, full)) event->to = name_slice(full);
}

int replay_add(struct replay *replay, struct event event, const struct amends *amends) {
    struct instance *instance = replay->instance;
    const struct instance_context *context = instance->context;
    struct name full;
    expand_bare_word(context->rules, &event, &full);
    if (event.batch != replay->recorded_batch) {
        replay->recorded_batch = event.batch;
        replay->batch = event.batch ? instance->timeline->head.seq + 1 : 0;
    }
    event.batch = replay->batch;
    event.replayed = true;
    instance_append(instance, &event);
    if (!amends_any(amends)) return 0;
    store_amend(context->turn->store, instance->timeline, amends);
    if (turn_commit(context->turn)) return -1;
    if (context->listener.instance_amended)
        context->listener.instance_amended(context->listener.context, instance);
    return 0;
}

void replay_abandon(struct replay *replay) {
    store_fail_memory(replay->instance->context->turn->store);
    replay_finish(replay);
}

int replay_finish(struct replay *replay) {
    return turn_commit(replay->instance->context->turn);
}
