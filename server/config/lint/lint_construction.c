#include "server/config/lint/lint_construction.h"

#include "server/config/lint/lookalike.h"
#include "server/config/lint/spelling.h"

/* The first spelling of each of some names, by its look. */
struct looks {
    struct table first; /* const struct node */
    bool ignores_case;
};

static bool is_text(const struct node *node) {
    return node && node->kind == NODE_SCALAR && node->text.len;
}

static bool has_space(const struct node *node) {
    return strchr(node->text.ptr, ' ') != NULL;
}

static void take(struct construction_reader *reader, struct list *list, const struct node *node) {
    list_add(list, &reader->scratch, (void *)node);
}

static void put(struct construction_reader *reader, struct table *table, slice key, const void *value) {
    if (!table_put(table, key, (void *)value)) reader->scratch.failed = true;
}

/* The first name with this one's look, which may be itself. */
static const struct node *first_with_look(struct construction_reader *reader, struct looks *looks,
                                          const struct node *name) {
    reader->look.len = 0;
    lookalike_fold(slice_trim(name->text), &reader->look);
    slice look = buffer_slice(&reader->look);
    if (!look.len) return name;
    const struct node *first = table_find(&looks->first, look);
    if (first) return first;
    put(reader, &looks->first, arena_copy(&reader->scratch, look), name);
    return name;
}

static void check_look(struct construction_reader *reader, struct looks *looks, const struct node *name) {
    const struct node *first = first_with_look(reader, looks, name);
    if (slice_equal(first->text, name->text)) return;
    if (looks->ignores_case && slice_equal_fold(slice_trim(first->text), slice_trim(name->text))) return;
    lookalike_report(reader->warnings, name->text, name->origin, first->text, first->origin);
}

/* Returns whether the tag was taken in, having no slip of its own. */
static bool take_tag(struct construction_reader *reader, const struct node *tag) {
    struct name normal;
    if (!is_text(tag) || tag_normalize(tag->text, &normal) || spelling_check_tag(tag, reader->warnings))
        return false;
    /* As an item, None or Any may well be a tag; alone, it is an answer to the key. */
    if ((tag->key || node_is_null(tag)) && spelling_check_keyword(tag, reader->warnings)) return false;
    take(reader, &reader->named.tags, tag);
    return true;
}

static void take_tags(struct construction_reader *reader, const struct node *tags) {
    if (node_is_null(tags)) return;
    take_tag(reader, tags);
    NODE_EACH (tag, node_first_if(tags, NODE_LIST)) take_tag(reader, tag);
}

void lint_construction_class(struct construction_reader *reader, const struct node *name) {
    if (is_text(name) && !node_is_null(name) && !spelling_check_name(name, reader->warnings))
        take(reader, &reader->named.classes, name);
}

static void take_required(struct construction_reader *reader, const struct node *name) {
    if (!is_text(name) || spelling_check_name(name, reader->warnings)) return;
    bool is_listed = definitions_find(reader, PART_CLASSES, name->text) != NULL;
    if (!is_listed && spelling_check_keyword(name, reader->warnings)) return;
    if (!is_listed && name->plain && has_space(name))
        spelling_report_joined(name, reader->warnings);
    else
        take(reader, &reader->named.classes, name);
}

/* The reader of the value reports its wrong keys. */
static void fields_unreported(const struct node *node, const char *const *keys, const struct node **found) {
    struct diagnostics unwanted = {0};
    node_fields(node, keys, found, &unwanted);
    diagnostics_free(&unwanted);
}

static void take_component(struct construction_reader *reader, const struct node *component) {
    const struct node *fields[COMPONENT_KEYS];
    fields_unreported(component, component_keys, fields);
    lint_construction_class(reader, fields[COMPONENT_CLASS]);
    if (!node_is_null(fields[COMPONENT_NAME])) spelling_check_name(fields[COMPONENT_NAME], reader->warnings);
    const struct node *capability = fields[COMPONENT_CAPABILITY];
    if (!node_is_null(capability) && take_tag(reader, capability))
        take(reader, &reader->named.capabilities, capability);
}

