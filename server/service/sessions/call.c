#include "server/service/sessions/call.h"

#include "proto/base/suggest.h"
#include "proto/base/utf8.h"

#define DEFAULT_PAGE 1000

#define OPTION_ROW(word, type) {{#word, sizeof #word - 1}, PARAM_##type},
static const struct {
    slice name;
    enum param_type type;
} option_table[OPTION_COUNT] = {OPTIONS(OPTION_ROW)};

static enum rpc_error check_text(struct call *call, const char *what, slice text, size_t limit) {
    if (text.len > limit)
        return REFUSE(call, RPC_LIMIT, "%s has %zu bytes, and the limit is %zu. Shorten it.", what, text.len,
                      limit);
    return utf8_is_text(text) ? RPC_OK
                              : REFUSE(call, RPC_BAD_REQUEST, "%s must be UTF-8 text without NUL.", what);
}

enum rpc_error call_check(struct call *call, const char *what, enum param_type type,
                          const msgpack_object *value) {
    const char *wanted = NULL;
    switch (type) {
    case PARAM_ANY: break;
    case PARAM_BOOL: wanted = value->type == MSGPACK_OBJECT_BOOLEAN ? NULL : "true or false"; break;
    case PARAM_INTEGER: wanted = object_is_int(value) ? NULL : "a signed 64-bit integer"; break;
    case PARAM_COUNT:
        wanted = object_is_int(value) && value->via.i64 >= 0 ? NULL : "a whole number that is not negative";
        break;
    case PARAM_LIST: wanted = object_is_array(value) ? NULL : "a list"; break;
    case PARAM_CHANNEL:
        if (object_channel(value) >= 0) break;
        return REFUSE(call, RPC_BAD_REQUEST,
                      "There is no such channel. The channels, numbered 0 to 7, are " CHANNEL_LIST ".");
    default:
        if (!object_is_text(value))
            wanted = "text";
        else if (type != PARAM_BYTES)
            return check_text(call, what, object_text(value), type == PARAM_NAME ? LIMIT_NAME : LIMIT_NOTE);
    }
    return wanted ? REFUSE(call, RPC_BAD_REQUEST, "%s must be %s, in %s(%s).", what, wanted,
                           call->method->name, call->method->usage)
                  : RPC_OK;
}

static enum rpc_error refuse_option(struct call *call, slice name) {
    struct suggestion nearest = suggest_for(name);
    struct buffer *known = &call->service->text;
    buffer_clear(known);
    for (size_t id = 0; id < OPTION_COUNT; id++) {
        if (!(call->method->options >> id & 1)) continue;
        suggest_consider(&nearest, option_table[id].name);
        buffer_printf(known, "%s%s", known->len ? ", " : "", option_table[id].name.ptr);
    }
    return REFUSE(call, RPC_BAD_REQUEST, "%s has no option '%.*s'.%s It takes: %s.", call->method->name,
                  SLICE_ARG(utf8_cut(name, 80)), suggest_hint(&nearest),
                  known->len ? buffer_text(known) : "none");
}

static enum rpc_error bind_option(struct call *call, const msgpack_object_kv *entry) {
    slice name = object_text(&entry->key);
    size_t id = 0;
    while (id < OPTION_COUNT &&
           !((call->method->options >> id & 1) && slice_equal(name, option_table[id].name)))
        id++;
    if (id == OPTION_COUNT) return refuse_option(call, name);
    if (object_is_nil(&entry->val)) return RPC_OK;
    if (call->options[id])
        return REFUSE(call, RPC_BAD_REQUEST, "The option '%s' is given twice.", option_table[id].name.ptr);
    call->options[id] = &entry->val;
    return call_check(call, option_table[id].name.ptr, option_table[id].type, &entry->val);
}

enum rpc_error call_bind(struct call *call, const msgpack_object *params) {
    static const char *const places[] = {"The first argument", "The second argument", "The third argument"};
    const struct method *method = call->method;
    size_t count = strlen(method->argument_types), given = object_count(params);
    const msgpack_object *options = object_at(params, count);
    /* Lua cannot tell an empty map from an empty list. */
    bool no_options = object_is_nil(options) || (object_is_array(options) && !object_count(options));
    if (!object_is_array(params) || given < count || given > count + 1 ||
        !(no_options || object_is_map(options)))
        return REFUSE(call, RPC_BAD_REQUEST,
                      "The params of %s are an array of %zu argument%s%s%s, then an optional map of options.",
                      method->name, count, count == 1 ? "" : "s", count ? ": " : "", method->usage);
    call->arguments = params->via.array.ptr;
    enum rpc_error error = RPC_OK;
    for (size_t i = 0; i < count && i < COUNT_OF(places) && !error; i++)
        error = call_check(call, places[i], (enum param_type)method->argument_types[i], &call->arguments[i]);
    for (size_t i = 0; !no_options && i < options->via.map.size && !error; i++)
        error = bind_option(call, &options->via.map.ptr[i]);
    return error;
}

enum rpc_error call_storage_error(struct call *call) {
    return REFUSE(call, RPC_STORAGE, "%s", store_error(call->service->store));
}

enum rpc_error call_commit(struct call *call) {
    /* Its reply is yet to come, so it is a writer whose events must not be put off. */
    if (store_is_dirty(call->service->store)) chain_add(&call->service->holding, &call->session->in_holding);
    return service_commit(call->service) ? call_storage_error(call) : RPC_OK;
}

slice call_source(const struct call *call) {
    return OPTION(call, source) ? object_text(OPTION(call, source)) : name_slice(&call->session->name);
}

enum rpc_error call_page_limit(struct call *call, size_t *limit) {
    int64_t asked = OPTION(call, limit) ? object_int(OPTION(call, limit)) : DEFAULT_PAGE;
    *limit = (size_t)asked;
    if (!asked) return REFUSE(call, RPC_BAD_REQUEST, "limit must be at least 1.");
    return asked <= LIMIT_PAGE_EVENTS
               ? RPC_OK
               : REFUSE(call, RPC_LIMIT, "The limit for one page is %d. Ask again with 'after' for the next.",
                        LIMIT_PAGE_EVENTS);
}

bool call_is_spent(const struct call *call) {
    return call->effort + (store_effort(call->service->store) - call->store_effort) >= SLICE_EFFORT;
}

void call_answer_with(struct call *call, struct buffer *result) {
    struct buffer unused = *call->out;
    *call->out = *result;
    *result = unused;
}

static void make_integers(msgpack_object *object) {
    if (object->type == MSGPACK_OBJECT_ARRAY) {
        for (uint32_t i = 0; i < object->via.array.size; i++) make_integers(&object->via.array.ptr[i]);
    } else if (object->type == MSGPACK_OBJECT_MAP) {
        for (uint32_t i = 0; i < object->via.map.size; i++) make_integers(&object->via.map.ptr[i].val);
    } else if (object->type == MSGPACK_OBJECT_FLOAT32 || object->type == MSGPACK_OBJECT_FLOAT64) {
        double number = object->via.f64;
        bool exact = number >= -0x1p53 && number <= 0x1p53;
        if (!exact || (double)(int64_t)number != number) return;
        object->type = number < 0 ? MSGPACK_OBJECT_NEGATIVE_INTEGER : MSGPACK_OBJECT_POSITIVE_INTEGER;
        object->via.i64 = (int64_t)number;
    }
}

bool request_unpack(slice frame, msgpack_zone *zone, msgpack_object *message) {
    if (!unpack_next(&frame, zone, message)) return false;
    make_integers(message);
    return true;
}
