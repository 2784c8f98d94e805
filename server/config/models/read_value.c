#include "server/config/models/read_value.h"

#include <inttypes.h>

void pack_untyped(struct buffer *out, const struct node *node) {
    int64_t whole;
    double number;
    bool yes = slice_equal_fold(node->text, slice_of("true"));
    if (node->kind != NODE_SCALAR) {
        (node->kind == NODE_MAP ? pack_map : pack_array)(out, node_count(node->first));
        NODE_EACH (child, node->first) {
            if (child->key) pack_slice(out, child->key->text);
            pack_untyped(out, child);
        }
    } else if (node_is_null(node))
        pack_nil(out);
    else if (node->plain && (yes || slice_equal_fold(node->text, slice_of("false"))))
        pack_bool(out, yes);
    else if (node->plain && slice_to_int(node->text, &whole))
        pack_int(out, whole);
    else if (node->plain && node_parse_float(node->text, &number))
        pack_double(out, number);
    else
        pack_slice(out, node->text);
}

static slice read_string(struct construction_reader *reader, const struct node *node) {
    slice text = NO_SLICE;
    node_text(node, &text, reader->diagnostics);
    return text;
}

static slice read_tag(struct construction_reader *reader, const struct node *node, struct name *tag) {
    bool unset = !node || node_is_null(node) || (node->kind == NODE_SCALAR && !node->text.len);
    return !unset && node_tag(node, tag, reader->diagnostics) ? name_slice(tag) : NO_SLICE;
}

static void check_component(struct construction_reader *reader, const struct node *node,
                            struct component *component) {
    slice class_name = component->class_name;
    bool known =
        definitions_find(reader, PART_CLASSES, class_name) || word_index(type_words, class_name) >= 0;
    component->invalid_class = !class_name.len || (reader->lists_classes && !known);
    if (!class_name.len)
        diagnose_warning(reader->warnings, node->origin,
                         "this component has no class, so it is never injected. Give it one.");
    else if (component->invalid_class)
        diagnose_warning(
            reader->warnings, node->origin,
            "the component class '%s' is not among 'classes', so it is never injected. List it there.",
            class_name.ptr);
    if (component->client_only && component->server_only)
        diagnose_warning(
            reader->warnings, node->origin,
            "the component '%s' is both client_only and server_only, so every role gets it. Keep one.",
            component->name.ptr);
}

static void read_component(struct construction_reader *reader, const struct node *node, struct asset *asset) {
    struct arena *arena = &reader->catalog->arena;
    struct component *component = arena_alloc(arena, sizeof *component);
    if (!component || !list_add(&asset->components, arena, component)) return;
    if (node->kind != NODE_MAP) {
        node_report_wrong(node, "a component, such as {class: Health}", reader->diagnostics);
        return;
    }
    const struct node *fields[COMPONENT_KEYS];
    struct name tag;
    node_fields(node, component_keys, fields, reader->diagnostics);
    slice name = read_string(reader, fields[COMPONENT_NAME]);
    component->class_name = arena_copy(arena, read_string(reader, fields[COMPONENT_CLASS]));
    component->name = name.len ? arena_copy(arena, name) : component->class_name;
    component->capability = arena_copy(arena, read_tag(reader, fields[COMPONENT_CAPABILITY], &tag));
    node_bool(fields[COMPONENT_CLIENT_ONLY], &component->client_only, reader->diagnostics);
    node_bool(fields[COMPONENT_SERVER_ONLY], &component->server_only, reader->diagnostics);
    check_component(reader, node, component);
    struct map map = map_open(&reader->packed);
    map_slice(map, "class", component->class_name);
    map_slice(map, "name", component->name);
    map_optional(map, "capability", component->capability);
    map_bool(map, "client_only", component->client_only);
    map_bool(map, "server_only", component->server_only);
}

