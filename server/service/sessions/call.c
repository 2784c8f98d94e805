#include "server/service/sessions/call.h"

#include "proto/base/suggest.h"
#include "proto/base/utf8.h"
#include <assert.h>

#define DEFAULT_PAGE 1000
#define FLOAT_32 0xca
#define FLOAT_64 0xcb

/* Lua cannot tell an empty map from an empty list. */
static bool is_empty_list(const msgpack_object *value) {
    return object_is_array(value) && !object_count(value);
}

/* For messages: "world, type, asset or nil". */
static struct fault usage_of(const struct wire_method *method) {
    struct fault usage = {0};
    for (const struct wire_key *argument = method->arguments; argument->name; argument++) {
        struct fault before = usage;
        const char *comma = argument == method->arguments ? "" : ", ";
        const char *or_nil = argument->type->kind == WIRE_MAYBE ? " or nil" : "";
        fault_format(&usage, "%s%s%s%s", before.message, comma, argument->name, or_nil);
    }
    return usage;
}

static enum rpc_error refuse_type(struct call *call, const char *what, const char *wanted) {
    struct fault usage = usage_of(call->signature);
    return REFUSE(call, RPC_BAD_REQUEST, "%s must be %s, in %s(%s).", what, wanted, call->signature->name,
                  usage.message);
}

static enum rpc_error check_text(struct call *call, const char *what, const msgpack_object *value,
                                 size_t limit) {
    if (!object_is_text(value)) return refuse_type(call, what, "text");
    slice text = object_text(value);
    if (text.len > limit)
        return REFUSE(call, RPC_LIMIT, "%s has %zu bytes, and the limit is %zu. Shorten it.", what, text.len,
                      limit);
    if (!utf8_is_text(text)) return REFUSE(call, RPC_BAD_REQUEST, "%s must be UTF-8 text without NUL.", what);
    return RPC_OK;
}

enum rpc_error call_check(struct call *call, const char *what, enum wire_kind kind,
                          const msgpack_object *value) {
    switch (kind) {
    case WIRE_BOOL:
        if (value->type == MSGPACK_OBJECT_BOOLEAN) return RPC_OK;
        return refuse_type(call, what, "true or false");
    case WIRE_INT:
        if (object_is_int(value)) return RPC_OK;
        return refuse_type(call, what, "a signed 64-bit integer");
    case WIRE_COUNT:
        if (object_is_int(value) && object_int(value) >= 0) return RPC_OK;
        return refuse_type(call, what, "a whole number that is not negative");
    case WIRE_FLOAT:
        if (object_is_int(value) || object_is_float(value)) return RPC_OK;
        return refuse_type(call, what, "a number");
    case WIRE_TEXT:
    case WIRE_BYTES:
        if (object_is_text(value)) return RPC_OK;
        return refuse_type(call, what, "text");
    case WIRE_NAME: return check_text(call, what, value, LIMIT_NAME);
    case WIRE_NOTE: return check_text(call, what, value, LIMIT_NOTE);
    case WIRE_CHANNEL:
        if (object_channel(value) >= 0) return RPC_OK;
        return REFUSE(call, RPC_BAD_REQUEST,
                      "There is no such channel. The channels, numbered 0 to 7, are " CHANNEL_LIST ".");
    case WIRE_LIST:
    case WIRE_PAIR:
        if (object_is_array(value)) return RPC_OK;
        return refuse_type(call, what, "a list");
    case WIRE_MAP:
    case WIRE_SHAPE:
        if (object_is_map(value) || is_empty_list(value)) return RPC_OK;
        return refuse_type(call, what, "a map");
    case WIRE_ANY:
    case WIRE_MAYBE:
    case WIRE_JUDGED: break;
    }
    return RPC_OK;
}

static enum rpc_error check_argument(struct call *call, size_t index) {
    static const char *const places[WIRE_MOST_ARGUMENTS] = {"The first argument", "The second argument",
                                                            "The third argument"};
    const struct wire_type *type = call->signature->arguments[index].type;
    const msgpack_object *value = &call->arguments[index];
    if (type->kind == WIRE_MAYBE && !object_is_nil(value)) type = type->item;
    return call_check(call, places[index], type->kind, value);
}

static enum rpc_error refuse_option(struct call *call, slice name) {
    struct suggestion nearest = suggest_for(name);
    struct buffer *known = call->text;
    buffer_clear(known);
    for (size_t id = 0; id < OPTION_COUNT; id++) {
        if (!wire_takes_option(call->signature, id)) continue;
        suggest_consider(&nearest, slice_of(wire_options[id].name));
        buffer_printf(known, "%s%s", known->len ? ", " : "", wire_options[id].name);
    }
    if (!known->len) buffer_add_text(known, "none");
    return REFUSE(call, RPC_BAD_REQUEST, "%s has no option '%.*s'.%s It takes: %s.", call->signature->name,
                  SLICE_ARG(utf8_cut(name, 80)), suggest_hint(&nearest), buffer_text(known));
}

