#include "server/config/models/read_components.h"

#include "server/config/models/read_value.h"
#include <assert.h>

static void check_class(struct construction_reader *reader, const struct node *node,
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
}

static void check_roles(struct construction_reader *reader, const struct node *node,
                        const struct component *component) {
    if (component->client_only && component->server_only)
        diagnose_warning(
            reader->warnings, node->origin,
            "the component '%s' is both client_only and server_only, so every role gets it. Keep one.",
            component->name.ptr);
}

static struct field_value component_value(struct arena *arena, const struct component *component) {
    const struct field_value values[] = {
        [COMPONENT_CLASS] = field_value_text(component->class_name),
        [COMPONENT_NAME] = field_value_text(component->name),
        [COMPONENT_CAPABILITY] = field_value_text_or_null(component->capability),
        [COMPONENT_CLIENT_ONLY] = field_value_bool(component->client_only),
        [COMPONENT_SERVER_ONLY] = field_value_bool(component->server_only),
    };
    struct field_value map = field_value_collection(arena, FORM_MAP, COUNT_OF(values));
    for (size_t i = 0; i < COUNT_OF(values); i++)
        field_value_add(&map, arena, slice_of(component_keys[i]), values[i]);
    return map;
}

/* One item of `components`, as written. */
struct component_entry {
    const struct node *node, *fields[COMPONENT_KEYS];
    struct component written;
    bool removes;
    bool matched; /* it names an inherited component */
};

static bool read_entry(struct construction_reader *reader, const struct node *node,
                       struct component_entry *entry) {
    if (node->kind != NODE_MAP) {
        node_report_wrong(node, "a component, such as {class: Health}", reader->diagnostics);
        return false;
    }
    *entry = (struct component_entry){.node = node};
    const struct node **fields = entry->fields;
    struct component *component = &entry->written;
    node_fields(node, component_keys, fields, reader->diagnostics);
    component->name = read_string(reader, fields[COMPONENT_NAME]);
    component->class_name = read_string(reader, fields[COMPONENT_CLASS]);
    if (!component->name.len) component->name = component->class_name;
    component->capability = read_optional_tag(reader, fields[COMPONENT_CAPABILITY]);
    node_bool(fields[COMPONENT_CLIENT_ONLY], &component->client_only, reader->diagnostics);
    node_bool(fields[COMPONENT_SERVER_ONLY], &component->server_only, reader->diagnostics);
    node_bool(fields[COMPONENT_REMOVE], &entry->removes, reader->diagnostics);
    return true;
}

static struct field_value keep_component(struct construction_reader *reader, struct component component,
                                         struct asset *asset) {
    struct arena *arena = &reader->catalog->arena;
    struct component *kept = arena_alloc(arena, sizeof *kept);
    if (!kept) return FIELD_VALUE_NULL;
    *kept = component;
    list_add(&asset->components, arena, kept);
    return component_value(arena, kept);
}

static void report_not_inherited(struct construction_reader *reader, const struct component_entry *entry,
                                 const struct list *inherited) {
    struct suggestion nearest = suggest_for(entry->written.name);
    if (diagnostics_may_suggest(reader->diagnostics, inherited->count))
        for (size_t i = 0; i < inherited->count; i++) {
            const struct component *component = inherited->items[i];
            suggest_consider(&nearest, component->name);
            if (!slice_equal(component->class_name, entry->written.name)) continue;
            nearest.best = component->name;
            break;
        }
    diagnose_error(reader->diagnostics, entry->node->origin, "no inherited component is named '%.*s'.%s %s",
                   SLICE_ARG(utf8_cut(entry->written.name, 120)), suggest_hint(&nearest),
                   entry->removes ? "'remove' takes out a component of the asset that this one extends."
                                  : "Correct the name, or give a 'class' to add a component.");
}

static struct field_value new_component(struct construction_reader *reader,
                                        const struct component_entry *entry, struct asset *asset) {
    struct component component = entry->written;
    if (entry->removes) {
        report_not_inherited(reader, entry, &(struct list){0});
    } else {
        check_class(reader, entry->node, &component);
        check_roles(reader, entry->node, &component);
    }
    return keep_component(reader, component, asset);
}

static struct field_value read_component(struct construction_reader *reader, const struct node *node,
                                         struct asset *asset) {
    struct component_entry entry;
    if (!read_entry(reader, node, &entry))
        return keep_component(reader, (struct component){.name = slice_of("")}, asset);
    return new_component(reader, &entry, asset);
}

