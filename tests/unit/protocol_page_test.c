/* proto/README.md against the table in proto/wire/protocol.c. */
#include "tests/support/conformance.h"
#include "tests/support/set.h"

/* The table and the page are each turned into facts, such as "the shape node has id: int". */

static void state_keys(struct buffer *facts, const char *subject, const struct wire_type *shape) {
    if (shape->item) set_add(facts, text("%s %s", subject, shape->item->name));
    for (const struct wire_key *key = shape->keys; key->name; key++)
        set_add(facts, text("%s %s: %s", subject, key->name, type_spelling(key->type)));
}

static void state_row(struct buffer *facts, const char *noun, const struct wire_method *row) {
    const char *subject = text("the %s %s", noun, row->name);
    set_add(facts, subject);
    for (size_t i = 0; i < wire_argument_count(row); i++)
        set_add(facts, text("%s takes as argument %zu %s: %s", subject, i + 1, row->arguments[i].name,
                            type_spelling(row->arguments[i].type)));
    for (size_t id = 0; id < OPTION_COUNT; id++)
        if (wire_takes_option(row, id))
            set_add(facts, text("%s takes the option %s", subject, wire_options[id].name));
    if (!row->result) return;
    if (row->result->kind == WIRE_SHAPE && !row->result->name)
        state_keys(facts, text("%s gives", subject), row->result);
    else
        set_add(facts, text("%s gives %s", subject, type_spelling(row->result)));
}

static struct buffer *facts_of_table(void) {
    struct buffer *facts = set_new(), *shapes = all_shapes();
    for (const struct wire_method *row = wire_methods; row->name; row++) {
        state_row(facts, "method", row);
        for (const struct wire_key *key = row->arguments; key->name; key++) add_shapes(shapes, key->type);
    }
    for (const struct wire_method *row = wire_notifications; row->name; row++)
        state_row(facts, "notification", row);
    for (size_t id = 0; id < OPTION_COUNT; id++)
        set_add(facts,
                text("the option %s: %s", wire_options[id].name, type_spelling(wire_options[id].type)));
    for (size_t i = 0; i < SET_SIZE(shapes); i++) {
        const struct wire_type *shape = SET_ITEM(shapes, i);
        if (!shape->name) continue;
        set_add(facts, text("the shape %s", shape->name));
        state_keys(facts, text("the shape %s has", shape->name), shape);
    }
    return facts;
}

/* What a cell has in backticks: "`a b: int`, `c`" gives "a: int", "b: int" and "c". */
static struct buffer *terms_in(const char *cell) {
    struct buffer *terms = set_new();
    char **pieces = split(text(" %s ", cell), "`");
    for (size_t i = 1; pieces[i] && pieces[i + 1]; i += 2) {
        int length = (int)strcspn(pieces[i], ":");
        for (char **name = split(text("%.*s", length, pieces[i]), " "); *name; name++)
            set_add(terms, text("%s%s", *name, pieces[i] + length));
    }
    return terms;
}

static void state_cell(struct buffer *facts, const char *subject, const char *cell) {
    const struct buffer *terms = terms_in(cell);
    for (size_t i = 0; i < SET_SIZE(terms); i++)
        set_add(facts, text("%s %s", subject, (const char *)SET_ITEM(terms, i)));
}

static void state_line(struct buffer *facts, const char *noun, char **cells) {
    const struct buffer *names = terms_in(cells[0]);
    for (size_t i = 0; i < SET_SIZE(names); i++) {
        const char *subject = text("the %s %s", noun, (const char *)SET_ITEM(names, i));
        set_add(facts, subject);
        if (strcmp(noun, "option") == 0) continue;
        assert_non_null(cells[1]);
        if (strcmp(noun, "shape") == 0) {
            state_cell(facts, text("%s has", subject), cells[1]);
            continue;
        }
        const struct buffer *arguments = terms_in(cells[1]);
        for (size_t j = 0; j < SET_SIZE(arguments); j++)
            set_add(facts, text("%s takes as argument %zu %s", subject, j + 1,
                                (const char *)SET_ITEM(arguments, j)));
        if (strcmp(noun, "method") != 0) continue;
        assert_true(cells[2] && cells[3]);
        state_cell(facts, text("%s takes the option", subject), cells[2]);
        state_cell(facts, text("%s gives", subject), cells[3]);
    }
}

/* What a table lists, by its first heading. NULL if it is about something else. */
static const char *noun_of(const char *heading) {
    static const char *const nouns[][2] = {{" Method ", "method"},
                                           {" Notification ", "notification"},
                                           {" Options ", "option"},
                                           {" Shape ", "shape"}};
    for (size_t i = 0; i < COUNT_OF(nouns); i++)
        if (strcmp(heading, nouns[i][0]) == 0) return nouns[i][1];
    return NULL;
}

static struct buffer *facts_of_page(const char *page) {
    struct buffer *facts = set_new();
    const char *noun = NULL;
    for (char **line = split(page, "\n"); *line; line++) {
        if (**line != '|') continue;
        char **cells = split(*line, "|");
        if (line[1] && strncmp(line[1], "|-", 2) == 0)
            noun = noun_of(cells[0]);
        else if (noun)
            state_line(facts, noun, cells);
    }
    return facts;
}

static const char *differences(const char *page) {
    const struct buffer *table = facts_of_table(), *written = facts_of_page(page);
    return text("%s%s", set_only_in(table, written, "only in protocol.c"),
                set_only_in(written, table, "only in README.md"));
}

static const char *the_page(void) {
    return read_file(source_path("proto/README.md")).ptr;
}

TEST(the_manual_says_what_the_table_says) {
    const char *found = differences(the_page());
    if (*found) STOP("proto/README.md and proto/wire/protocol.c differ:\n%s", found);
}

TEST(a_wrong_word_in_the_manual_is_named) {
    static const struct {
        const char *right, *wrong, *named;
    } cases[] = {
        {"| `world_close` |", "| `world_shut` |", "only in protocol.c: the method world_close\n"},
        {"| `closing` |", "| `bye` |", "only in README.md: the notification bye\n"},
        {"| `overwrite` |", "| |", "only in protocol.c: the method backup takes the option overwrite\n"},
        {"| `text: note` |", "| `text: name` |",
         "README.md: the method mark takes as argument 1 text: name\n"},
        {"`bytes: int`", "`bytes pages: int`", "only in README.md: the method backup gives pages: int\n"},
        {"max: int`", "max: int?`", "only in README.md: the shape durations has max: int?\n"},
        {"has: [text]`", "has: text`", "only in protocol.c: the option has: [text]\n"},
    };
    const char *page = the_page();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *place = strstr(page, cases[i].right);
        assert_non_null(place);
        assert_contains(differences(text("%.*s%s%s", (int)(place - page), page, cases[i].wrong,
                                         place + strlen(cases[i].right))),
                        cases[i].named);
    }
}

RUN_TESTS(CASE(the_manual_says_what_the_table_says), CASE(a_wrong_word_in_the_manual_is_named))
