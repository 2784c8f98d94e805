#include "server/config/models/read_construction.h"

#include "server/config/lint/lint_construction.h"
#include "server/config/models/read_assets.h"
#include "server/config/models/read_types.h"

/* The first node of each single value that several files may give. */
struct singles {
    const struct node *settings[SETTINGS_KEYS], *slots[TYPE_COUNT][SLOT_KEYS];
    bool validate;
};

static void agree_on_text(struct construction_reader *reader, const struct node **first,
                          const struct node *node, bool fold) {
    slice text;
    if (!node_text(node, &text, reader->diagnostics)) return;
    slice before = *first ? (*first)->text : text;
    bool same = slice_equal(before, text) || (fold && slice_equal_fold(before, text));
    node_agree(first, node, same, reader->diagnostics);
}

static void read_settings(struct construction_reader *reader, const struct node *node,
                          struct singles *singles) {
    const struct node *keys[SETTINGS_KEYS], **first = singles->settings;
    node_fields(node, settings_keys, keys, reader->diagnostics);
    node_agree_bool(&first[SETTINGS_VALIDATE], keys[SETTINGS_VALIDATE], &singles->validate,
                    reader->diagnostics);
    node_agree_bool(&first[SETTINGS_VERBOSE], keys[SETTINGS_VERBOSE], &reader->catalog->verbose_log,
                    reader->diagnostics);
    agree_on_text(reader, &first[SETTINGS_GAME_MODE], keys[SETTINGS_GAME_MODE], false);
}

static int slot_type(struct construction_reader *reader, const struct node *key) {
    int type = word_index(type_words, key->text);
    if (type >= 0) return type;
    struct suggestion nearest = suggest_for(key->text);
    suggest_consider_words(&nearest, type_words);
    diagnose_error(reader->diagnostics, key->origin,
                   "unknown type '%.*s' for a slot.%s The slots are " TYPE_LIST ".", NODE_ARG(key),
                   suggest_hint(&nearest));
    return -1;
}

static void collect_slots(struct construction_reader *reader, const struct node *node,
                          struct singles *singles) {
    NODE_EACH (slot, node_entries(node, reader->diagnostics)) {
        const struct node *keys[SLOT_KEYS];
        int type = slot_type(reader, slot->key);
        node_fields(slot, slot_keys, keys, reader->diagnostics);
        for (int key = 0; type >= 0 && key < SLOT_KEYS; key++)
            agree_on_text(reader, &singles->slots[type][key], keys[key], key == SLOT_SOURCE);
    }
}

static const struct asset *asset_for_slot(struct construction_reader *reader, const struct node *node,
                                          int type) {
    slice name;
    if (!node || !node_text(node, &name, reader->diagnostics)) return NULL;
    const struct asset *asset = shelf_find(&reader->catalog->assets, name);
    if (!definitions_find(reader, PART_ASSETS, name))
        definitions_report_unknown(reader, PART_ASSETS, node, NULL);
    if (asset && (int)asset->base != type)
        diagnose_error(
            reader->diagnostics, node->origin,
            "'%s' is an asset of the type %s, so it cannot fill the %s slot. Put it in the %s slot.",
            name.ptr, type_words[asset->base], type_words[type], type_words[asset->base]);
    return asset;
}

static void read_slot(struct construction_reader *reader, int type, const struct node *const *keys) {
    struct slot *slot = &reader->catalog->slots[type];
    const struct node *source_node = keys[SLOT_SOURCE], *class_node = keys[SLOT_CLASS];
    int source = SOURCE_DEFAULT;
    slot->asset = asset_for_slot(reader, keys[SLOT_ASSET], type);
    if (type == TYPE_ACTOR && (source_node || class_node)) {
        const struct node *given = source_node ? source_node : class_node;
        diagnose_error(reader->diagnostics, given->key->origin,
                       "the Actor slot has no class source: it takes an 'asset' alone. Remove 'class_source' "
                       "and 'class'.");
        return;
    }
    if (source_node && !node_word(source_node, class_source_words, &source, reader->diagnostics)) return;
    slot->source = (enum class_source)source;
    lint_construction_class(reader, class_node);
    bool has_class = class_node && class_node->text.len;
    if (source_node && source != SOURCE_DEFAULT && !has_class)
        diagnose_warning(reader->warnings, source_node->origin,
                         "the %s slot has the class source '%s' but no class. Add 'class'.", type_words[type],
                         class_source_words[source]);
    else if (source == SOURCE_DEFAULT && has_class)
        diagnose_warning(reader->warnings, class_node->origin,
                         "the %s slot has a class, which its 'default' class source ignores. Set "
                         "'class_source' to native or blueprint.",
                         type_words[type]);
    else if (has_class)
        slot->class_name = arena_copy(&reader->catalog->arena, class_node->text);
}

