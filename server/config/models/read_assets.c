#include "server/config/models/read_assets.h"

#include "server/config/lint/lint_construction.h"
#include "server/config/lint/spelling.h"
#include "server/config/models/read_value.h"

#define MOST_FIELDS 1024
/* Every asset holds all of its type's defaults, so small files could otherwise ask for much memory. */
#define MOST_FIELDS_SIZE (64 * MIB)

struct field {
    slice name;
    enum value_kind kind;
    bool required, builtin;
    const struct field_value *unset; /* the default, in the catalog's arena */
    const struct field *before;      /* the type's previous field, its own or inherited */
};

struct asset_type {
    enum base_type base;
    const struct field *last;
    size_t field_count;
};

static const struct field *find_field(const struct asset_type *type, slice name) {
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
    else if (slice_is(name->text, "type") || find_field(type, name->text))
        diagnose_error(diagnostics, name->origin,
                       "the field '%.*s' is defined twice: the type that this one extends has it. Rename it.",
                       NODE_ARG(name));
    else
        add_field(reader, type, field, unset);
}

static const struct node *entry_of(const struct node *mapping, const char *key) {
    NODE_EACH (value, node_first_if(mapping, NODE_MAP))
        if (slice_equal_fold(value->key->text, slice_of(key))) return value;
    return NULL;
}

/* NULL if the name is missing or unknown, which is reported, or names a type that had errors. */
static const struct asset_type *named_type(struct construction_reader *reader, const struct definition *user,
                                           const char *key) {
    const struct node *node = entry_of(user->body, key);
    slice name;
    if (node_is_null(node))
        diagnose_error(reader->diagnostics, user->body->key->origin,
                       "'%s' needs '%s', such as '%s: Character'.", user->name.ptr, key, key);
    if (!node_text(node, &name, reader->diagnostics)) return NULL;
    int builtin = word_index(type_words, name);
    if (builtin >= 0) return reader->builtin_types[builtin];
    const struct definition *studio = definitions_find(reader, PART_TYPES, name);
    if (studio) return studio->type;
    definitions_report_unknown(reader, PART_TYPES, node);
    return NULL;
}

static void read_type(struct construction_reader *reader, struct definition *definition) {
    const struct node *keys[STUDIO_KEYS];
    node_fields(definition->body, studio_keys, keys, reader->diagnostics);
    const struct asset_type *parent = named_type(reader, definition, "extends");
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
    *definition->type = type;
    studio->base = type.base;
}

void read_types(struct construction_reader *reader) {
    const struct list *all = &reader->definitions[PART_TYPES].items;
    for (int base = 0; base < TYPE_COUNT; base++)
        reader->builtin_types[base] = make_builtin(reader, (enum base_type)base);
    for (size_t i = 0; i < all->count; i++) {
        struct definition *definition = all->items[i];
        const struct node *parent = entry_of(definition->body, "extends");
        if (parent) definition->parent = definitions_find(reader, PART_TYPES, parent->text);
    }
    definitions_cut_cycles(reader, PART_TYPES);
    /* Parents first, without recursion: a chain may be as long as the files allow. `walk` is cleared on the
     * way. */
    struct list chain = {0};
    for (size_t i = 0; i < all->count; i++) {
        for (struct definition *at = all->items[i]; at && at->walk; at = at->parent) {
            at->walk = 0;
            list_add(&chain, &reader->scratch, at);
        }
        while (chain.count) read_type(reader, chain.items[--chain.count]);
    }
}

static void report_unknown_field(struct construction_reader *reader, const struct asset *asset,
                                 const struct asset_type *type, const struct node *key) {
    struct suggestion nearest = suggest_for(key->text);
    if (diagnostics_may_suggest(reader->diagnostics, type->field_count))
        for (const struct field *field = type->last; field; field = field->before)
            suggest_consider(&nearest, field->name);
    diagnose_error(reader->diagnostics, key->origin, "unknown field '%.*s' for the type %s.%s", NODE_ARG(key),
                   asset->type_name.ptr,
                   nearest.best.len ? suggest_hint(&nearest)
                                    : " Declare it in a studio type that extends this one.");
}

/* Fills in this field and those before it. */
static void fill_fields(struct construction_reader *reader, const struct field *field,
                        const struct table *given, struct asset *asset, struct origin origin) {
    if (!field) return;
    fill_fields(reader, field->before, given, asset, origin);
    const struct node *value = table_find(given, field->name);
    if (!node_is_null(value))
        field_value_add(&asset->fields, &reader->catalog->arena, field->unset->key,
                        read_value(reader, field->kind, value, asset));
    else if (!field->required)
        field_value_share(&asset->fields, field->unset);
    else
        diagnose_error(reader->diagnostics, origin,
                       "the asset '%s' is missing the required field '%s'. Add it.", asset->name.ptr,
                       field->name.ptr);
}

static void check_save(struct construction_reader *reader, const struct asset *asset,
                       const struct table *given) {
    const struct node *save = table_find(given, slice_of("save")),
                      *domain = table_find(given, slice_of("save_domain"));
    struct diagnostics reported_already = {0};
    bool saves = false;
    if (node_bool(save, &saves, &reported_already) && saves && (node_is_null(domain) || !domain->text.len))
        diagnose_warning(reader->warnings, save->key->origin,
                         "the asset '%s' has 'save' but no 'save_domain'. Give it one.", asset->name.ptr);
    diagnostics_free(&reported_already);
}

static void read_asset(struct construction_reader *reader, const struct definition *definition) {
    const struct node *first = node_entries(definition->body, reader->diagnostics),
                      *type_node = entry_of(definition->body, "type");
    const struct asset_type *type = named_type(reader, definition, "type");
    if (!type || !type_node) return;
    struct catalog *catalog = reader->catalog;
    struct asset *asset = catalog_add(catalog, &catalog->assets, definition->name, sizeof *asset);
    if (!asset) return;
    asset->base = type->base;
    asset->type_name = arena_copy(&catalog->arena, type_node->text);
    struct table given = {0};
    NODE_EACH (value, first) {
        if (value == type_node) continue;
        const struct field *field = find_field(type, value->key->text);
        if (!field) {
            report_unknown_field(reader, asset, type, value->key);
            continue;
        }
        lint_construction_field(reader, field->kind, field->builtin, value);
        if (!table_put(&given, value->key->text, (void *)value)) reader->scratch.failed = true;
    }
    asset->fields = field_value_collection(&catalog->arena, FORM_MAP, type->field_count);
    fill_fields(reader, type->last, &given, asset, definition->body->key->origin);
    reader->fields_size += field_value_size(&asset->fields) + type->field_count;
    check_save(reader, asset, &given);
    table_free(&given);
}

void read_assets(struct construction_reader *reader) {
    const struct list *all = &reader->definitions[PART_ASSETS].items;
    for (size_t i = 0; i < all->count; i++) {
        const struct definition *definition = all->items[i];
        read_asset(reader, definition);
        if (reader->fields_size <= MOST_FIELDS_SIZE) continue;
        diagnose_error(
            reader->diagnostics, definition->body->key->origin,
            "with their defaults filled in, the assets pass the limit of 64 MiB. Use smaller defaults.");
        return;
    }
}
