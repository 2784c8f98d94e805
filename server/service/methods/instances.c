/* Lists the instances, and deletes one. */
#include "proto/base/wildcard.h"
#include "proto/wire/keys.h"
#include "server/service/core/core.h"
#include "server/service/methods/methods.h"
#include "server/service/methods/phrase.h"
#include "server/service/sessions/access.h"
#include "server/service/sessions/instance_users.h"
#include "server/service/sessions/sessions.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Up to so many changed instances are sorted afresh. For more, it costs less to pass over the others. */
#define FEW_CHANGED 2048
#define MOST_WANTED_STATES 16
#define ROW_EFFORT 2
#define COMPARISONS_IN_AN_EFFORT 256

struct wanted_state {
    int channel;
    struct name branch; /* full */
};

/* It holds no instance from one slice to the next, as any may be deleted meanwhile. */
struct listing {
    struct job job;
    struct name after, pattern, name;
    bool has_pattern, has_name;
    struct phrase phrase;
    struct wanted_state wanted[MOST_WANTED_STATES];
    size_t wanted_count, limit;
    unsigned shown_channels;
    int64_t changed_after; /* -1 for all */
    bool more;
    struct buffer out;
    struct map result;
    struct items rows;
};

/* Of the states that are wanted of one channel, any will do. */
static bool has_wanted_states(const struct listing *listing, const struct state *head) {
    unsigned asked = 0, met = 0;
    for (size_t i = 0; i < listing->wanted_count; i++) {
        const struct wanted_state *wanted = &listing->wanted[i];
        asked |= 1U << wanted->channel;
        if (tag_is_under(head->channels[wanted->channel].state, name_slice(&wanted->branch)))
            met |= 1U << wanted->channel;
    }
    return met == asked;
}

static bool is_wanted(const struct listing *listing, struct call *call, const struct instance *instance) {
    if (instance->change_number <= listing->changed_after) return false;
    if (!has_wanted_states(listing, &instance->timeline->head)) return false;
    if (listing->phrase.len && !phrase_is_in(&listing->phrase, call, name_slice(&instance->name)))
        return false;
    call->effort += (size_t)listing->pattern.len * instance->name.len / COMPARISONS_IN_AN_EFFORT;
    return !listing->has_pattern || wildcard_matches(listing->pattern.text, instance->name.text);
}

static void pack_states(const struct instance *instance, unsigned channels, struct buffer *out) {
    const struct rules *rules = instance->context->rules;
    struct map states = map_open(out);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        if (!(channels >> channel & 1)) continue;
        slice state = rules_spell(rules, instance->timeline->head.channels[channel].state);
        map_optional(states, channel_words[channel], tag_short(state, name_slice(&rules->roots[channel])));
    }
}

static void pack_row(const struct instance *instance, unsigned channels, struct buffer *out) {
    const struct timeline *timeline = instance->timeline;
    const struct instance_users *users = instance_users(instance);
    struct map map = map_open(out);
    map_slice(map, KEY_NAME, name_slice(&instance->name));
    map_int(map, KEY_RUN, timeline->head.run);
    map_int(map, KEY_SEQ, timeline->head.seq);
    map_int(map, KEY_FIRST_SEQ, timeline->first_seq);
    map_int(map, KEY_TIME_US, timeline->head.time_us);
    map_size(map, KEY_SUBSCRIPTIONS, users ? chain_count(&users->subscriptions) : 0);
    map_optional(map, KEY_HISTORY, slice_of(timeline->history));
    map_int(map, KEY_LAST_MARKER, instance->stored_marker);
    map_int(map, KEY_REFUSALS, instance->refusals.total);
    if (channels) pack_states(instance, channels, map_key(map, KEY_STATES));
}

/* Those that may be wanted, by name. `few` has room for FEW_CHANGED. */
static struct instance_list candidates(const struct listing *listing, const struct instances *instances,
                                       struct instance **few) {
    if (listing->has_name) {
        few[0] = instances_find(instances, name_slice(&listing->name));
        return (struct instance_list){few, few[0] ? 1 : 0};
    }
    struct instance_list changed = {few, FEW_CHANGED};
    if (listing->changed_after >= 0 && instances_changed_after(instances, listing->changed_after, &changed))
        return changed;
    return instances_by_name(instances);
}

/* Returns whether the list is complete. */
static bool add_rows(struct listing *listing, struct call *call, struct instance_list list) {
    for (size_t i = instance_list_after(list, listing->after.text); i < list.count; i++) {
        const struct instance *instance = list.items[i];
        if (is_wanted(listing, call, instance)) {
            listing->more = listing->rows.count == listing->limit;
            if (listing->more) return true;
            pack_row(instance, listing->shown_channels, items_next(&listing->rows));
            call->effort += ROW_EFFORT;
        }
        call->effort++;
        if (!call_is_spent(call)) continue;
        listing->after = instance->name;
        return false;
    }
    return true;
}

static enum rpc_error list_slice(struct job *job, struct call *call, bool *done) {
    struct listing *listing = (struct listing *)job;
    struct instance *few[FEW_CHANGED];
    *done = add_rows(listing, call, candidates(listing, core_instances(call->sessions->core), few));
    /* Many connections may each be gathering a list. */
    if (listing->out.len > LIMIT_INSTANCE_LIST)
        return REFUSE(call, RPC_LIMIT,
                      "The list passes the limit of 32 MiB. Ask for it in pages, with 'limit'.");
    if (!*done) return RPC_OK;
    map_bool(listing->result, KEY_MORE, listing->more);
    call_answer_with(call, &listing->out);
    return RPC_OK;
}

