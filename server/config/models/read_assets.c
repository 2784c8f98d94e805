#include "server/config/models/read_assets.h"

#include "server/config/lint/lint_construction.h"
#include "server/config/models/read_components.h"
#include "server/config/models/read_types.h"
#include "server/config/models/read_value.h"

#define MOST_ANCESTORS 32
/* Every asset holds all that it inherits, so small files could otherwise ask for much memory. */
#define MOST_FIELDS_SIZE (64 * MIB)

/* An asset that was read, and is not yet in the catalog. */
struct draft {
    struct asset asset;
    const struct asset_type *type;
    size_t ancestors;
    bool saves_nowhere;
};

static void report_unknown_field(struct construction_reader *reader, const struct asset *asset,
                                 const struct asset_type *type, const struct node *key) {
    struct suggestion nearest = suggest_for(key->text);
    suggest_consider(&nearest, slice_of("extends"));
    if (diagnostics_may_suggest(reader->diagnostics, type->field_count))
        for (const struct field *field = type->last; field; field = field->before)
            suggest_consider(&nearest, field->name);
    diagnose_error(reader->diagnostics, key->origin, "unknown field '%.*s' for the type %s.%s", NODE_ARG(key),
                   asset->type_name.ptr,
                   nearest.best.len ? suggest_hint(&nearest)
                                    : " Declare it in a studio type that extends this one.");
}

static const struct field_value *inherited_value(const struct asset *parent, const struct field *field) {
    if (!parent || field->index >= parent->fields.count) return NULL;
    return parent->fields.items[field->index];
}

/* Components merge by name and maps by key, and the rest replaces what is inherited, if anything is. */
static struct field_value read_given(struct construction_reader *reader, enum value_kind kind,
                                     const struct node *node, struct asset *asset,
                                     const struct field_value *inherited) {
    if (kind == VALUE_COMPONENTS) return read_components(reader, node, asset, inherited);
    struct field_value value = read_value(reader, kind, node, asset);
    if (!inherited) return value;
    return field_value_merge(&reader->catalog->arena, inherited, &value, kind == VALUE_TAG_MAP);
}

/* Fills in this field and those before it. */
static void fill_fields(struct construction_reader *reader, const struct field *field,
                        const struct table *given, struct asset *asset, struct origin origin) {
    if (!field) return;
    fill_fields(reader, field->before, given, asset, origin);
    const struct asset *parent = asset->parent;
    const struct node *value = table_find(given, field->name);
    const struct field_value *inherited = inherited_value(parent, field);
    if (inherited && !value) {
        field_value_share(&asset->fields, inherited);
        if (field->kind == VALUE_COMPONENTS) asset->components = parent->components;
        if (field->kind == VALUE_STRINGS) asset->required = parent->required;
    } else if (node_is_null(value)) {
        field_value_share(&asset->fields, field->unset);
        if (field->required)
            diagnose_error(reader->diagnostics, origin,
                           "the asset '%s' is missing the required field '%s'. Add it.", asset->name.ptr,
                           field->name.ptr);
    } else {
        field_value_add(&asset->fields, &reader->catalog->arena, field->unset->key,
                        read_given(reader, field->kind, value, asset, inherited));
    }
}

static const struct field_value *builtin_value(const struct draft *draft, const char *name) {
    const struct field_value *fields = &draft->asset.fields;
    for (size_t i = 0; i < fields->count; i++)
        if (slice_is(fields->items[i]->key, name)) return fields->items[i];
    return NULL;
}

static void check_save(struct construction_reader *reader, struct draft *draft, const struct draft *parent,
                       const struct table *given) {
    const struct field_value *save = builtin_value(draft, "save"),
                             *domain = builtin_value(draft, "save_domain");
    if (!save || !domain) return; /* memory ran out */
    draft->saves_nowhere = save->flag && domain->form == FORM_NULL;
    if (!draft->saves_nowhere || (parent && parent->saves_nowhere)) return;
    const struct node *cause = table_find(given, slice_of("save")),
                      *domain_node = table_find(given, slice_of("save_domain"));
    if (!node_is_null(domain_node) && domain_node->text.len) return; /* it is no tag, which was reported */
    if (!cause) cause = domain_node;
    if (cause)
        diagnose_warning(reader->warnings, cause->key->origin,
                         "the asset '%s' has 'save' but no 'save_domain'. Give it one.",
                         draft->asset.name.ptr);
}

/* The entry that names an asset's parent, or NULL. A field of that name in the `type` that the asset gives
 * stays a field. */
static const struct node *extends_entry(const struct construction_reader *reader, const struct node *body) {
    const struct node *entry = definitions_entry(body, "extends");
    if (!entry) return NULL;
    const struct node *type_node = definitions_entry(body, "type");
    if (node_is_null(type_node)) return entry;
    const struct asset_type *type = asset_type_find(reader, type_node->text);
    if (!type || asset_type_field(type, entry->key->text)) return NULL;
    return entry;
}

