/* Event blocks: their form, and what `history` and `import` make of them. The model test compares blocks with
 * plain events in its random games. */
#include "proto/wire/block_reader.h"
#include "proto/wire/block_writer.h"
#include "proto/wire/event_codec.h"
#include "tests/support/blocks.h"

#define BYTES(literal) ((slice){literal, sizeof(literal) - 1})

struct parts {
    int version, count, last_seq;
    const char *texts, *details;
    slice numbers;
};

/* As in proto/README.md. */
static const struct parts example = {
    1,
    2,
    8,
    "[PGX.Flow.UI.Main, game, default, PGX.Flow.UI.Map]",
    "[{data: {page: 2}}]",
    {"\x88\x07\x01\x01\xd0\x0f\x02\x0e\x02\x03\x05\x01\x04\x28\x78\x01", 16}};

static void pack_parts(struct buffer *out, struct parts parts) {
    struct map block = map_open(out);
    map_int(block, "version", parts.version);
    map_int(block, "count", parts.count);
    map_int(block, "last_seq", parts.last_seq);
    pack_yaml(map_key(block, "texts"), parts.texts);
    pack_yaml(map_key(block, "details"), parts.details);
    pack_binary(map_key(block, "numbers"), parts.numbers);
}

static doc take_decoded(struct buffer *packed) {
    doc value = decode(buffer_slice(packed));
    buffer_free(packed);
    return value;
}

static doc block_of(struct parts parts) {
    struct buffer packed = {0};
    pack_parts(&packed, parts);
    return take_decoded(&packed);
}

static enum block_status status_of(doc block) {
    struct block_reader reader = {0};
    block_reader_open(&reader, block);
    for (struct event event; block_reader_next(&reader, &event);) continue;
    enum block_status status = reader.status;
    block_reader_free(&reader);
    return status;
}

static doc finish(struct block_writer *writer) {
    struct buffer packed = {0};
    block_writer_pack(writer, &packed);
    block_writer_free(writer);
    return take_decoded(&packed);
}

static doc block_of_events(doc events) {
    struct block_writer writer = {0};
    struct blobs blobs = {0};
    for (size_t i = 0; i < object_count(events); i++) {
        struct event event;
        assert_true(event_unpack(object_at(events, i), &event) && event_unpack_rare_keys(&event, &blobs));
        assert_true(block_writer_add(&writer, &event));
        blobs_clear(&blobs);
    }
    blobs_free(&blobs);
    return finish(&writer);
}

TEST(the_manuals_example_is_read_and_written_as_it_says) {
    doc events =
        parse("[{instance: default, seq: 7, run: 1, time_us: 1000, channel: UI, from: null,"
              "  to: PGX.Flow.UI.Main, kind: set, source: game},"
              " {instance: default, seq: 8, run: 1, time_us: 1020, channel: UI, from: PGX.Flow.UI.Main,"
              "  to: PGX.Flow.UI.Map, kind: set, source: game, frame: 60, data: {page: 2}}]");
    assert_string_equal(json(events_of_block(block_of(example))), json(events));
    assert_true(slice_equal(object_text(at(block_of_events(events), "numbers")), example.numbers));
}

static const char *invent_event(void) {
    static const char *const numbers[] = {"0", "1", "2", "127", "128", "70000", "2305843009213693951"};
    static const char *const wide[] = {"-9223372036854775807", "-1", "5", "9223372036854775807"};
    static const char *const states[] = {"null", "A", "a", "A.B", "追跡"};
    static const char *const kinds[] = {"set", "set", "revert", "force", "initial", "rename", "warp", "hop"};
    static const char *const rare[] = {
        "",
        "",
        "via: follow",
        "via: portal",
        "data: {a: 1.5, b: x, c: true}",
        "jump_us: 9, held: [UI], push: true",
        "via: restore, previous: null, stack: []",
        "novel: [1, {a: null}]",
        "via: reenter, previous: A, previous_data: {n: -3}, elapsed_us: 4",
        "stack: [null, A], stack_data: [null, {n: 1}], stack_elapsed_us: [0, 7]",
        "amends: {UI: A, AI: null}, amended: {UI: {stack: [A], elapsed_us: -2, held: true}}"};
    const char *event = text("instance: game%u, seq: %s, run: %s, time_us: %s%s, ", pick(2), PICK(numbers),
                             PICK(wide), pick(4) ? "" : "-", PICK(numbers));
    event = text("%schannel: %s, from: %s, to: %s, kind: %s, ", event, channel_words[pick(CHANNEL_COUNT)],
                 PICK(states), PICK(states), PICK(kinds));
    if (pick(2)) event = text("%ssource: by%u, ", event, pick(200));
    if (pick(2)) event = text("%sframe: %s, ", event, PICK(wide));
    if (pick(2)) event = text("%sbatch: %s, ", event, PICK(wide));
    if (pick(2)) event = text("%sreplayed: true, ", event);
    return text("{%s%s}", event, PICK(rare));
}

