#include "server/store/saves.h"

#include "proto/base/json.h"
#include "proto/base/utf8.h"
#include "proto/model/tag.h"
#include "server/store/db.h"
#include "server/store/json_row.h"
#include <inttypes.h>

#define SAVE_FORMAT "gameflow-save"
#define SAVE_VERSION 1
#define ADVICE " Pass the text that 'save' gave, whole and unchanged."

/* Opens the object of a state, and leaves it open. */
static void write_visit(const struct stack_entry *visit, struct buffer *out) {
    buffer_add_text(out, "{\"state\":");
    if (visit->state.len)
        json_add_string(out, visit->state);
    else
        buffer_add_text(out, "null");
    if (visit->elapsed_us) buffer_printf(out, ",\"elapsed_us\":%" PRId64, visit->elapsed_us);
    if (!visit->data.len) return;
    buffer_add_text(out, ",\"data\":");
    data_add_json(out, visit->data);
}

static void write_channel(const struct channel_state *channel, int64_t elapsed_us, struct buffer *out) {
    write_visit(&(struct stack_entry){channel->state, channel->data, elapsed_us}, out);
    if (channel->previous.len) {
        buffer_add_text(out, ",\"previous\":");
        json_add_string(out, channel->previous);
    }
    if (channel->previous_data.len) {
        buffer_add_text(out, ",\"previous_data\":");
        data_add_json(out, channel->previous_data);
    }
    slice rest = channel->stack;
    if (rest.len) buffer_add_text(out, ",\"stack\":[");
    for (struct stack_entry entry; stack_next(&rest, &entry);) {
        write_visit(&entry, out);
        buffer_add_text(out, rest.len ? "}," : "}]");
    }
    buffer_add_char(out, '}');
}

void save_write(const struct state *state, int64_t time_us, struct buffer *out) {
    buffer_printf(out, "{\"format\":\"" SAVE_FORMAT "\",\"version\":%d,\"channels\":{", SAVE_VERSION);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        buffer_printf(out, "%s\"%s\":", channel ? "," : "", channel_words[channel]);
        write_channel(&state->channels[channel], state_elapsed(state, channel, time_us), out);
    }
    buffer_add_text(out, "}}");
}

/* Goes through JSON that SQLite has checked and rid of its spaces. A game may have read the text and written
 * it again, so keys come in any order, and a whole number may look like a float. Each function is false after
 * saying what is wrong. */
struct reader {
    slice text;
    struct blobs *blobs;
    struct name key;
    const char *channel; /* that it is in, or NULL */
    struct fault *fault;
};

static bool refuse(const struct reader *reader, const char *problem) {
    fault_format(reader->fault, "This is no save: '%s'%s%s %s." ADVICE, reader->key.text,
                 reader->channel ? " of " : "", reader->channel ? reader->channel : "", problem);
    return false;
}

static bool take_text(struct reader *reader) {
    buffer_clear(&reader->blobs->texts);
    return row_take_string(&reader->text, &reader->blobs->texts);
}

/* False at the object's end. A key that cannot be shown becomes one that is unknown. */
static bool next_key(struct reader *reader) {
    if (row_take(&reader->text, '}')) return false;
    row_take(&reader->text, ',');
    bool is_read = take_text(reader) && row_take(&reader->text, ':');
    slice key = utf8_cut(buffer_slice(&reader->blobs->texts), 80);
    name_set(&reader->key, is_read && utf8_is_text(key) ? key : slice_of("?"));
    return true;
}

static bool key_is(const struct reader *reader, const char *name) {
    return slice_is(name_slice(&reader->key), name);
}

static bool open_object(struct reader *reader) {
    return row_take(&reader->text, '{') || refuse(reader, "is no object");
}

/* A typed struct writes what it lacks as null, and Lua writes an empty table as a list or an object. */
static bool take_nothing(struct reader *reader) {
    slice *text = &reader->text;
    return row_take_word(text, "null") || row_take_word(text, "[]") || row_take_word(text, "{}");
}

static bool read_tag(struct reader *reader, slice *tag) {
    *tag = NO_SLICE;
    if (row_take_word(&reader->text, "null")) return true;
    if (!take_text(reader)) return refuse(reader, "is no text");
    *tag = blobs_take(reader->blobs, &reader->blobs->texts);
    return tag_is_normal(*tag) || refuse(reader, "is no well-formed tag");
}

static bool read_whole(struct reader *reader, int64_t *number) {
    struct datum datum;
    bool is_number = row_take_datum_number(&reader->text, &datum);
    if (is_number && datum.type == DATUM_FLOAT) {
        is_number = datum.real >= 0 && datum.real <= (double)LONGEST_ELAPSED_US;
        datum.whole = is_number ? (int64_t)datum.real : 0;
    }
    if (!is_number || datum.whole < 0 || datum.whole > LONGEST_ELAPSED_US)
        return refuse(reader, "is no number from 0 to 2^53");
    *number = datum.whole;
    return true;
}

static bool read_data(struct reader *reader, slice *data) {
    *data = NO_SLICE;
    if (take_nothing(reader)) return true;
    const char *problem = row_take_data(&reader->text, reader->blobs, data);
    return !problem || refuse(reader, problem);
}

static bool read_visit_value(struct reader *reader, struct stack_entry *visit) {
    if (key_is(reader, "state")) return read_tag(reader, &visit->state);
    if (key_is(reader, "data")) return read_data(reader, &visit->data);
    if (key_is(reader, "elapsed_us"))
        return row_take_word(&reader->text, "null") || read_whole(reader, &visit->elapsed_us);
    return refuse(reader, "is an unknown key");
}

