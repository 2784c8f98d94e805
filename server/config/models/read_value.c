#include "server/config/models/read_value.h"

#include <assert.h>
#include <inttypes.h>

static struct field_value read_untyped_scalar(struct arena *arena, const struct node *node) {
    if (node_is_null(node)) return FIELD_VALUE_NULL;
    if (node->plain) {
        int64_t whole;
        double number;
        if (slice_equal_fold(node->text, slice_of("true"))) return field_value_bool(true);
        if (slice_equal_fold(node->text, slice_of("false"))) return field_value_bool(false);
        if (slice_to_int(node->text, &whole)) return field_value_int(whole);
        if (node_parse_float(node->text, &number)) return field_value_float(number);
    }
    return field_value_text(arena_copy(arena, node->text));
}

struct field_value read_untyped(struct arena *arena, const struct node *node) {
    if (node->kind == NODE_SCALAR) return read_untyped_scalar(arena, node);
    enum value_form form = node->kind == NODE_MAP ? FORM_MAP : FORM_LIST;
    struct field_value collection = field_value_collection(arena, form, node_count(node->first));
    NODE_EACH (child, node->first) {
        slice key = NO_SLICE;
        if (form == FORM_MAP) key = arena_copy(arena, child->key->text);
        field_value_add(&collection, arena, key, read_untyped(arena, child));
    }
    return collection;
}

slice read_string(struct construction_reader *reader, const struct node *node) {
    slice text;
    if (!node_text(node, &text, reader->diagnostics)) return slice_of("");
    return arena_copy(&reader->catalog->arena, text);
}

static slice read_tag(struct construction_reader *reader, const struct node *node) {
    struct name tag;
    if (!node_tag(node, &tag, reader->diagnostics)) return slice_of("");
    return arena_copy(&reader->catalog->arena, name_slice(&tag));
}

slice read_optional_tag(struct construction_reader *reader, const struct node *node) {
    if (!node || node_is_null(node)) return slice_of("");
    if (node->kind == NODE_SCALAR && !node->text.len) return slice_of("");
    return read_tag(reader, node);
}

static struct field_value read_layer(struct construction_reader *reader, const struct node *node) {
    static const enum value_kind kinds[LAYER_KEYS] = {
        [LAYER_CLASS] = VALUE_STRING, [LAYER_Z_ORDER] = VALUE_INT, [LAYER_TAG] = VALUE_TAG};
    struct arena *arena = &reader->catalog->arena;
    const struct node *fields[LAYER_KEYS];
    node_fields(node, layer_keys, fields, reader->diagnostics);
    struct field_value map = field_value_collection(arena, FORM_MAP, LAYER_KEYS);
    for (size_t i = 0; i < LAYER_KEYS; i++)
        field_value_add(&map, arena, slice_of(layer_keys[i]), read_value(reader, kinds[i], fields[i], NULL));
    return map;
}

static struct field_value read_required(struct construction_reader *reader, const struct node *node,
                                        struct asset *asset) {
    assert(asset);
    if (node->kind != NODE_SCALAR || !node->text.len) {
        node_report_wrong(node, "a class name", reader->diagnostics);
        return FIELD_VALUE_NULL;
    }
    struct arena *arena = &reader->catalog->arena;
    slice class_name = arena_copy(arena, node->text);
    list_add(&asset->required, arena, (void *)class_name.ptr);
    return field_value_text(class_name);
}

static struct field_value read_item(struct construction_reader *reader, enum value_kind kind,
                                    const struct node *item, struct asset *asset) {
    assert(kind != VALUE_COMPONENTS);
    if (kind == VALUE_LAYERS) return read_layer(reader, item);
    if (kind == VALUE_TAGS) return field_value_text(read_tag(reader, item));
    return read_required(reader, item, asset);
}

static struct field_value read_list(struct construction_reader *reader, enum value_kind kind,
                                    const struct node *node, struct asset *asset) {
    struct arena *arena = &reader->catalog->arena;
    size_t count = 0;
    if (node) count = node->kind == NODE_LIST ? node_count(node->first) : 1;
    struct field_value list = field_value_collection(arena, FORM_LIST, count);
    NODE_EACH_ITEM (item, node, reader->diagnostics)
        field_value_add(&list, arena, NO_SLICE, read_item(reader, kind, item, asset));
    return list;
}

static struct field_value read_tag_map(struct construction_reader *reader, const struct node *node) {
    struct arena *arena = &reader->catalog->arena;
    const struct node *first = node_entries(node, reader->diagnostics);
    struct field_value map = field_value_collection(arena, FORM_MAP, node_count(first));
    NODE_EACH (value, first) {
        slice tag = read_tag(reader, value->key);
        field_value_add(&map, arena, tag, field_value_text_or_null(read_string(reader, value)));
    }
    return map;
}

/* Warns where read_untyped keeps as text what other readers of YAML would not. */
static void check_untyped(const struct node *node, struct diagnostics *diagnostics) {
    NODE_EACH (child, node->first) {
        int64_t whole;
        node_check_merge_key(child, diagnostics);
        if (child->plain && node_parse_based(child->text, &whole))
            diagnose_warning(diagnostics, child->origin,
                             "in a list or map of your own, %.*s is text. Write %" PRId64
                             " for the number, or put the text in quotes.",
                             NODE_ARG(child), whole);
        check_untyped(child, diagnostics);
    }
}

static struct field_value read_collection(struct construction_reader *reader, enum node_kind kind,
                                          const struct node *node) {
    struct arena *arena = &reader->catalog->arena;
    if (!node) return read_untyped(arena, &(struct node){.kind = kind});
    if (node->kind != kind)
        node_report_wrong(node, kind == NODE_MAP ? "a map" : "a list, such as [A, B]", reader->diagnostics);
    check_untyped(node, reader->warnings);
    return read_untyped(arena, node);
}

struct field_value read_value(struct construction_reader *reader, enum value_kind kind,
                              const struct node *node, struct asset *asset) {
    bool flag = false;
    int64_t whole = 0;
    double number = 0;
    if (node_is_null(node)) node = NULL;
    switch (kind) {
    case VALUE_BOOL: node_bool(node, &flag, reader->diagnostics); return field_value_bool(flag);
    case VALUE_INT: node_int(node, &whole, reader->diagnostics); return field_value_int(whole);
    case VALUE_FLOAT:
    case VALUE_SPEED:
        if (node_float(node, &number, reader->diagnostics) && kind == VALUE_SPEED && number < 0)
            node_report_wrong(node, "a speed that is not negative", reader->diagnostics);
        return field_value_float(number);
    case VALUE_STRING: return field_value_text_or_null(read_string(reader, node));
    case VALUE_TAG: return field_value_text_or_null(read_optional_tag(reader, node));
    case VALUE_LIST: return read_collection(reader, NODE_LIST, node);
    case VALUE_MAP: return read_collection(reader, NODE_MAP, node);
    case VALUE_TAG_MAP: return read_tag_map(reader, node);
    default: return read_list(reader, kind, node, asset);
    }
}
