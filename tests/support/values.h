/* MessagePack, written and checked as YAML's flow style: [Global, Loading, {force: true}]. Everything
 * returned lasts until the test ends. */
#ifndef TESTS_VALUES_H
#define TESTS_VALUES_H

#include "proto/wire/pack.h"
#include "proto/wire/unpack.h"
#include "tests/support/check.h"

typedef const msgpack_object *doc;

void pack_yaml(struct buffer *out, const char *yaml);

/* JSON is YAML too. */
doc parse(const char *yaml);
doc decode(slice bytes);

/* By a path of keys and indexes: "channels.0.state". NULL if there is nothing there. */
doc at(doc root, const char *path);
const char *text_at(doc root, const char *path);
int64_t int_at(doc root, const char *path);
const char *json(doc any);

/* JSON with every time in state, and every time that remains, as 0: what stays the same while only time
 * passes. */
const char *timeless(const char *json_text);

/* A map need have only the keys that are given; null also stands for absent. Lists must have the same length.
 */
void check_matches(doc actual, const char *yaml, const char *file, int line);
#define assert_matches(actual, yaml) check_matches(actual, yaml, __FILE__, __LINE__)

#endif
