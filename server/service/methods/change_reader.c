#include "server/service/methods/change_reader.h"

#include "proto/base/utf8.h"
#include "proto/wire/details_codec.h"
#include "server/flow/explain.h"
#include "server/service/sessions/sessions.h"
#include "server/service/sessions/tag_warnings.h"

/* What was given for each part of a change, or NULL. */
struct parts {
    const msgpack_object *op, *channel, *tag, *to, *expect, *push, *reenter, *data;
};

static bool may_be_channel(const msgpack_object *channel) {
    return object_is_text(channel) || object_is_int(channel) ||
           (channel && channel->type == MSGPACK_OBJECT_POSITIVE_INTEGER);
}

static enum rpc_error make_change(struct call *call, enum operation op, const struct parts *parts,
                                  struct change *change) {
    *change = (struct change){.op = op,
                              .channel = object_channel(parts->channel),
                              .channel_name = object_text(parts->channel),
                              .tag = object_text(op == OP_BACK ? parts->to : parts->tag),
                              .expect = object_text(parts->expect),
                              .has_expect = parts->expect != NULL,
                              .force = op == OP_SET && object_bool(OPTION(call, force)),
                              .push = object_bool(parts->push),
                              .reenter = object_bool(parts->reenter)};
    if (!parts->data) return RPC_OK;
    const char *problem = data_unpack(parts->data, call->blobs, &change->data);
    if (call->blobs->kept.failed) return REFUSE_NO_MEMORY(call);
    if (!problem) return RPC_OK;
    return REFUSE(call, RPC_BAD_REQUEST,
                  "'data' is a flat map of at most %d texts, numbers and booleans in 1 KiB, but it %s.",
                  LIMIT_DATA_VALUES, problem);
}

enum rpc_error change_read_call(struct call *call, enum operation op, struct change *change) {
    struct parts parts = {.channel = call->arguments,
                          .to = OPTION(call, to),
                          .expect = OPTION(call, expect),
                          .push = OPTION(call, push),
                          .reenter = OPTION(call, reenter),
                          .data = OPTION(call, data)};
    if (op == OP_SET) parts.tag = &call->arguments[1];
    if (!may_be_channel(parts.channel))
        return REFUSE(call, RPC_BAD_REQUEST, "A channel is its name or its number.");
    return make_change(call, op, &parts, change);
}

static const struct step_key {
    const char *name;
    size_t offset;
    enum wire_kind kind;
    unsigned operations; /* a bit for each that takes it */
} step_keys[] = {
    {KEY_OP, offsetof(struct parts, op), WIRE_TEXT, ~0U},
    {KEY_CHANNEL, offsetof(struct parts, channel), WIRE_ANY, ~0U},
    {KEY_TAG, offsetof(struct parts, tag), WIRE_TEXT, 1U << OP_SET},
    {KEY_TO, offsetof(struct parts, to), WIRE_TEXT, 1U << OP_BACK},
    {KEY_EXPECT, offsetof(struct parts, expect), WIRE_TEXT, ~0U},
    {KEY_PUSH, offsetof(struct parts, push), WIRE_BOOL, 1U << OP_SET},
    {KEY_REENTER, offsetof(struct parts, reenter), WIRE_BOOL, 1U << OP_SET},
    {KEY_DATA, offsetof(struct parts, data), WIRE_MAP, 1U << OP_SET},
};

static enum rpc_error refuse_key(struct call *call, enum operation op, slice name) {
    buffer_clear(call->text);
    for (size_t i = 0; i < COUNT_OF(step_keys); i++)
        if (step_keys[i].operations >> op & 1)
            buffer_printf(call->text, "%s%s", i ? ", " : "", step_keys[i].name);
    return REFUSE(call, RPC_BAD_REQUEST, "A %s has no key '%.*s'. It takes: %s.", operation_words[op],
                  SLICE_ARG(utf8_cut(name, 80)), buffer_text(call->text));
}

static enum rpc_error read_key(struct call *call, enum operation op, const msgpack_object_kv *entry,
                               struct parts *parts) {
    slice name = object_text(&entry->key);
    for (const struct step_key *key = step_keys; key < step_keys + COUNT_OF(step_keys); key++) {
        if (!slice_is(name, key->name)) continue;
        if (object_is_nil(&entry->val)) return RPC_OK;
        if (!(key->operations >> op & 1)) break;
        const msgpack_object **part = (const msgpack_object **)(void *)((char *)parts + key->offset);
        if (*part) return REFUSE(call, RPC_BAD_REQUEST, "'%s' is given twice.", key->name);
        *part = &entry->val;
        return call_check(call, key->name, key->kind, *part);
    }
    return refuse_key(call, op, name);
}

static enum rpc_error read_map(struct call *call, const msgpack_object *step, struct change *change) {
    const msgpack_object *word = object_get(step, KEY_OP);
    int index = word ? word_index(operation_words, object_text(word)) : OP_SET;
    if (index < 0) return REFUSE(call, RPC_BAD_REQUEST, "'op' is \"set\", \"revert\" or \"back\".");
    enum operation op = (enum operation)index;
    struct parts parts = {0};
    for (uint32_t i = 0; i < step->via.map.size; i++) {
        enum rpc_error error = read_key(call, op, &step->via.map.ptr[i], &parts);
        if (error) return error;
    }
    if (!may_be_channel(parts.channel))
        return REFUSE(call, RPC_BAD_REQUEST, "It needs a 'channel': its name or its number.");
    if (op == OP_SET && !parts.tag) return REFUSE(call, RPC_BAD_REQUEST, "A set needs a 'tag'.");
    return make_change(call, op, &parts, change);
}

static enum rpc_error read_step(struct call *call, const msgpack_object *steps, size_t index,
                                struct change *change) {
    const msgpack_object *step = object_at(steps, index);
    if (object_is_map(step)) {
        enum rpc_error error = read_map(call, step, change);
        if (!error) return RPC_OK;
        struct fault cause = *call->error;
        return REFUSE(call, error, "Step %zu of the batch: %s", index, cause.message);
    }
    struct parts parts = {.channel = object_at(step, 0), .tag = object_at(step, 1)};
    if (object_count(step) != 2 || !may_be_channel(parts.channel) || !object_is_text(parts.tag))
        return REFUSE(call, RPC_BAD_REQUEST, "Step %zu of the batch must be [channel, tag], or a map.",
                      index);
    return make_change(call, OP_SET, &parts, change);
}

enum rpc_error change_read_steps(struct call *call, const msgpack_object *steps, struct flow_command *batch) {
    batch->changes = call->changes;
    batch->count = object_count(steps);
    if (batch->count > LIMIT_BATCH)
        return REFUSE(call, RPC_LIMIT, "The batch has %zu steps, and the limit is %d. Split it.",
                      batch->count, LIMIT_BATCH);
    enum rpc_error error = RPC_OK;
    for (size_t i = 0; i < batch->count && !error; i++) error = read_step(call, steps, i, &call->changes[i]);
    return error;
}

void change_warn_of_other_root(struct call *call, const struct change *changes, size_t count,
                               struct map outcome) {
    for (size_t i = 0; i < count; i++) {
        buffer_clear(call->text);
        if (!explain_other_root(&call->config->rules, &changes[i], call->text)) continue;
        map_slice(outcome, KEY_WARNING, buffer_slice(call->text));
        tag_warnings_log(call->sessions->tag_warnings, session_label(call->session),
                         buffer_slice(call->text));
        return;
    }
}
