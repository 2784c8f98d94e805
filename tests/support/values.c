#include "tests/support/values.h"

#include "client/src/values/value.h"
#include "proto/wire/object_json.h"
#include "server/config/models/read_value.h"
#include "server/config/text/yaml_tree.h"
#include "server/service/core/config_pack.h"

void pack_yaml(struct buffer *out, const char *yaml) {
    struct buffer source = {0};
    struct arena arena = {0};
    struct list documents = {0};
    struct diagnostics diagnostics = {0};
    buffer_printf(&source, "%s #\n", yaml);
    if (!yaml_tree_parse("test", &source, &arena, &documents, &(struct alias_use){0}, &diagnostics) ||
        diagnostics.errors)
        STOP("this is not YAML: %.2000s", yaml);
    struct field_value value = read_untyped(&arena, documents.items[0]);
    field_value_pack(&value, out);
    arena_free(&arena);
    buffer_free(&source);
}

doc decode(slice bytes) {
    msgpack_zone *zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    msgpack_object object;
    assert_true(unpack_next(&bytes, zone, &object));
    msgpack_object *copy = object_copy(&object);
    msgpack_zone_free(zone);
    defer(free, copy);
    return copy;
}

doc parse(const char *yaml) {
    struct buffer packed = {0};
    pack_yaml(&packed, yaml);
    defer(free, packed.data);
    return decode(buffer_slice(&packed));
}

doc at(doc root, const char *path) {
    while (*path) {
        char key[64];
        size_t length = strcspn(path, ".");
        assert_true(length < sizeof key);
        memcpy(key, path, length);
        key[length] = '\0';
        root = object_is_array(root) ? object_at(root, strtoul(key, NULL, 10)) : object_get(root, key);
        path += length + (path[length] == '.');
    }
    return root;
}

const char *text_at(doc root, const char *path) {
    return gf_value_string((const gf_value *)at(root, path));
}

int64_t int_at(doc root, const char *path) {
    return object_int(at(root, path));
}

const char *json(doc any) {
    struct buffer out = {0};
    object_json(&out, any);
    buffer_text(&out);
    defer(free, out.data);
    return out.data;
}

static bool matches(doc actual, doc wanted) {
    bool same = object_is_map(wanted) ? object_is_map(actual)
                : object_is_array(wanted)
                    ? object_is_array(actual) && object_count(actual) == object_count(wanted)
                    : strcmp(json(actual), json(wanted)) == 0;
    for (size_t i = 0; same && i < object_count(wanted); i++)
        same = matches(object_at(actual, i), object_at(wanted, i));
    for (size_t i = 0; same && object_is_map(wanted) && i < wanted->via.map.size; i++)
        same = matches(object_get(actual, object_text(&wanted->via.map.ptr[i].key).ptr),
                       &wanted->via.map.ptr[i].val);
    return same;
}

void check_matches(doc actual, const char *yaml, const char *file, int line) {
    if (matches(actual, parse(yaml))) return;
    fprintf(stderr, "expected %s\n     got %.4000s\n", yaml, json(actual));
    _fail(file, line);
}

const char *timeless(const char *json_text) {
    static const char *const keys[] = {"\"elapsed_us\":", "\"remaining_us\":"};
    char *copy = text("%s", json_text);
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        for (char *found = strstr(copy, keys[i]); found; found = strstr(found, keys[i])) {
            found += strlen(keys[i]);
            size_t digits = strspn(found, "0123456789");
            if (!digits) continue;
            *found = '0';
            memmove(found + 1, found + digits, strlen(found + digits) + 1);
        }
    }
    return copy;
}