TEST(any_events_come_out_as_they_went_in_with_their_unknown_kinds_and_keys) {
    for (int round = 0; round < 30; round++) {
        const char *list = "";
        for (unsigned i = pick(300); i > 0; i--) list = text("%s%s,", list, invent_event());
        doc events = parse(text("[%s]", list));
        doc read = events_of_block(block_of_events(events));
        assert_int_equal(object_count(read), object_count(events));
        for (size_t i = 0; i < object_count(events); i++)
            assert_string_equal(json(object_at(read, i)), json(object_at(events, i)));
    }
}

#define assert_malformed_with(field, value)                                                                  \
    do {                                                                                                     \
        struct parts changed = example;                                                                      \
        changed.field = value;                                                                               \
        assert_int_equal(status_of(block_of(changed)), BLOCK_MALFORMED);                                     \
    } while (0)

TEST(a_malformed_block_is_told_from_a_newer_one) {
    struct parts newer = example;
    newer.version = 2;
    assert_int_equal(status_of(block_of(newer)), BLOCK_TOO_NEW);
    assert_int_equal(status_of(parse("[1]")), BLOCK_MALFORMED);
    assert_malformed_with(version, 0);
    assert_malformed_with(count, 1);
    assert_malformed_with(count, 3);
    assert_malformed_with(count, -1);
    assert_malformed_with(count, LIMIT_PAGE_EVENTS + 1);
    assert_malformed_with(last_seq, 9);
    assert_malformed_with(texts, "[A, game, default]");
    assert_malformed_with(texts, "[A, game, default, two..dots]");
    assert_malformed_with(texts, "[A, 5, default, B]");
    assert_malformed_with(texts, "[A, '', default, B]");
    assert_malformed_with(texts, text("[A, %s, default, B]", repeat("x", LIMIT_NAME + 1)));
    assert_malformed_with(details, "[]");
    assert_malformed_with(details, "[text]");
    assert_malformed_with(details, "[{data: [1]}]");
    assert_malformed_with(details, "[{amends: {Nowhere: A}}]");
    for (size_t len = 0; len < example.numbers.len; len++)
        assert_malformed_with(numbers, ((slice){example.numbers.ptr, len}));
}

TEST(a_number_out_of_range_makes_a_block_malformed) {
    struct parts one = {1, 1, 1, "[]", "[]", BYTES("\0\0\0\0")};
    assert_int_equal(status_of(block_of(one)), BLOCK_SOUND);
    const slice wrong[] = {BYTES("\x80\x08\0\0\0"), /* a field that version 1 lacks */
                           BYTES("\0\x08\0\0"),     /* a ninth channel */
                           BYTES("\0\0\0\0\0"),     /* a number too many */
                           BYTES("\0\0\0\xfe\xff\xff\xff\xff\xff\xff\xff\xff\x01"),  /* the end of time */
                           BYTES("\0\0\0\x80\x80\x80\x80\x80\x80\x80\x80\x80\x02")}; /* 65 bits */
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        one.numbers = wrong[i];
        assert_int_equal(status_of(block_of(one)), BLOCK_MALFORMED);
    }
}

TEST(history_filters_and_pages_a_block_as_it_does_events) {
    static const char *const options[] = {"",
                                          "limit: 3",
                                          "after: 4998",
                                          "channel: UI",
                                          "run: 2",
                                          "under: Map",
                                          "source: menu",
                                          "after: 9000",
                                          "before: 3",
                                          "limit: 10000",
                                          "channel: AI, limit: 300"};
    struct peer *game = peer_with_config("channels: {UI: {states: [Map]}}");
    call(game, "set", "[UI, map, {source: menu, frame: 3}]");
    churn(game, 5000);
    call(game, "reset", "[]");
    call(game, "set", "[UI, Map.Zoomed, {push: true}]");
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        doc plain = call(game, "history", text("[{%s}]", options[i]));
        doc page = call(game, "history", text("[{block: 7, %s}]", options[i]));
        assert_string_equal(json(events_of_block(at(page, "block"))), json(at(plain, "events")));
        assert_matches(page, text("{block: {version: 1}, events: null, more: %s}", json(at(plain, "more"))));
    }
    assert_matches(call(game, "history", "[{block: 0, limit: 1}]"), "{block: null, events: [{seq: 1}]}");
    assert_contains(call_fails(game, "history", "[{block: 1, newest: true}]", RPC_BAD_REQUEST), "newest");
}