static bool read_stack(struct reader *reader, slice *stack) {
    if (take_nothing(reader)) return true;
    if (!row_take(&reader->text, '[')) return refuse(reader, "is no list");
    buffer_clear(&reader->blobs->stack);
    for (size_t depth = 0; !row_take(&reader->text, ']'); depth++) {
        struct stack_entry entry = {0};
        name_set(&reader->key, slice_of("stack"));
        row_take(&reader->text, ',');
        if (depth == LIMIT_STACK) return refuse(reader, "has more than 32 entries");
        if (!row_take(&reader->text, '{')) return refuse(reader, "has an entry that is no object");
        while (next_key(reader))
            if (!read_visit_value(reader, &entry)) return false;
        stack_add(&reader->blobs->stack, &entry);
    }
    *stack = blobs_take(reader->blobs, &reader->blobs->stack);
    return true;
}

static bool read_channel_value(struct reader *reader, struct channel_state *channel,
                               struct stack_entry *current) {
    if (key_is(reader, "previous")) return read_tag(reader, &channel->previous);
    if (key_is(reader, "previous_data")) return read_data(reader, &channel->previous_data);
    if (key_is(reader, "stack")) return read_stack(reader, &channel->stack);
    return read_visit_value(reader, current);
}

static bool read_channel(struct reader *reader, struct save *save) {
    int index = word_index(channel_words, name_slice(&reader->key));
    if (index < 0) return refuse(reader, "is no channel");
    if (save->channels >> index & 1) return refuse(reader, "comes twice");
    save->channels |= 1U << index;
    struct channel_state *channel = &save->state.channels[index];
    struct stack_entry current = {0};
    bool is_empty = row_take_word(&reader->text, "[]");
    if (!is_empty && !open_object(reader)) return false;
    reader->channel = channel_words[index];
    while (!is_empty && next_key(reader))
        if (!read_channel_value(reader, channel, &current)) return false;
    reader->channel = NULL;
    channel->state = current.state;
    channel->data = current.data;
    state_set_elapsed(&save->state, index, current.elapsed_us, save->state.time_us);
    return true;
}

static bool read_top_value(struct reader *reader, struct save *save) {
    int64_t version;
    if (key_is(reader, "format")) return take_text(reader) || refuse(reader, "is no text");
    if (key_is(reader, "version")) return read_whole(reader, &version);
    if (!key_is(reader, "channels")) return refuse(reader, "is an unknown key");
    if (!open_object(reader)) return false;
    while (next_key(reader))
        if (!read_channel(reader, save)) return false;
    return true;
}

static bool read_top(struct reader *reader, struct save *save) {
    row_take(&reader->text, '{');
    while (next_key(reader))
        if (!read_top_value(reader, save)) return false;
    name_set(&reader->key, slice_of("channels"));
    return save->channels || refuse(reader, "is missing or empty");
}

/* The row has the compact text, the format and the version. */
static bool read_row(sqlite3_stmt *row, struct reader *reader, struct save *save) {
    double version = sqlite3_column_double(row, 2);
    if (!slice_is(db_text(row, 1), SAVE_FORMAT) || version < 1) {
        fault_format(reader->fault, "This JSON is no save: it lacks the \"format\" \"" SAVE_FORMAT
                                    "\", or a \"version\"." ADVICE);
        return false;
    }
    if (version > SAVE_VERSION) {
        fault_format(reader->fault,
                     "This save is of version %" PRId64
                     ", from a newer GameFlow; this one reads up to %d. Upgrade it.",
                     (int64_t)sqlite3_column_int64(row, 2), SAVE_VERSION);
        return false;
    }
    reader->text = db_text(row, 0);
    return read_top(reader, save);
}

/* A text that is no JSON gives no row. This goes past db_query, whose failures would doom the open
 * transaction. */
static int parse(sqlite3 *db, slice text, sqlite3_stmt **row) {
    int status = sqlite3_prepare_v2(
        db,
        "SELECT json(?1), json_extract(?1, '$.format'), json_extract(?1, '$.version') WHERE json_valid(?1)",
        -1, row, NULL);
    if (!status) status = sqlite3_bind_text(*row, 1, text.ptr, (int)text.len, SQLITE_STATIC);
    return status ? status : sqlite3_step(*row);
}

enum save_status save_read(struct store *store, slice text, struct blobs *blobs, struct save *save,
                           struct fault *fault) {
    *save = (struct save){0};
    if (slice_begins(text, "\xef\xbb\xbf")) text = slice_from(text, 3);
    if (!utf8_is_text(text)) {
        fault_format(fault, "This is no save: it is not UTF-8 text." ADVICE);
        return SAVE_UNREADABLE;
    }
    sqlite3_stmt *row = NULL;
    int status = parse(store->db, text, &row);
    bool is_read =
        status == SQLITE_ROW && read_row(row, &(struct reader){.blobs = blobs, .fault = fault}, save);
    sqlite3_finalize(row);
    if (status == SQLITE_NOMEM || blobs->kept.failed) return SAVE_NO_MEMORY;
    if (status != SQLITE_ROW)
        fault_format(fault, "This is no save: it is not JSON, or it is cut short." ADVICE);
    return is_read ? SAVE_READ : SAVE_UNREADABLE;
}