static void free_listing(struct job *job) {
    buffer_free(&((struct listing *)job)->out);
    free(job);
}

static enum rpc_error read_wanted_states(struct call *call, struct listing *listing) {
    const msgpack_object *pairs = OPTION(call, where);
    listing->wanted_count = object_count(pairs);
    if (listing->wanted_count > MOST_WANTED_STATES)
        return REFUSE(call, RPC_LIMIT,
                      "The limit is %d states to look for. Name a branch that holds several.",
                      MOST_WANTED_STATES);
    for (size_t i = 0; i < listing->wanted_count; i++) {
        const msgpack_object *pair = object_at(pairs, i);
        if (!object_is_array(pair) || object_count(pair) != 2 || !object_is_text(object_at(pair, 1)))
            return REFUSE(call, RPC_BAD_REQUEST, "Each item of 'where' must be [channel, tag].");
        if (call_check(call, "Each channel", WIRE_CHANNEL, object_at(pair, 0))) return RPC_BAD_REQUEST;
        struct wanted_state *wanted = &listing->wanted[i];
        wanted->channel = object_channel(object_at(pair, 0));
        const struct rules *rules = &call->config->rules;
        const char *problem =
            tag_expand(object_text(object_at(pair, 1)), rules->roots, wanted->channel, &wanted->branch);
        if (problem)
            return REFUSE(call, RPC_BAD_REQUEST, "The state to look for in %s must be a tag, but it %s.",
                          channel_words[wanted->channel], problem);
        const struct known_tag *known = rules_find(rules, name_slice(&wanted->branch));
        if (known && known->redirect) name_set(&wanted->branch, known->redirect->name);
    }
    return RPC_OK;
}

/* A stamp is the id of this start of the service, and then the number of the latest change. */
static void pack_stamp(const struct instances *instances, struct buffer *out) {
    char stamp[HISTORY_ID_DIGITS + 24];
    snprintf(stamp, sizeof stamp, "%s%" PRId64, instances->start_id, instances->changes);
    pack_text(out, stamp);
}

/* -1 unless it is one of this start. */
static int64_t read_stamp(const struct instances *instances, slice stamp) {
    int64_t number;
    if (stamp.len <= HISTORY_ID_DIGITS || memcmp(stamp.ptr, instances->start_id, HISTORY_ID_DIGITS) != 0)
        return -1;
    if (!slice_to_int(slice_from(stamp, HISTORY_ID_DIGITS), &number) || number > instances->changes)
        return -1;
    return number < instances->all_changed_at ? -1 : number;
}

static enum rpc_error read_options(struct call *call, struct listing *listing) {
    name_set(&listing->after, object_text(OPTION(call, after_name)));
    name_set(&listing->name, object_text(OPTION(call, name)));
    name_set(&listing->pattern, object_text(OPTION(call, match)));
    listing->has_name = OPTION(call, name) != NULL;
    listing->has_pattern = OPTION(call, match) != NULL;
    const char *problem = wildcard_problem(listing->pattern.text);
    if (problem) return REFUSE(call, RPC_BAD_REQUEST, "The pattern '%s' %s.", listing->pattern.text, problem);
    phrase_read(call, &listing->phrase);
    listing->changed_after =
        read_stamp(core_instances(call->sessions->core), object_text(OPTION(call, changed_after)));
    listing->limit = SIZE_MAX;
    enum rpc_error error = call_channels(call, &listing->shown_channels);
    if (!error && OPTION(call, limit)) error = call_page_limit(call, &listing->limit);
    return error ? error : read_wanted_states(call, listing);
}

enum rpc_error method_instances(struct call *call) {
    const struct instances *instances = core_instances(call->sessions->core);
    struct listing *listing = calloc(1, sizeof *listing);
    if (!listing) return REFUSE_NO_MEMORY(call);
    enum rpc_error error = read_options(call, listing);
    if (error) {
        free(listing);
        return error;
    }
    listing->job = (struct job){.step = list_slice, .free = free_listing};
    listing->result = map_open(&listing->out);
    map_size(listing->result, KEY_TOTAL, instances->index.count);
    pack_stamp(instances, map_key(listing->result, KEY_STAMP));
    listing->rows = items_open(map_key(listing->result, KEY_INSTANCES));
    call->session->job = &listing->job;
    return RPC_OK;
}

enum rpc_error method_instance_delete(struct call *call) {
    struct instances *instances = core_instances(call->sessions->core);
    slice name = object_text(call->arguments);
    struct instance *instance = instances_find(instances, name);
    if (!instance) return access_refuse_missing(call, name);
    if (access_is_in_use(call->sessions, instance, call->session))
        return REFUSE(call, RPC_FORBIDDEN,
                      "The instance '%s' is in use. Close its clients first; 'gameflow clients' lists them.",
                      instance->name.text);
    bool is_dry = object_bool(OPTION(call, dry_run));
    if (!is_dry && instances_delete(instances, &instance, 1)) return call_storage_error(call);
    pack_bool(call->out, true);
    return RPC_OK;
}