static void take_layer(struct construction_reader *reader, const struct node *layer) {
    const struct node *fields[LAYER_KEYS];
    fields_unreported(layer, layer_keys, fields);
    lint_construction_class(reader, fields[LAYER_CLASS]);
    if (!node_is_null(fields[LAYER_TAG])) take_tag(reader, fields[LAYER_TAG]);
}

static void report_misplaced(struct construction_reader *reader, const struct node *key) {
    diagnose_warning(
        reader->warnings, key->origin,
        "'%.*s' is read as a name here, and not as a setting. Check its indentation." SPELLING_IF_MEANT,
        NODE_ARG(key));
}

static bool is_builtin_field(const struct node *key) {
    const struct builtin_field *field = builtin_fields;
    while (field->name && !slice_is(key->text, field->name)) field++;
    return key->plain && field->name;
}

static void take_tag_map(struct construction_reader *reader, const struct node *map) {
    struct table given = {.fold = true};
    NODE_EACH (value, node_first_if(map, NODE_MAP)) {
        const struct node *key = value->key, *first = table_find(&given, key->text);
        put(reader, &given, key->text, key);
        if (first)
            diagnose_warning(reader->warnings, key->origin,
                             "'%.*s' is the same tag as '%.*s' on line %u, as tags ignore case. Keep one.",
                             NODE_ARG(key), NODE_ARG(first), (unsigned)first->origin.line);
        else if (is_builtin_field(key))
            report_misplaced(reader, key);
        else if (!spelling_check_entry(value, reader->warnings))
            take_tag(reader, key);
        if (!node_is_null(value)) spelling_check_name(value, reader->warnings);
    }
    table_free(&given);
}

/* A studio's list or map, whose values may be any text. */
static void check_untyped(struct construction_reader *reader, const struct node *node) {
    struct looks keys = {0};
    NODE_EACH (child, node->first) {
        if (!child->key && !node_is_null(child)) spelling_check_item(child, reader->warnings);
        if (child->key && !spelling_check_entry(child, reader->warnings) &&
            !spelling_check_name(child->key, reader->warnings) && child->key->text.len > 1)
            check_look(reader, &keys, child->key);
        check_untyped(reader, child);
    }
    table_free(&keys.first);
}

void lint_construction_field(struct construction_reader *reader, enum value_kind kind, bool is_builtin,
                             const struct node *value) {
    if (node_is_null(value)) return;
    const struct node *items = node_first_if(value, NODE_LIST);
    switch (kind) {
    case VALUE_STRING:
        if (is_builtin) lint_construction_class(reader, value);
        break;
    case VALUE_TAG: take_tag(reader, value); break;
    case VALUE_TAGS: take_tags(reader, value); break;
    case VALUE_TAG_MAP: take_tag_map(reader, value); break;
    case VALUE_LIST:
    case VALUE_MAP: check_untyped(reader, value); break;
    case VALUE_STRINGS:
        take_required(reader, value);
        NODE_EACH (item, items) take_required(reader, item);
        break;
    case VALUE_COMPONENTS:
        NODE_EACH (item, items) take_component(reader, item);
        break;
    case VALUE_LAYERS:
        NODE_EACH (item, items) take_layer(reader, item);
        break;
    default: break;
    }
}

static bool is_part_key(const struct node *key) {
    const char *const *part = part_keys;
    while (*part && !slice_is(key->text, *part)) part++;
    return key->plain && *part;
}

static void check_definitions(struct construction_reader *reader, int part, struct looks *looks) {
    const struct list *all = &reader->definitions[part].items;
    for (size_t i = 0; i < all->count; i++) {
        const struct node *body = ((const struct definition *)all->items[i])->body, *key = body->key;
        if (part == PART_CLASSES) lint_construction_class(reader, body);
        if (part == PART_PROFILES) take_tags(reader, body);
        if (spelling_check_entry(body, reader->warnings) || spelling_check_name(key, reader->warnings))
            continue;
        bool is_bare = body->kind == NODE_SCALAR && !body->text.len;
        if (is_part_key(key) && is_bare)
            report_misplaced(reader, key);
        else if (part == PART_CLASSES && is_bare && key->plain && has_space(key))
            spelling_report_joined(key, reader->warnings);
        else
            check_look(reader, looks, key);
    }
}

