#include "proto/base/json.h"
#include "proto/base/printable.h"
#include "proto/base/suggest.h"
#include "proto/base/table.h"
#include "proto/model/tag.h"
#include "proto/os/address.h"
#include "proto/wire/frame.h"
#include "tests/support/values.h"

static const struct frame_limits limits = {LIMIT_FRAME, LIMIT_FRAME, LIMIT_DEPTH};

TEST(a_tag_keeps_what_real_projects_use_and_drops_outer_spaces) {
    struct name tag;
    assert_null(tag_normalize(slice_of(" In Combat . 2nd+Wave^-. 巡逻 "), &tag));
    assert_string_equal(tag.text, "In Combat.2nd+Wave^-.巡逻");
    assert_null(tag_normalize(slice_of(repeat("x", 255)), &tag));
}

TEST(a_malformed_tag_says_what_is_wrong) {
    const char *cases[][2] = {{"", "empty"},
                              {"A..B", "empty segment"},
                              {"A. ", "empty segment"},
                              {"A\tB", "control"},
                              {"A\xc2\x85", "control"},
                              {"A'", "quote"},
                              {"\"", "quote"},
                              {"A,B", "comma"},
                              {"A.*", "'*'"},
                              {"\xff", "UTF-8"},
                              {"\xed\xa0\x80", "UTF-8"},
                              {"\xc0\xaf", "UTF-8"},
                              {repeat("x", 256), "255"},
                              {text("%s.y", repeat("x", 255)), "255"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct name tag;
        const char *problem = tag_normalize(slice_of(cases[i][0]), &tag);
        assert_contains(problem ? problem : "accepted", cases[i][1]);
    }
}

TEST(tags_match_by_whole_segments_in_any_case) {
    assert_true(tag_is_under(slice_of("a.B"), slice_of("A.b")));
    assert_true(tag_is_under(slice_of("A.B"), slice_of("a")));
    assert_false(tag_is_under(slice_of("AB"), slice_of("A")));
    assert_false(tag_is_below(slice_of("A"), slice_of("A")));
    assert_false(tag_is_under(slice_of("Ü"), slice_of("ü")));
}

TEST(the_scanner_finds_a_frames_end_wherever_the_bytes_are_cut) {
    struct buffer bytes = {0};
    pack_yaml(&bytes, text("[0, 70000, -200, 1.5, {a: [], b: {}, c: [[true, null]]}, %s, %s]",
                           repeat("s", 40), repeat("t", 300)));
    size_t length = bytes.len;
    pack_nil(&bytes);
    struct frame_scanner scanner = {0};
    for (size_t cut = 0; cut < length; cut++)
        assert_int_equal(frame_scan(&scanner, (slice){bytes.data, cut}, &limits), FRAME_PARTIAL);
    assert_int_equal(frame_scan(&scanner, buffer_slice(&bytes), &limits), FRAME_COMPLETE);
    assert_int_equal(scanner.offset, length);
    buffer_free(&bytes);
}

static enum frame_status scan(slice bytes) {
    return frame_scan(&(struct frame_scanner){0}, bytes, &limits);
}

TEST(a_frame_is_refused_by_what_it_declares) {
    assert_int_equal(scan((slice){"\xdd\xff\xff\xff\xff", 5}), FRAME_TOO_LARGE);
    assert_int_equal(scan((slice){"\xdf\x00\x08\x00\x00", 5}), FRAME_TOO_LARGE);
    assert_int_equal(scan((slice){"\xdb\x00\x0f\xff\xfb", 5}), FRAME_PARTIAL);
    assert_int_equal(scan((slice){"\xdb\x00\x0f\xff\xfc", 5}), FRAME_TOO_LARGE);
    assert_int_equal(scan(slice_of("\xc1")), FRAME_INVALID);
    assert_int_equal(scan(slice_of(text("%s1", repeat("\x91", 16)))), FRAME_COMPLETE);
    assert_int_equal(scan(slice_of(text("%s1", repeat("\x91", 17)))), FRAME_TOO_DEEP);
    assert_int_equal(scan(slice_of(text("%s\x90", repeat("\x91", 16)))), FRAME_TOO_DEEP);
}

TEST(a_table_agrees_with_an_array_through_puts_and_removals) {
    char *keys[200];
    bool present[200] = {0};
    struct table table = {0};
    for (size_t i = 0; i < 200; i++) keys[i] = text("key %zu", i);
    for (int step = 0; step < 20000; step++) {
        unsigned i = pick(200);
        assert_ptr_equal(table_find(&table, slice_of(keys[i])), present[i] ? keys[i] : NULL);
        present[i] = pick(2);
        if (present[i])
            assert_true(table_put(&table, slice_of(keys[i]), keys[i]));
        else
            table_remove(&table, slice_of(keys[i]));
    }
    table_free(&table);
}

TEST(users_text_stays_text_in_json_and_on_a_terminal) {
    struct buffer out = {0};
    json_add_string(&out, slice_of("\"\\\x1b\xff é"));
    printable_add(&out, slice_of("\x1b[2J\xc2\x9b\xff é"));
    assert_string_equal(buffer_text(&out), "\"\\\"\\\\\\u001b\xef\xbf\xbd é\"\\x1b[2J\\x9b\\xff é");
    buffer_free(&out);
}

TEST(a_swap_is_one_typo) {
    assert_int_equal(suggest_distance(slice_of("Pasued"), slice_of("paused"), 3), 1);
    assert_int_equal(suggest_distance(slice_of("alow"), slice_of("allow"), 3), 1);
    assert_int_equal(suggest_distance(slice_of("Loading"), slice_of("Credits"), 3), 4);
}

TEST(an_address_is_a_path_or_a_host_and_port) {
    struct address address;
    struct fault fault;
    assert_int_equal(address_parse("tcp://[::1]:80", &address, &fault), 0);
    assert_string_equal(address.host, "::1");
    assert_int_equal(address_parse("tcp://localhost", &address, &fault), -1);
    assert_int_equal(address_parse("tcp://localhost:65536", &address, &fault), -1);
    assert_int_equal(address_parse(repeat("p", (size_t)address_longest_path), &address, &fault), 0);
    assert_int_equal(address_parse(repeat("p", (size_t)address_longest_path + 1), &address, &fault), -1);
}

RUN_TESTS(CASE(a_tag_keeps_what_real_projects_use_and_drops_outer_spaces),
          CASE(a_malformed_tag_says_what_is_wrong), CASE(tags_match_by_whole_segments_in_any_case),
          CASE(the_scanner_finds_a_frames_end_wherever_the_bytes_are_cut),
          CASE(a_frame_is_refused_by_what_it_declares),
          CASE(a_table_agrees_with_an_array_through_puts_and_removals),
          CASE(users_text_stays_text_in_json_and_on_a_terminal), CASE(a_swap_is_one_typo),
          CASE(an_address_is_a_path_or_a_host_and_port))
