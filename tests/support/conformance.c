#include "tests/support/conformance.h"

#include "tests/support/set.h"
#include "tests/support/values.h"

void (*exchange_on_key)(const struct wire_key *key);

const char *type_spelling(const struct wire_type *type) {
    switch (type->kind) {
    case WIRE_ANY: return "any";
    case WIRE_BOOL: return "bool";
    case WIRE_INT: return "int";
    case WIRE_COUNT: return "count";
    case WIRE_FLOAT: return "float";
    case WIRE_TEXT: return "text";
    case WIRE_NAME: return "name";
    case WIRE_NOTE: return "note";
    case WIRE_BYTES: return "bytes";
    case WIRE_CHANNEL: return "channel";
    case WIRE_MAYBE: return text("%s?", type_spelling(type->item));
    case WIRE_JUDGED: return type_spelling(type->item);
    case WIRE_LIST: return text("[%s]", type_spelling(type->item));
    case WIRE_PAIR: return text("[%s, %s]", type_spelling(type->item), type_spelling(type->second));
    case WIRE_MAP: return text("{%s}", type_spelling(type->item));
    case WIRE_SHAPE: break;
    }
    return type->name ? type->name : "a map";
}

void add_shapes(struct buffer *shapes, const struct wire_type *type) {
    if (!type || set_has(shapes, type)) return;
    if (type->kind == WIRE_SHAPE) set_add(shapes, type);
    add_shapes(shapes, type->item);
    add_shapes(shapes, type->second);
    for (const struct wire_key *key = type->keys; key && key->name; key++) add_shapes(shapes, key->type);
}

struct buffer *all_shapes(void) {
    struct buffer *shapes = set_new();
    for (const struct wire_method *row = wire_methods; row->name; row++) add_shapes(shapes, row->result);
    for (const struct wire_method *row = wire_notifications; row->name; row++)
        for (const struct wire_key *key = row->arguments; key->name; key++) add_shapes(shapes, key->type);
    return shapes;
}

/* One message's check. */
struct reading {
    const struct exchange *exchange;
    const char *method;
    struct fault *fault;
};

static bool is_of_kind(doc value, enum wire_kind kind) {
    if (object_is_nil(value)) return kind == WIRE_ANY;
    switch (kind) {
    case WIRE_BOOL: return value->type == MSGPACK_OBJECT_BOOLEAN;
    case WIRE_INT: return object_is_int(value);
    case WIRE_COUNT: return object_is_int(value) && object_int(value) >= 0;
    case WIRE_FLOAT: return object_is_float(value);
    case WIRE_TEXT:
    case WIRE_NAME:
    case WIRE_NOTE: return value->type == MSGPACK_OBJECT_STR;
    case WIRE_BYTES: return value->type == MSGPACK_OBJECT_BIN;
    case WIRE_CHANNEL: return object_channel(value) >= 0;
    case WIRE_LIST: return object_is_array(value);
    case WIRE_PAIR: return object_count(value) == 2;
    case WIRE_MAP:
    case WIRE_SHAPE: return object_is_map(value);
    case WIRE_ANY:
    case WIRE_MAYBE:
    case WIRE_JUDGED: break;
    }
    return true;
}

static int check_value(const struct reading *reading, const char *where, const struct wire_type *type,
                       doc value);

static int check_key(const struct reading *reading, const struct wire_key *key, doc value) {
    bool is_empty = object_is_nil(value) || (object_is_array(value) && !object_count(value));
    if (exchange_on_key && !is_empty) exchange_on_key(key);
    return check_value(reading, key->name, key->type, value);
}

/* Also gives its number among the shape's keys. */
static const struct wire_key *find_key(const struct wire_type *shape, slice name, unsigned *number) {
    for (*number = 0; shape; shape = shape->item)
        for (const struct wire_key *key = shape->keys; key->name; key++, ++*number)
            if (name.len && name.ptr[0] == key->name[0] && slice_is(name, key->name)) return key;
    return NULL;
}

static int check_absent_keys(const struct reading *reading, const struct wire_type *shape, uint64_t present) {
    for (; shape; shape = shape->item)
        for (const struct wire_key *key = shape->keys; key->name; key++, present >>= 1)
            if (!(present & 1) && check_key(reading, key, NULL)) return -1;
    return 0;
}

static int check_shape(const struct reading *reading, const char *where, const struct wire_type *shape,
                       const msgpack_object_map *map) {
    uint64_t present = 0;
    for (size_t i = 0; i < map->size; i++) {
        slice name = object_text(&map->ptr[i].key);
        unsigned number;
        const struct wire_key *key = find_key(shape, name, &number);
        if (!key)
            return FAULT(reading->fault, "%s: '%s' has the unknown key '%.*s'", reading->method, where,
                         SLICE_ARG(name));
        if (present >> number & 1)
            return FAULT(reading->fault, "%s: '%s' has '%s' twice", reading->method, where, key->name);
        present |= (uint64_t)1 << number;
        if (check_key(reading, key, &map->ptr[i].val)) return -1;
    }
    if (!reading->exchange->wants_every_key) return 0;
    return check_absent_keys(reading, shape, present);
}