static void check_classes(struct construction_reader *reader) {
    struct node builtin[TYPE_COUNT];
    struct looks looks = {0};
    for (int type = 0; type < TYPE_COUNT; type++)
        builtin[type] = (struct node){.text = slice_of(type_words[type])};
    /* A project's own Hud is not the built-in HUD, so the built-in names count only where it has none. */
    check_definitions(reader, PART_CLASSES, &looks);
    for (int type = 0; type < TYPE_COUNT && reader->lists_classes; type++)
        first_with_look(reader, &looks, &builtin[type]);
    for (size_t i = 0; i < reader->named.classes.count; i++) {
        const struct node *name = reader->named.classes.items[i];
        bool is_known =
            definitions_find(reader, PART_CLASSES, name->text) || word_index(type_words, name->text) >= 0;
        if (!is_known) check_look(reader, &looks, name);
    }
    table_free(&looks.first);
}

static bool has_word_in(const struct table *tags, slice text) {
    for (slice rest = text, word; (word = spelling_next_word(&rest)).len && word.len < text.len;)
        if (table_find(tags, word)) return true;
    return false;
}

static void check_tags(struct construction_reader *reader) {
    const struct list *all = &reader->named.tags;
    struct table spelled = {.fold = true};
    struct looks looks = {.ignores_case = true};
    for (size_t i = 0; i < all->count; i++) {
        const struct node *tag = all->items[i];
        put(reader, &spelled, tag->text, tag);
    }
    for (size_t i = 0; i < all->count; i++) {
        const struct node *tag = all->items[i];
        if (tag->plain && (spelling_has_several_tags(tag->text) || has_word_in(&spelled, tag->text)))
            spelling_report_joined(tag, reader->warnings);
        else
            check_look(reader, &looks, tag);
    }
    table_free(&looks.first);
    table_free(&spelled);
}

/* Every capability of every profile, with its parents. */
static void gather_offered(struct construction_reader *reader, struct table *offered, struct list *whole) {
    const struct list *profiles = &reader->catalog->profiles.items;
    for (size_t i = 0; i < profiles->count; i++) {
        const struct profile *profile = profiles->items[i];
        for (size_t j = 0; j < profile->count; j++) {
            slice tag = profile->capabilities[j];
            if (!table_find(offered, tag)) list_add(whole, &reader->scratch, &profile->capabilities[j]);
            for (; tag.len; tag = tag_parent(tag)) put(reader, offered, tag, profile);
        }
    }
}

static void report_capability(struct construction_reader *reader, const struct node *capability,
                              const struct list *offered) {
    struct suggestion nearest = suggest_for(capability->text);
    if (diagnostics_may_suggest(reader->diagnostics, offered->count))
        for (size_t i = 0; i < offered->count; i++)
            suggest_consider(&nearest, *(const slice *)offered->items[i]);
    diagnose_warning(
        reader->warnings, capability->origin,
        "no profile has the capability '%.*s', so this component is skipped on each of them.%s Add "
        "it to a profile, or correct it.",
        NODE_ARG(capability), suggest_hint(&nearest));
}

static void check_capabilities(struct construction_reader *reader) {
    const struct list *wanted = &reader->named.capabilities;
    if (!wanted->count) return;
    if (!reader->catalog->profiles.items.count) {
        const struct node *first = wanted->items[0];
        diagnose_note(
            reader->warnings, first->origin,
            "there are no profiles, so '%.*s' and every other capability counts as present unless the "
            "game lists its own. Define them under 'profiles'.",
            NODE_ARG(first));
        return;
    }
    struct table offered = {.fold = true};
    struct list whole = {0};
    gather_offered(reader, &offered, &whole);
    for (size_t i = 0; i < wanted->count; i++) {
        const struct node *capability = wanted->items[i];
        struct name tag;
        if (!tag_normalize(capability->text, &tag) && !table_find(&offered, name_slice(&tag)))
            report_capability(reader, capability, &whole);
    }
    table_free(&offered);
}

void lint_construction(struct construction_reader *reader) {
    for (int part = PART_ASSETS; part < PART_KEYS; part++) {
        struct looks looks = {0};
        if (part != PART_CLASSES) check_definitions(reader, part, &looks);
        table_free(&looks.first);
    }
    check_classes(reader);
    check_tags(reader);
    check_capabilities(reader);
}