static enum rpc_error bind_option(struct call *call, const msgpack_object_kv *entry) {
    slice name = object_text(&entry->key);
    int id = wire_find_option(call->signature, name);
    if (id < 0) return refuse_option(call, name);
    if (object_is_nil(&entry->val)) return RPC_OK;
    const struct wire_key *option = &wire_options[id];
    if (call->options[id])
        return REFUSE(call, RPC_BAD_REQUEST, "The option '%s' is given twice.", option->name);
    call->options[id] = &entry->val;
    return call_check(call, option->name, option->type->kind, &entry->val);
}

static enum rpc_error refuse_params(struct call *call, size_t count) {
    struct fault usage = usage_of(call->signature);
    return REFUSE(call, RPC_BAD_REQUEST,
                  "The params of %s are an array of %zu argument%s%s%s, then an optional map of options.",
                  call->signature->name, count, count == 1 ? "" : "s", count ? ": " : "", usage.message);
}

enum rpc_error call_bind(struct call *call, const msgpack_object *params) {
    assert(call->signature);
    size_t count = wire_argument_count(call->signature), given = object_count(params);
    const msgpack_object *options = object_at(params, count);
    bool no_options = object_is_nil(options) || is_empty_list(options);
    if (!object_is_array(params) || given < count || given > count + 1) return refuse_params(call, count);
    if (!no_options && !object_is_map(options)) return refuse_params(call, count);
    call->arguments = params->via.array.ptr;
    enum rpc_error error = RPC_OK;
    for (size_t i = 0; i < count && !error; i++) error = check_argument(call, i);
    for (size_t i = 0; !no_options && i < options->via.map.size && !error; i++)
        error = bind_option(call, &options->via.map.ptr[i]);
    return error;
}

enum rpc_error call_storage_error(struct call *call) {
    return REFUSE(call, RPC_STORAGE, "%s", store_error(call->store));
}

slice call_source(const struct call *call) {
    return OPTION(call, source) ? object_text(OPTION(call, source)) : name_slice(&call->session->name);
}

enum rpc_error call_channels(struct call *call, unsigned *channels) {
    *channels = 0;
    for (size_t i = 0; i < object_count(OPTION(call, channels)); i++) {
        const msgpack_object *channel = object_at(OPTION(call, channels), i);
        if (call_check(call, "Each channel", WIRE_CHANNEL, channel)) return RPC_BAD_REQUEST;
        *channels |= 1U << object_channel(channel);
    }
    return RPC_OK;
}

enum rpc_error call_page_limit(struct call *call, size_t *limit) {
    int64_t asked = OPTION(call, limit) ? object_int(OPTION(call, limit)) : DEFAULT_PAGE;
    *limit = (size_t)asked;
    if (!asked) return REFUSE(call, RPC_BAD_REQUEST, "limit must be at least 1.");
    if (asked <= LIMIT_PAGE_EVENTS) return RPC_OK;
    return REFUSE(call, RPC_LIMIT, "The limit for one page is %d. Ask again with 'after' for the next.",
                  LIMIT_PAGE_EVENTS);
}

bool call_is_spent(const struct call *call) {
    return call->effort + (store_effort(call->store) - call->store_effort) >= SLICE_EFFORT;
}

void call_answer_with(struct call *call, struct buffer *result) {
    struct buffer unused = *call->out;
    *call->out = *result;
    *result = unused;
}

static void make_integers(msgpack_object *object);

/* Most values are plain, and cost no call. */
static inline void visit(msgpack_object *object) {
    if (object_is_float(object) || object_is_array(object) || object_is_map(object)) make_integers(object);
}

static void make_integers(msgpack_object *object) {
    if (object->type == MSGPACK_OBJECT_ARRAY) {
        for (uint32_t i = 0; i < object->via.array.size; i++) visit(&object->via.array.ptr[i]);
    } else if (object->type == MSGPACK_OBJECT_MAP) {
        for (uint32_t i = 0; i < object->via.map.size; i++) visit(&object->via.map.ptr[i].val);
    } else {
        double number = object->via.f64;
        bool exact = number >= -0x1p53 && number <= 0x1p53;
        if (!exact || (double)(int64_t)number != number) return;
        object->type = number < 0 ? MSGPACK_OBJECT_NEGATIVE_INTEGER : MSGPACK_OBJECT_POSITIVE_INTEGER;
        object->via.i64 = (int64_t)number;
    }
}

bool request_unpack(slice frame, msgpack_zone *zone, msgpack_object *message) {
    slice rest = frame;
    if (!unpack_next(&rest, zone, message)) return false;
    /* A float begins with one of these bytes, so most requests need no walk. */
    if (memchr(frame.ptr, FLOAT_64, frame.len) || memchr(frame.ptr, FLOAT_32, frame.len)) visit(message);
    return true;
}
