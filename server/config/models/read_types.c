#include "server/config/models/read_types.h"

#include "server/config/lint/lint_construction.h"
#include "server/config/lint/spelling.h"
#include "server/config/models/read_value.h"

#define MOST_FIELDS 1024

/* The skips have skew-binary lengths, so that asset_type_descends takes logarithmic time in a chain of any
 * length. */
static void set_parent(struct asset_type *type, const struct asset_type *parent) {
    const struct asset_type *far = parent->far;
    type->parent = parent;
    type->depth = parent->depth + 1;
    type->far = parent->depth - far->depth == far->depth - far->far->depth ? far->far : parent;
}

bool asset_type_descends(const struct asset_type *type, const struct asset_type *ancestor) {
    while (type->depth > ancestor->depth)
        type = type->far->depth >= ancestor->depth ? type->far : type->parent;
    return type == ancestor;
}

const struct field *asset_type_field(const struct asset_type *type, slice name) {
    const struct field *field = type->last;
    while (field && !slice_equal(field->name, name)) field = field->before;
    return field;
}

static void add_field(struct construction_reader *reader, struct asset_type *type, struct field field,
                      struct field_value unset) {
    struct field *added = arena_alloc(&reader->scratch, sizeof *added);
    struct field_value *kept = arena_alloc(&reader->catalog->arena, sizeof *kept);
    if (!added || !kept) return;
    *kept = unset;
    kept->key = arena_copy(&reader->catalog->arena, field.name);
    *added = field;
    added->unset = kept;
    added->index = type->field_count;
    added->before = type->last;
    type->last = added;
    type->field_count++;
}

static struct field_value builtin_default(struct construction_reader *reader,
                                          const struct builtin_field *field, unsigned type_bit) {
    if (!(field->defaults & type_bit)) return read_value(reader, field->kind, NULL, NULL);
    if (field->kind == VALUE_BOOL) return field_value_bool(true);
    return field_value_float(field->number);
}

static struct asset_type *make_builtin(struct construction_reader *reader, enum base_type base) {
    struct asset_type *type = arena_alloc(&reader->scratch, sizeof *type);
    if (!type) return NULL;
    type->base = base;
    type->far = type;
    unsigned type_bit = 1U << base;
    for (const struct builtin_field *builtin = builtin_fields; builtin->name; builtin++) {
        if (!(builtin->types & type_bit)) continue;
        struct field field = {.name = slice_of(builtin->name), .kind = builtin->kind, .builtin = true};
        add_field(reader, type, field, builtin_default(reader, builtin, type_bit));
    }
    return type;
}

static void read_declaration(struct construction_reader *reader, struct asset_type *type,
                             const struct node *node) {
    struct diagnostics *diagnostics = reader->diagnostics;
    const struct node *keys[DECLARATION_KEYS], *name = node->key;
    struct field field = {.name = name->text};
    int kind = VALUE_STRING;
    node_fields(node, declaration_keys, keys, diagnostics);
    if (node_is_null(keys[DECLARATION_TYPE]))
        diagnose_error(diagnostics, name->origin,
                       "the field '%.*s' needs a 'type': bool, int, float, string, tag, list or map.",
                       NODE_ARG(name));
    else if (!node_word(keys[DECLARATION_TYPE], value_kind_words, &kind, diagnostics))
        kind = VALUE_STRING;
    field.kind = (enum value_kind)kind;
    node_bool(keys[DECLARATION_REQUIRED], &field.required, diagnostics);
    if (field.required && !node_is_null(keys[DECLARATION_DEFAULT]))
        diagnose_error(diagnostics, name->origin,
                       "the field '%.*s' is required, so its default would never be used. Keep one.",
                       NODE_ARG(name));
    spelling_check_name(name, reader->warnings);
    lint_construction_field(reader, field.kind, false, keys[DECLARATION_DEFAULT]);
    bool is_number = kind == VALUE_INT || kind == VALUE_FLOAT;
    struct field_value unset = FIELD_VALUE_NULL;
    if (!is_number || !node_is_null(keys[DECLARATION_DEFAULT]))
        unset = read_value(reader, field.kind, keys[DECLARATION_DEFAULT], NULL);
    if (type->field_count == MOST_FIELDS)
        diagnose_error(diagnostics, name->origin, "this type passes the limit of %d fields.", MOST_FIELDS);
    else if (slice_is(name->text, "type") || asset_type_field(type, name->text))
        diagnose_error(diagnostics, name->origin,
                       "the field '%.*s' is defined twice: the type that this one extends has it. Rename it.",
                       NODE_ARG(name));
    else
        add_field(reader, type, field, unset);
}

const struct asset_type *asset_type_find(const struct construction_reader *reader, slice name) {
    int builtin = word_index(type_words, name);
    if (builtin >= 0) return reader->builtin_types[builtin];
    const struct definition *studio = definitions_find(reader, PART_TYPES, name);
    return studio ? studio->type : NULL;
}

const struct asset_type *asset_type_named(struct construction_reader *reader, const struct definition *user,
                                          const char *key) {
    const struct node *node = definitions_entry(user->body, key);
    slice name;
    if (node_is_null(node))
        diagnose_error(reader->diagnostics, user->body->key->origin,
                       "'%s' needs '%s', such as '%s: Character'.", user->name.ptr, key, key);
    if (!node_text(node, &name, reader->diagnostics)) return NULL;
    const struct asset_type *type = asset_type_find(reader, name);
    if (!type && !definitions_find(reader, PART_TYPES, name))
        definitions_report_unknown(reader, PART_TYPES, node, user);
    return type;
}

static void read_type(struct construction_reader *reader, struct definition *definition) {
    const struct node *keys[STUDIO_KEYS];
    node_fields(definition->body, studio_keys, keys, reader->diagnostics);
    const struct asset_type *parent = asset_type_named(reader, definition, "extends");
    struct asset_type type = {0};
    if (parent) type = *parent;
    NODE_EACH (field, node_entries(keys[STUDIO_FIELDS], reader->diagnostics))
        read_declaration(reader, &type, field);
    if (!parent) return;
    struct studio_type *studio =
        catalog_add(reader->catalog, &reader->catalog->types, definition->name, sizeof *studio);
    if (!studio) return;
    definition->type = arena_alloc(&reader->scratch, sizeof type);
    if (!definition->type) return;
    set_parent(&type, parent);
    *definition->type = type;
    studio->base = type.base;
}

void read_types(struct construction_reader *reader) {
    const struct list *all = &reader->definitions[PART_TYPES].items;
    for (int base = 0; base < TYPE_COUNT; base++)
        reader->builtin_types[base] = make_builtin(reader, (enum base_type)base);
    for (size_t i = 0; i < all->count; i++) {
        struct definition *definition = all->items[i];
        const struct node *parent = definitions_entry(definition->body, "extends");
        if (parent) definition->parent = definitions_find(reader, PART_TYPES, parent->text);
    }
    definitions_cut_cycles(reader, PART_TYPES);
    struct list ordered = definitions_parents_first(reader, PART_TYPES);
    for (size_t i = 0; i < ordered.count; i++) read_type(reader, ordered.items[i]);
}