static void read_classes(struct construction_reader *reader) {
    const struct list *all = &reader->definitions[PART_CLASSES].items;
    for (size_t i = 0; i < all->count; i++) {
        struct definition *definition = all->items[i];
        slice parent;
        if (node_text(definition->body, &parent, reader->diagnostics))
            definition->parent = definitions_find(reader, PART_CLASSES, parent);
    }
    definitions_cut_cycles(reader, PART_CLASSES);
}

static void read_game_mode(struct construction_reader *reader, const struct node *node) {
    if (!node) return;
    reader->catalog->default_game_mode = arena_copy(&reader->catalog->arena, node->text);
    bool descends = slice_is(node->text, "GameMode");
    for (const struct definition *at = definitions_find(reader, PART_CLASSES, node->text); at;
         at = at->parent)
        if (slice_is(at->body->text, "GameMode")) descends = true;
    if (!descends)
        diagnose_warning(reader->warnings, node->origin,
                         "the default_game_mode '%.*s' does not descend from GameMode in 'classes'. List it "
                         "there with its parent.",
                         NODE_ARG(node));
}

static void read_profile(struct construction_reader *reader, const struct definition *definition) {
    struct catalog *catalog = reader->catalog;
    struct profile *profile = catalog_add(catalog, &catalog->profiles, definition->name, sizeof *profile);
    if (!profile || node_is_null(definition->body)) return;
    profile->capabilities =
        arena_alloc(&catalog->arena, (node_count(definition->body->first) + 1) * sizeof(slice));
    NODE_EACH_ITEM (item, definition->body, reader->diagnostics) {
        struct name tag;
        if (node_tag(item, &tag, reader->diagnostics) && profile->capabilities)
            profile->capabilities[profile->count++] = arena_copy(&catalog->arena, name_slice(&tag));
    }
}

static void read_level(struct construction_reader *reader, const struct definition *definition) {
    struct level *level =
        catalog_add(reader->catalog, &reader->catalog->levels, definition->name, sizeof *level);
    if (!level) return;
    NODE_EACH (value, node_entries(definition->body, reader->diagnostics)) {
        int type = slot_type(reader, value->key);
        if (type >= 0) level->overrides[type] = asset_for_slot(reader, value, type);
    }
}

static void collect(struct construction_reader *reader, const struct node *mapping, struct singles *singles) {
    const struct node *parts[PART_KEYS];
    node_fields(mapping, part_keys, parts, reader->diagnostics);
    read_settings(reader, parts[PART_SETTINGS], singles);
    collect_slots(reader, parts[PART_SLOTS], singles);
    for (int part = PART_ASSETS; part < PART_KEYS; part++) definitions_add(reader, part, parts[part]);
    if (!node_is_null(parts[PART_CLASSES])) reader->lists_classes = true;
}

void read_construction(const struct list *mappings, bool always_warn, struct catalog *catalog,
                       struct diagnostics *diagnostics) {
    struct construction_reader reader = {.catalog = catalog, .diagnostics = diagnostics};
    struct singles singles = {.validate = true};
    struct diagnostics unwanted = {0};
    for (size_t i = 0; i < mappings->count; i++) collect(&reader, mappings->items[i], &singles);
    reader.warnings = &unwanted;
    if (singles.validate || always_warn) reader.warnings = diagnostics;
    read_classes(&reader);
    read_types(&reader);
    read_assets(&reader);
    for (int type = 0; type < TYPE_COUNT; type++) read_slot(&reader, type, singles.slots[type]);
    read_game_mode(&reader, singles.settings[SETTINGS_GAME_MODE]);
    const struct list *profiles = &reader.definitions[PART_PROFILES].items,
                      *levels = &reader.definitions[PART_LEVELS].items;
    for (size_t i = 0; i < profiles->count; i++) read_profile(&reader, profiles->items[i]);
    for (size_t i = 0; i < levels->count; i++) read_level(&reader, levels->items[i]);
    lint_construction(&reader);

    if (reader.scratch.failed || reader.look.failed) catalog->arena.failed = true;
    for (int part = 0; part < PART_KEYS; part++) table_free(&reader.definitions[part].index);
    buffer_free(&reader.look);
    arena_free(&reader.scratch);
    diagnostics_free(&unwanted);
}