/* NULL after an error, which is reported here unless it is an ancestor's or a cycle. */
static const struct draft *named_parent(struct construction_reader *reader,
                                        const struct definition *definition, const struct node *extends) {
    if (extends->kind != NODE_SCALAR) {
        node_report_wrong(extends, "the name of one asset", reader->diagnostics);
        return NULL;
    }
    slice name = extends->text;
    if (!definitions_find(reader, PART_ASSETS, name)) {
        if (asset_type_find(reader, name))
            diagnose_error(reader->diagnostics, extends->origin,
                           "'%s' is a type, and an asset extends another asset. Write 'type: %s'.", name.ptr,
                           name.ptr);
        else
            definitions_report_unknown(reader, PART_ASSETS, extends, definition);
    }
    const struct draft *parent = definition->parent ? definition->parent->draft : NULL;
    if (!parent || parent->ancestors < MOST_ANCESTORS) return parent;
    diagnose_error(
        reader->diagnostics, extends->origin,
        "the asset '%s' passes the limit of %d ancestors. Extend one nearer the start of the chain.",
        definition->name.ptr, MOST_ANCESTORS);
    return NULL;
}

/* False if the asset has no usable type. */
static bool choose_type(struct construction_reader *reader, const struct definition *definition,
                        const struct draft *parent, struct draft *draft) {
    const struct node *node = definitions_entry(definition->body, "type");
    if (parent && node_is_null(node)) {
        draft->type = parent->type;
        draft->asset.type_name = parent->asset.type_name;
        return true;
    }
    draft->type = asset_type_named(reader, definition, "type");
    if (!draft->type || !node) return false;
    draft->asset.type_name = arena_copy(&reader->catalog->arena, node->text);
    if (!parent || asset_type_descends(draft->type, parent->type)) return true;
    diagnose_error(
        reader->diagnostics, node->origin,
        "'%s' extends '%s', so its type must be %s or one that extends it, and %.*s is neither. Remove "
        "'type' to inherit it.",
        definition->name.ptr, parent->asset.name.ptr, parent->asset.type_name.ptr, NODE_ARG(node));
    return false;
}

static void read_asset(struct construction_reader *reader, struct definition *definition) {
    const struct node *first = node_entries(definition->body, reader->diagnostics),
                      *type_node = definitions_entry(definition->body, "type"),
                      *extends = extends_entry(reader, definition->body);
    const struct draft *parent = NULL;
    if (!node_is_null(extends)) {
        parent = named_parent(reader, definition, extends);
        if (!parent) return;
    }
    struct draft *draft = arena_alloc(&reader->scratch, sizeof *draft);
    if (!draft || !choose_type(reader, definition, parent, draft)) return;
    definition->draft = draft;
    if (parent) draft->ancestors = parent->ancestors + 1;
    const struct asset_type *type = draft->type;
    struct asset *asset = &draft->asset;
    asset->name = definition->name;
    asset->base = type->base;
    if (parent) asset->parent = &parent->asset;
    struct table given = {0};
    NODE_EACH (value, first) {
        if (value == type_node || value == extends) continue;
        const struct field *field = asset_type_field(type, value->key->text);
        if (!field) {
            report_unknown_field(reader, asset, type, value->key);
            continue;
        }
        lint_construction_field(reader, field->kind, field->builtin, value);
        if (!table_put(&given, value->key->text, (void *)value)) reader->scratch.failed = true;
    }
    asset->fields = field_value_collection(&reader->catalog->arena, FORM_MAP, type->field_count);
    fill_fields(reader, type->last, &given, asset, definition->body->key->origin);
    reader->fields_size += field_value_size(&asset->fields) + type->field_count;
    check_save(reader, draft, parent, &given);
    table_free(&given);
}

/* In the order written, which may put a parent after its children. */
static void add_to_catalog(struct catalog *catalog, const struct list *definitions) {
    for (size_t i = 0; i < definitions->count; i++) {
        const struct draft *draft = ((const struct definition *)definitions->items[i])->draft;
        if (!draft) continue;
        struct asset *asset = catalog_add(catalog, &catalog->assets, draft->asset.name, sizeof *asset);
        if (!asset) break;
        slice name = asset->name;
        *asset = draft->asset;
        asset->name = name;
    }
    /* Until here, each parent is a draft in the scratch arena. */
    for (size_t i = 0; i < catalog->assets.items.count; i++) {
        struct asset *asset = catalog->assets.items.items[i];
        if (asset->parent) asset->parent = shelf_find(&catalog->assets, asset->parent->name);
    }
}

void read_assets(struct construction_reader *reader) {
    const struct list *all = &reader->definitions[PART_ASSETS].items;
    for (size_t i = 0; i < all->count; i++) {
        struct definition *definition = all->items[i];
        const struct node *extends = extends_entry(reader, definition->body);
        if (!node_is_null(extends)) definition->parent = definitions_find(reader, PART_ASSETS, extends->text);
    }
    definitions_cut_cycles(reader, PART_ASSETS);
    struct list ordered = definitions_parents_first(reader, PART_ASSETS);
    for (size_t i = 0; i < ordered.count; i++) {
        struct definition *definition = ordered.items[i];
        read_asset(reader, definition);
        if (reader->fields_size <= MOST_FIELDS_SIZE) continue;
        diagnose_error(
            reader->diagnostics, definition->body->key->origin,
            "with their defaults and inherited values filled in, the assets pass the limit of 64 MiB. "
            "Make those smaller.");
        break;
    }
    add_to_catalog(reader->catalog, all);
}