static void read_layer(struct construction_reader *reader, const struct node *node) {
    const struct node *fields[LAYER_KEYS];
    node_fields(node, layer_keys, fields, reader->diagnostics);
    static const enum value_kind kinds[LAYER_KEYS] = {VALUE_STRING, VALUE_INT, VALUE_TAG};
    pack_map(&reader->packed, LAYER_KEYS);
    for (size_t i = 0; i < LAYER_KEYS; i++) {
        pack_text(&reader->packed, layer_keys[i]);
        read_value(reader, kinds[i], fields[i], NULL);
    }
}

static void read_item(struct construction_reader *reader, enum value_kind kind, const struct node *item,
                      struct asset *asset) {
    struct arena *arena = &reader->catalog->arena;
    struct name tag;
    if (kind == VALUE_COMPONENTS)
        read_component(reader, item, asset);
    else if (kind == VALUE_LAYERS)
        read_layer(reader, item);
    else if (kind == VALUE_TAGS)
        pack_slice(&reader->packed, node_tag(item, &tag, reader->diagnostics) ? name_slice(&tag) : NO_SLICE);
    else if (item->kind != NODE_SCALAR || !item->text.len)
        node_report_wrong(item, "a class name", reader->diagnostics);
    else {
        pack_slice(&reader->packed, item->text);
        list_add(&asset->required, arena, (void *)arena_copy(arena, item->text).ptr);
    }
}

static void read_list(struct construction_reader *reader, enum value_kind kind, const struct node *node,
                      struct asset *asset) {
    const struct node *first = node_items(node, reader->diagnostics);
    size_t count = first == node ? first != NULL : node_count(first);
    pack_array(&reader->packed, count);
    for (const struct node *item = first; count; count--, item = item->next)
        read_item(reader, kind, item, asset);
}

static void read_tag_map(struct construction_reader *reader, const struct node *node) {
    const struct node *first = node_entries(node, reader->diagnostics);
    pack_map(&reader->packed, node_count(first));
    NODE_EACH (value, first) {
        struct name tag;
        pack_slice(&reader->packed,
                   node_tag(value->key, &tag, reader->diagnostics) ? name_slice(&tag) : NO_SLICE);
        pack_optional(&reader->packed, read_string(reader, value));
    }
}

/* Warns where pack_untyped keeps as text what other readers of YAML would not. */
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

static void read_collection(struct construction_reader *reader, enum node_kind kind,
                            const struct node *node) {
    if (node && node->kind != kind)
        node_report_wrong(node, kind == NODE_MAP ? "a map" : "a list, such as [A, B]", reader->diagnostics);
    if (node) check_untyped(node, reader->warnings);
    pack_untyped(&reader->packed, node ? node : &(struct node){.kind = kind});
}

void read_value(struct construction_reader *reader, enum value_kind kind, const struct node *node,
                struct asset *asset) {
    struct buffer *out = &reader->packed;
    bool flag = false;
    int64_t whole = 0;
    double number = 0;
    struct name tag;
    if (node_is_null(node)) node = NULL;
    switch (kind) {
    case VALUE_BOOL:
        node_bool(node, &flag, reader->diagnostics);
        pack_bool(out, flag);
        break;
    case VALUE_INT:
        node_int(node, &whole, reader->diagnostics);
        pack_int(out, whole);
        break;
    case VALUE_FLOAT:
    case VALUE_SPEED:
        if (node_float(node, &number, reader->diagnostics) && kind == VALUE_SPEED && number < 0)
            node_report_wrong(node, "a speed that is not negative", reader->diagnostics);
        pack_double(out, number);
        break;
    case VALUE_STRING: pack_optional(out, read_string(reader, node)); break;
    case VALUE_TAG: pack_optional(out, read_tag(reader, node, &tag)); break;
    case VALUE_LIST: read_collection(reader, NODE_LIST, node); break;
    case VALUE_MAP: read_collection(reader, NODE_MAP, node); break;
    case VALUE_TAG_MAP: read_tag_map(reader, node); break;
    default: read_list(reader, kind, node, asset);
    }
}