static int check_value(const struct reading *reading, const char *where, const struct wire_type *type,
                       doc value) {
    if (type->kind == WIRE_MAYBE && object_is_nil(value)) return 0;
    if (!is_of_kind(value, type->kind))
        return FAULT(reading->fault, "%s: '%s' has %.200s in place of %s", reading->method, where,
                     json(value), type_spelling(type));
    switch (type->kind) {
    case WIRE_MAYBE:
    case WIRE_JUDGED: return check_value(reading, where, type->item, value);
    case WIRE_SHAPE: return check_shape(reading, where, type, &value->via.map);
    case WIRE_PAIR:
        if (check_value(reading, where, type->item, object_at(value, 0))) return -1;
        return check_value(reading, where, type->second, object_at(value, 1));
    case WIRE_LIST:
        for (size_t i = 0; i < object_count(value); i++)
            if (check_value(reading, where, type->item, object_at(value, i))) return -1;
        return 0;
    case WIRE_MAP:
        for (size_t i = 0; i < value->via.map.size; i++)
            if (check_value(reading, where, type->item, &value->via.map.ptr[i].val)) return -1;
        return 0;
    default: return 0;
    }
}

static int check_notification(const struct exchange *exchange, doc message, struct fault *fault) {
    const struct wire_method *row = wire_find(wire_notifications, object_text(object_at(message, 1)));
    if (!row) return FAULT(fault, "The notification %s is unknown", json(object_at(message, 1)));
    doc params = object_at(message, 2);
    size_t count = wire_argument_count(row);
    if (object_count(params) != count)
        return FAULT(fault, "%s: %zu arguments in place of %zu", row->name, object_count(params), count);
    struct reading reading = {exchange, row->name, fault};
    for (size_t i = 0; i < count; i++)
        if (check_key(&reading, &row->arguments[i], object_at(params, i))) return -1;
    return 0;
}

static int check_reply(struct exchange *exchange, doc message, struct fault *fault) {
    if (exchange->answered == BUFFER_COUNT(&exchange->asked, const void *))
        return FAULT(fault, "Nothing asked for the reply %.200s", json(message));
    const struct wire_method *row = BUFFER_ITEMS(&exchange->asked, const void *)[exchange->answered++];
    doc error = object_at(message, 2), result = object_at(message, 3);
    if (!object_is_nil(error)) {
        if (object_count(error) == 2 && object_is_int(object_at(error, 0)) &&
            object_is_text(object_at(error, 1)) && object_is_nil(result))
            return 0;
        return FAULT(fault, "The error in %.200s is not a number and a message alone", json(message));
    }
    if (!row) return FAULT(fault, "An unknown method gave %.200s", json(result));
    return check_value(&(struct reading){exchange, row->name, fault}, "result", row->result, result);
}

/* One serves all messages, since making a zone costs more than checking a reply. */
static msgpack_zone *empty_zone(void) {
    static msgpack_zone *zone;
    if (!zone) zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    assert_non_null(zone);
    msgpack_zone_clear(zone);
    return zone;
}

int exchange_received(struct exchange *exchange, slice frame, struct fault *fault) {
    msgpack_object message;
    assert_true(unpack_next(&frame, empty_zone(), &message));
    if (object_int(object_at(&message, 0)) == MESSAGE_NOTIFICATION)
        return check_notification(exchange, &message, fault);
    return check_reply(exchange, &message, fault);
}

static void note_request(struct exchange *exchange, slice frame) {
    slice items = frame;
    size_t count;
    if (!frame_enter_array(&items, &count) || count != 4) return;
    const void *row = wire_find(wire_methods, unpack_method(frame, empty_zone()));
    buffer_add(&exchange->asked, &row, sizeof row);
}

void exchange_sent(struct exchange *exchange, slice bytes) {
    static const struct frame_limits limits = {LIMIT_FRAME_CONFIG, LIMIT_FRAME_CONFIG, FRAME_MAX_DEPTH};
    if (exchange->unreadable) return;
    buffer_add_slice(&exchange->sent, bytes);
    slice rest = buffer_slice(&exchange->sent);
    enum frame_status status = frame_scan(&exchange->scanner, rest, &limits);
    while (status == FRAME_COMPLETE) {
        note_request(exchange, rest);
        rest = slice_from(rest, exchange->scanner.offset);
        frame_restart(&exchange->scanner);
        status = frame_scan(&exchange->scanner, rest, &limits);
    }
    exchange->unreadable = status != FRAME_PARTIAL;
    buffer_consume(&exchange->sent, exchange->sent.len - rest.len);
}

void exchange_free(struct exchange *exchange) {
    buffer_free(&exchange->sent);
    buffer_free(&exchange->asked);
}
