#include "server/service/sessions/will.h"

#include "server/service/core/core.h"
#include "server/service/core/outcome.h"
#include "server/service/core/timers.h"
#include "server/service/sessions/instance_users.h"
#include "server/service/sessions/sessions.h"
#include <stdlib.h>

#define EFFORT_IN_A_TURN 2048
#define WILL_EFFORT 16

/* One with no changes only holds its id, against what an earlier connection may still have on its way. */
struct will {
    struct session *session; /* NULL once that has ended */
    struct instance *instance;
    int64_t session_id;
    struct name id, source;
    struct chain in_all, in_queue;
    size_t bytes, count;
    struct change changes[]; /* their texts follow */
};

void wills_init(struct wills *wills) {
    chain_init(&wills->all);
    chain_init(&wills->due);
    chain_init(&wills->held);
}

static void forget(struct wills *wills, struct will *will) {
    if (!will) return;
    if (will->session) will->session->will = NULL;
    chain_remove(&will->in_all);
    chain_remove(&will->in_queue);
    wills->bytes -= will->bytes;
    free(will);
}

void wills_free(struct wills *wills) {
    CHAIN_EACH (link, &wills->all) forget(wills, CHAIN_ITEM(link, struct will, in_all));
}

void wills_end_instance(struct wills *wills, const struct instance *instance) {
    CHAIN_EACH (link, &wills->all) {
        struct will *will = CHAIN_ITEM(link, struct will, in_all);
        if (will->instance == instance) forget(wills, will);
    }
}

bool wills_rest_on(const struct wills *wills, const struct instance *instance) {
    CHAIN_EACH (link, &wills->all) {
        const struct will *will = CHAIN_ITEM(link, struct will, in_all);
        if (will->instance == instance && will->count) return true;
    }
    return false;
}

static size_t bytes_for(const struct flow_command *batch) {
    size_t bytes = sizeof(struct will) + batch->count * sizeof(struct change);
    for (size_t i = 0; i < batch->count; i++)
        bytes += batch->changes[i].tag.len + batch->changes[i].expect.len + batch->changes[i].data.len;
    return bytes;
}

static slice keep_text(char **room, slice text) {
    if (!text.len) return NO_SLICE;
    slice kept = {memcpy(*room, text.ptr, text.len), text.len};
    *room += text.len;
    return kept;
}

static void copy_changes(struct will *will, const struct flow_command *batch) {
    char *room = (char *)(will->changes + batch->count);
    will->count = batch->count;
    for (size_t i = 0; i < batch->count; i++) {
        struct change *change = &will->changes[i];
        *change = batch->changes[i];
        change->channel_name = NO_SLICE;
        change->tag = keep_text(&room, change->tag);
        change->expect = keep_text(&room, change->expect);
        change->data = keep_text(&room, change->data);
    }
}

/* Another connection's. */
static struct will *find_namesake(const struct session *session, slice id) {
    if (!id.len) return NULL;
    CHAIN_EACH (link, &session->sessions->wills->all) {
        struct will *will = CHAIN_ITEM(link, struct will, in_all);
        if (will->session == session || will->instance != session->instance) continue;
        if (slice_equal(name_slice(&will->id), id)) return will;
    }
    return NULL;
}

static size_t bytes_of(const struct will *will) {
    return will ? will->bytes : 0;
}

enum rpc_error will_set(struct session *session, slice id, const struct flow_command *batch,
                        struct fault *fault) {
    struct wills *wills = session->sessions->wills;
    struct will *namesake = find_namesake(session, id);
    if (namesake && namesake->session_id > session->id) {
        fault_format(fault, "A later connection has a will with this id. Use that one, or another id.");
        return RPC_FORBIDDEN;
    }
    size_t bytes = bytes_for(batch), others = wills->bytes - bytes_of(session->will) - bytes_of(namesake);
    if (batch->count && others + bytes > LIMIT_ALL_WILLS) {
        fault_format(fault, "The wills of all connections would pass the limit of 16 MiB. Shorten some.");
        return RPC_LIMIT;
    }
    struct will *will = malloc(bytes);
    if (!will) {
        fault_format(fault, "The daemon is out of memory.");
        return RPC_LIMIT;
    }
    *will = (struct will){
        .session = session, .instance = session->instance, .session_id = session->id, .bytes = bytes};
    name_set(&will->id, id);
    copy_changes(will, batch);
    forget(wills, namesake);
    forget(wills, session->will);
    session->will = will;
    chain_add(&wills->all, &will->in_all);
    wills->bytes += bytes;
    return RPC_OK;
}