/* Checks only what changes, as the rest was checked where it is written. */
static struct field_value changed_component(struct construction_reader *reader,
                                            const struct component_entry *entry,
                                            const struct component *inherited, struct asset *asset) {
    struct component component = *inherited;
    const struct component *written = &entry->written;
    if (entry->fields[COMPONENT_CLASS]) component.class_name = written->class_name;
    if (entry->fields[COMPONENT_CAPABILITY]) component.capability = written->capability;
    if (entry->fields[COMPONENT_CLIENT_ONLY]) component.client_only = written->client_only;
    if (entry->fields[COMPONENT_SERVER_ONLY]) component.server_only = written->server_only;
    /* Where the class only serves as the name, it does not undo a class that the parent changed. */
    if (node_is_null(entry->fields[COMPONENT_NAME])) component.class_name = inherited->class_name;
    if (!slice_equal(component.class_name, inherited->class_name))
        check_class(reader, entry->node, &component);
    if (!inherited->client_only || !inherited->server_only) check_roles(reader, entry->node, &component);
    return keep_component(reader, component, asset);
}

/* Lists the entries in the order written, and indexes them by name. */
static void read_entries(struct construction_reader *reader, const struct node *node, struct list *entries,
                         struct table *by_name) {
    NODE_EACH (item, node->first) {
        struct component_entry *entry = arena_alloc(&reader->scratch, sizeof *entry);
        if (!entry || !read_entry(reader, item, entry)) continue;
        slice name = entry->written.name;
        if (table_find(by_name, name)) {
            diagnose_error(reader->diagnostics, item->origin,
                           "the component '%.*s' is listed twice. Join the two, or give each its own 'name'.",
                           SLICE_ARG(utf8_cut(name, 120)));
            continue;
        }
        list_add(entries, &reader->scratch, entry);
        if (name.len && !table_put(by_name, name, entry)) reader->scratch.failed = true;
    }
}

/* An entry with no `name` that repeats the class of a named component was probably meant to change it. */
static void check_second_of_class(struct construction_reader *reader, const struct component_entry *entry,
                                  const struct table *kept_by_class) {
    const struct component *first = table_find(kept_by_class, entry->written.class_name);
    if (!first || !node_is_null(entry->fields[COMPONENT_NAME])) return;
    diagnose_warning(
        reader->warnings, entry->node->origin,
        "this adds a second '%s', as the inherited one is named '%s'. Write 'name: %s' to change "
        "that one, or give this one its own 'name'.",
        first->class_name.ptr, first->name.ptr, first->name.ptr);
}

static struct field_value merge_components(struct construction_reader *reader, const struct node *node,
                                           struct asset *asset, const struct field_value *inherited) {
    const struct asset *parent = asset->parent;
    struct arena *arena = &reader->catalog->arena;
    if (arena->failed) return FIELD_VALUE_NULL;
    assert(inherited->count == parent->components.count);
    struct list entries = {0};
    struct table by_name = {0}, kept_by_class = {0};
    read_entries(reader, node, &entries, &by_name);
    struct field_value list = field_value_collection(arena, FORM_LIST, inherited->count + entries.count);
    for (size_t i = 0; i < inherited->count; i++) {
        struct component *component = parent->components.items[i];
        struct component_entry *entry = table_find(&by_name, component->name);
        if (!entry) {
            list_add(&asset->components, arena, component);
            field_value_share(&list, inherited->items[i]);
            bool is_renamed =
                component->class_name.len && !slice_equal(component->name, component->class_name);
            if (is_renamed && !table_put(&kept_by_class, component->class_name, component))
                reader->scratch.failed = true;
            continue;
        }
        if (entry->matched && !entry->removes)
            diagnose_error(
                reader->diagnostics, entry->node->origin,
                "the asset '%s' has several components named '%s'. Give each its own 'name' there.",
                parent->name.ptr, component->name.ptr);
        else if (!entry->removes)
            field_value_add(&list, arena, NO_SLICE, changed_component(reader, entry, component, asset));
        entry->matched = true;
    }
    for (size_t i = 0; i < entries.count; i++) {
        const struct component_entry *entry = entries.items[i];
        if (entry->matched) continue;
        if (entry->removes || !entry->written.class_name.len) {
            report_not_inherited(reader, entry, &parent->components);
            continue;
        }
        check_second_of_class(reader, entry, &kept_by_class);
        field_value_add(&list, arena, NO_SLICE, new_component(reader, entry, asset));
    }
    table_free(&kept_by_class);
    table_free(&by_name);
    return list;
}

struct field_value read_components(struct construction_reader *reader, const struct node *node,
                                   struct asset *asset, const struct field_value *inherited) {
    const struct node *first = node_first_if(node, NODE_LIST);
    if (inherited && first) return merge_components(reader, node, asset, inherited);
    struct arena *arena = &reader->catalog->arena;
    struct field_value list = field_value_collection(arena, FORM_LIST, first ? node_count(first) : 1);
    NODE_EACH_ITEM (item, node, reader->diagnostics)
        field_value_add(&list, arena, NO_SLICE, read_component(reader, item, asset));
    return list;
}
