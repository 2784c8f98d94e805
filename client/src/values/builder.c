#include "client/src/values/builder.h"

#include "client/src/values/game_event.h"
#include "client/src/values/sized.h"
#include "client/src/values/value.h"
#include "proto/wire/frame.h"
#include "proto/wire/pack.h"
#include "proto/wire/unpack.h"
#include <stdlib.h>

#define DEEPEST 24
#define ARRAY_32 0xdd
#define MAP_32 0xdf
#define COUNT_BYTES 4

struct container {
    size_t at;    /* of its header, whose count is written when it ends */
    size_t count; /* of values; in a map, keys count too */
    bool is_map;
};

struct gf_builder {
    struct buffer packed;
    struct container open[1 + DEEPEST]; /* the first only counts the outermost values */
    size_t depth;
    const char *mistake; /* the first */
};

gf_builder *gf_builder_new(void) {
    return calloc(1, sizeof(gf_builder));
}

void gf_builder_free(gf_builder *builder) {
    if (!builder) return;
    buffer_free(&builder->packed);
    free(builder);
}

void gf_builder_clear(gf_builder *builder) {
    if (!builder) return;
    buffer_clear(&builder->packed);
    builder->open[0].count = 0;
    builder->depth = 0;
    builder->mistake = NULL;
}

size_t gf_builder_size(const gf_builder *builder) {
    return builder ? builder->packed.len : 0;
}

static bool is_usable(const gf_builder *builder) {
    return builder && !builder->mistake && !builder->packed.failed;
}

static bool wants_key(const gf_builder *builder) {
    const struct container *innermost = &builder->open[builder->depth];
    return innermost->is_map && innermost->count % 2 == 0;
}

/* Counts one more value. False if it is not to be packed. */
static bool admit(gf_builder *builder, bool is_text) {
    if (!is_usable(builder)) return false;
    if (wants_key(builder) && !is_text) {
        builder->mistake = "a map's key is not text";
        return false;
    }
    builder->open[builder->depth].count++;
    return true;
}

static bool admit_bytes(gf_builder *builder, const void *bytes, size_t size, bool is_text) {
    if (!admit(builder, is_text)) return false;
    if (size && !bytes) builder->mistake = "a text has a size but is NULL";
    if (size > UINT32_MAX) builder->mistake = "a text is longer than 4 GiB";
    return !builder->mistake;
}

void gf_build_nil(gf_builder *builder) {
    if (admit(builder, false)) pack_nil(&builder->packed);
}

void gf_build_bool(gf_builder *builder, bool value) {
    if (admit(builder, false)) pack_bool(&builder->packed, value);
}

void gf_build_int(gf_builder *builder, int64_t value) {
    if (admit(builder, false)) pack_int(&builder->packed, value);
}

void gf_build_float(gf_builder *builder, double value) {
    if (admit(builder, false)) pack_double(&builder->packed, value);
}

void gf_build_text(gf_builder *builder, const char *text, size_t size) {
    if (admit_bytes(builder, text, size, true)) pack_slice(&builder->packed, (slice){text, size});
}

void gf_build_string(gf_builder *builder, const char *text) {
    if (text)
        gf_build_text(builder, text, strlen(text));
    else
        gf_build_nil(builder);
}

void gf_build_bytes(gf_builder *builder, const void *bytes, size_t size) {
    if (admit_bytes(builder, bytes, size, false)) pack_binary(&builder->packed, (slice){bytes, size});
}

void gf_build_value(gf_builder *builder, const gf_value *value) {
    const msgpack_object *object = (const msgpack_object *)value;
    if (!object)
        gf_build_nil(builder);
    else if (admit(builder, object_is_text(object)))
        pack_object(&builder->packed, object);
}

void gf_build_event_sized(gf_builder *builder, const gf_event *event, size_t event_size) {
    if (!admit(builder, false)) return;
    gf_event given;
    SIZED_READ(given, event, event_size);
    if (event && game_event_is_sound(&given))
        game_event_pack(&builder->packed, &given);
    else
        builder->mistake = "an event is NULL, or has an unknown channel or kind or via";
}

static void begin(gf_builder *builder, bool is_map) {
    if (!admit(builder, false)) return;
    if (builder->depth == DEEPEST) {
        builder->mistake = "lists and maps are nested more than 24 deep";
        return;
    }
    builder->open[++builder->depth] = (struct container){.at = builder->packed.len, .is_map = is_map};
    unsigned char header[1 + COUNT_BYTES] = {is_map ? MAP_32 : ARRAY_32};
    buffer_add(&builder->packed, header, sizeof header);
}

void gf_build_list(gf_builder *builder) {
    begin(builder, false);
}

void gf_build_map(gf_builder *builder) {
    begin(builder, true);
}

void gf_build_end(gf_builder *builder) {
    if (!is_usable(builder)) return;
    const struct container *ended = &builder->open[builder->depth];
    if (!builder->depth) builder->mistake = "gf_build_end had no list or map to end";
    if (ended->is_map && !wants_key(builder)) builder->mistake = "a map's last key has no value";
    if (builder->mistake) return;
    size_t count = ended->is_map ? ended->count / 2 : ended->count;
    for (size_t i = 0; i < COUNT_BYTES; i++)
        builder->packed.data[ended->at + COUNT_BYTES - i] = (char)(count >> (8 * i));
    builder->depth--;
}

gf_result builder_read(const gf_builder *builder, slice *packed, size_t *count, struct fault *fault) {
    *packed = NO_SLICE;
    *count = 0;
    if (!builder) return GF_OK;
    if (builder->packed.failed) {
        fault_format(fault, "Out of memory.");
        return GF_ERR_MEMORY;
    }
    const char *mistake = builder->mistake;
    if (!mistake && builder->depth) mistake = "a list or map lacks its gf_build_end";
    if (mistake) {
        fault_format(fault, "The params were built wrongly: %s.", mistake);
        return GF_ERR_ARGUMENT;
    }
    *packed = buffer_slice(&builder->packed);
    *count = builder->open[0].count;
    return GF_OK;
}

gf_result gf_builder_value(const gf_builder *builder, gf_value **value) {
    static const struct frame_limits limits = {SIZE_MAX / 2, SIZE_MAX / 2, FRAME_MAX_DEPTH};
    if (!value) return GF_ERR_ARGUMENT;
    *value = NULL;
    slice packed;
    size_t count;
    struct fault unused;
    gf_result result = builder_read(builder, &packed, &count, &unused);
    if (result) return result;
    if (count != 1) return GF_ERR_ARGUMENT;
    if (frame_scan(&(struct frame_scanner){0}, packed, &limits) != FRAME_COMPLETE) return GF_ERR_LIMIT;
    *value = (gf_value *)object_unpack_copy(packed);
    return *value ? GF_OK : GF_ERR_MEMORY;
}