static struct flow_command command_of(const struct will *will) {
    return (struct flow_command){.changes = will->changes,
                                 .count = will->count,
                                 .parallel = true,
                                 .skip_redundant = true,
                                 .source = name_slice(&will->source)};
}

void will_describe(const struct session *session, struct buffer *lines) {
    if (!session->will) return;
    struct flow_command command = command_of(session->will);
    outcome_add_steps(lines, &command);
}

static void move_all(struct chain *from, struct chain *to) {
    for (struct chain *link; (link = chain_take(from));) chain_add(to, link);
}

/* Makes them due again, before those that fell due after them. */
static void put_back(struct wills *wills, struct chain *earlier) {
    move_all(&wills->due, earlier);
    move_all(earlier, &wills->due);
}

void will_end_session(struct session *session) {
    struct wills *wills = session->sessions->wills;
    struct will *will = session->will;
    if (session->has_replayed) put_back(wills, &wills->held);
    if (!will || !will->count) {
        forget(wills, will);
        return;
    }
    will->source = session->name;
    will->session = NULL;
    session->will = NULL;
    chain_add(&wills->due, &will->in_queue);
    wills->retry_at_us = 0; /* a game that hosts itself gives it only this turn */
}

/* Adds its move or its refusal to the turn. False if memory ran out. */
static bool apply(struct sessions *sessions, const struct will *will, size_t *effort) {
    struct instance *instance = will->instance;
    struct flow_command command = command_of(will);
    const struct step *step;
    timers_fire(instance);
    enum step_status status = instance_step(instance, &command, &step);
    *effort += WILL_EFFORT + will->count + step_event_count(step);
    if (status == STEP_NO_MEMORY) return false;
    if (status == STEP_TOO_LARGE)
        logger_write(&sessions->logger, LOG_WARNING,
                     "The will of '%s' was not applied: its stacks and data pass the limit of 4 MiB.",
                     will->source.text);
    else if (step->verdict.code)
        outcome_note_refusal(instance, &command);
    else
        instance_take_step(instance);
    return true;
}

/* Moves those that rest on the next commit to `tried`. False if memory ran out. */
static bool apply_some(struct sessions *sessions, struct chain *tried) {
    struct wills *wills = sessions->wills;
    for (size_t effort = 0; effort < EFFORT_IN_A_TURN && !chain_is_empty(&wills->due);) {
        struct will *will = CHAIN_ITEM(chain_take(&wills->due), struct will, in_queue);
        const struct instance *instance = will->instance;
        if (instance_users(instance)->replayer) {
            chain_add(&wills->held, &will->in_queue);
        } else if (!apply(sessions, will, &effort)) {
            chain_add(&wills->due, &will->in_queue);
            return false;
        } else if (instance->stored_seq < instance->timeline->head.seq) {
            chain_add(tried, &will->in_queue);
        } else {
            forget(wills, will);
        }
    }
    return true;
}

void wills_work(struct sessions *sessions) {
    struct wills *wills = sessions->wills;
    if (chain_is_empty(&wills->due)) return;
    struct core *core = sessions->core;
    int64_t now_us = core_figures(core).steady_us;
    if (now_us < wills->retry_at_us) return;
    core_settle(core);
    core_look_again(core);
    struct chain tried;
    chain_init(&tried);
    bool had_memory = apply_some(sessions, &tried);
    bool is_stored = core_settle(core) == 0;
    if (!had_memory || !is_stored) wills->retry_at_us = now_us + SECOND_US;
    if (!is_stored) put_back(wills, &tried);
    for (struct chain *link; (link = chain_take(&tried));)
        forget(wills, CHAIN_ITEM(link, struct will, in_queue));
}

int64_t wills_deadline(const struct wills *wills) {
    return chain_is_empty(&wills->due) ? SERVICE_NO_DEADLINE : wills->retry_at_us;
}