TEST(a_block_keeps_apart_tags_that_share_a_place_in_the_daemons_memory) {
    struct peer *game = peer_with_config("# no rules");
    for (int i = 0; i < 600; i++) call(game, "set", text("[AI, S%d]", i));
    for (int i = 0; i < 600; i++) call(game, "set", text("[AI, S%d]", i % 3 * 256));
    assert_string_equal(
        json(events_of_block(at(call(game, "history", "[{limit: 2000, block: 1}]"), "block"))),
        json(at(call(game, "history", "[{limit: 2000}]"), "events")));
    assert_matches(call(game, "history", "[{after: 1199}]"),
                   "{events: [{from: PGX.Flow.AI.S256, to: PGX.Flow.AI.S512}]}");
}

TEST(a_block_of_large_events_ends_at_the_limit_of_a_page) {
    struct peer *game = peer_with_config("# no rules");
    const char *large = repeat("x", 900), *name = repeat("y", 200);
    for (int i = 0; i < 1500; i++) call(game, "set", text("[AI, S%d, {data: {a: %s}}]", i % 2, large));
    for (int i = 0; i < 3000; i++) call(game, "set", text("[AI, %s%d, {source: %d%s}]", name, i, i, name));
    int pages = 0;
    for (int64_t seq = 0; seq < 4500; pages++) {
        send_call(game, "history", text("[{block: 1, limit: 10000, after: %" PRId64 "}]", seq));
        slice frame = next_frame(game);
        assert_between(frame.len, 1, LIMIT_PAGE_BYTES);
        doc page = at(decode(frame), "3");
        assert_true(int_at(page, "block.count") > 0);
        seq += int_at(page, "block.count");
        assert_int_equal(int_at(page, "block.last_seq"), seq);
        assert_int_equal(object_bool(at(page, "more")), seq < 4500);
    }
    assert_int_equal(pages, 3);
}

/* Of a draft that has the run's first six events behind it. Empty if the block was taken. */
static const char *refusal_of_import(struct parts parts) {
    static int drafts;
    const char *path = text("draft%d", drafts++);
    write_file(path, "");
    struct peer *source = peer_with_config("# no rules");
    struct peer *draft = peer_join(
        host_start_with((struct service_options){.store = {.path = path, .mode = STORE_DRAFT}}), false);
    churn(source, 6);
    call(draft, "import", text("[start, {opening: %s, run: {run: 1}}]", json(call(source, "status", "[]"))));
    struct buffer request = {0};
    pack_request(&request, 9, "import");
    pack_array(&request, 2);
    pack_text(&request, "block");
    pack_parts(&request, parts);
    send_bytes(draft, buffer_slice(&request));
    buffer_free(&request);
    slice message = object_text(at(next_reply(draft), "2.1"));
    return text("%.*s", SLICE_ARG(message));
}

TEST(import_says_why_it_does_not_take_a_block) {
    struct parts parts = example;
    assert_string_equal(refusal_of_import(parts), "");
    parts.version = 2;
    assert_contains(refusal_of_import(parts), "newer version");
    parts = example;
    parts.details = "[]";
    assert_contains(refusal_of_import(parts), "malformed");
    parts = (struct parts){1, 1, 1, "[warp]", "[]", BYTES("\x10\0\0\0\x01")};
    assert_contains(refusal_of_import(parts), "the kind 'warp'");
    parts.texts = "[force]";
    assert_contains(refusal_of_import(parts), "events do not fit");
}

RUN_TESTS(CASE(a_block_keeps_apart_tags_that_share_a_place_in_the_daemons_memory),
          CASE(the_manuals_example_is_read_and_written_as_it_says),
          CASE(any_events_come_out_as_they_went_in_with_their_unknown_kinds_and_keys),
          CASE(a_malformed_block_is_told_from_a_newer_one),
          CASE(a_number_out_of_range_makes_a_block_malformed),
          CASE(history_filters_and_pages_a_block_as_it_does_events),
          CASE(a_block_of_large_events_ends_at_the_limit_of_a_page),
          CASE(import_says_why_it_does_not_take_a_block))
