#include "proto/wire/protocol.h"

#include <assert.h>

static_assert(OPTION_COUNT <= 64, "a method's options are the bits of one word");

/* clang-format off */
static const struct wire_type scalars[] = {
    {.kind = WIRE_ANY}, {.kind = WIRE_BOOL}, {.kind = WIRE_INT}, {.kind = WIRE_COUNT}, {.kind = WIRE_FLOAT},
    {.kind = WIRE_TEXT}, {.kind = WIRE_NAME}, {.kind = WIRE_NOTE}, {.kind = WIRE_BYTES}, {.kind = WIRE_CHANNEL},
};

#define ANY (&scalars[WIRE_ANY])
#define BOOL (&scalars[WIRE_BOOL])
#define INT (&scalars[WIRE_INT])
#define COUNT (&scalars[WIRE_COUNT])
#define FLOAT (&scalars[WIRE_FLOAT])
#define TEXT (&scalars[WIRE_TEXT])
#define NAME (&scalars[WIRE_NAME])
#define NOTE (&scalars[WIRE_NOTE])
#define BYTES (&scalars[WIRE_BYTES])
#define CHANNEL (&scalars[WIRE_CHANNEL])

#define TYPE(...) (&(const struct wire_type){__VA_ARGS__})
#define MAYBE(type) TYPE(WIRE_MAYBE, .item = (type))
#define JUDGED(type) TYPE(WIRE_JUDGED, .item = (type))
#define LIST(type) TYPE(WIRE_LIST, .item = (type))
#define PAIR(first, other) TYPE(WIRE_PAIR, .item = (first), .second = (other))
#define MAP(type) TYPE(WIRE_MAP, .item = (type))

#define KEYS(...) (const struct wire_key[]){__VA_ARGS__, {0}}
#define RESULT(...) TYPE(WIRE_SHAPE, .keys = KEYS(__VA_ARGS__))
#define SHAPE_ON(base, word, ...) \
    static const struct wire_type word = {WIRE_SHAPE, #word, .item = (base), .keys = KEYS(__VA_ARGS__)}
#define SHAPE(word, ...) SHAPE_ON(NULL, word, __VA_ARGS__)

/* Flow */

#define DATA MAYBE(MAP(ANY))
#define STACK LIST(MAYBE(TEXT))
#define STACK_DETAILS {KEY_STACK_DATA, MAYBE(LIST(DATA))}, {KEY_STACK_ELAPSED_US, MAYBE(LIST(INT))}

SHAPE(timer, {KEY_GO, TEXT}, {KEY_REMAINING_US, INT});
SHAPE(entry,
      {KEY_CHANNEL, TEXT}, {KEY_ROOT, TEXT}, {KEY_STATE, MAYBE(TEXT)}, {KEY_PREVIOUS, MAYBE(TEXT)},
      {KEY_SINCE_US, MAYBE(INT)}, {KEY_STACK, STACK}, STACK_DETAILS, {KEY_DATA, DATA},
      {KEY_PREVIOUS_DATA, DATA}, {KEY_ELAPSED_US, MAYBE(INT)}, {KEY_HELD, MAYBE(BOOL)},
      {KEY_TIMEOUT, MAYBE(&timer)});
SHAPE(snapshot,
      {KEY_INSTANCE, TEXT}, {KEY_RUN, INT}, {KEY_SEQ, INT}, {KEY_TIME_US, INT}, {KEY_CONFIG_REVISION, INT},
      {KEY_CHANNELS, LIST(&entry)}, {KEY_CONFIG_ERROR, MAYBE(TEXT)}, {KEY_NOW_US, MAYBE(INT)},
      {KEY_REDIRECTS, MAYBE(LIST(PAIR(TEXT, TEXT)))});
SHAPE(amendment, {KEY_STACK, STACK}, STACK_DETAILS, {KEY_ELAPSED_US, INT}, {KEY_HELD, BOOL});
SHAPE(cause, {KEY_CHANNEL, TEXT}, {KEY_KEY, TEXT}, {KEY_RULE, LIST(TEXT)});
SHAPE(event,
      {KEY_INSTANCE, TEXT}, {KEY_SEQ, INT}, {KEY_RUN, INT}, {KEY_TIME_US, INT}, {KEY_CHANNEL, TEXT},
      {KEY_FROM, MAYBE(TEXT)}, {KEY_TO, MAYBE(TEXT)}, {KEY_KIND, TEXT}, {KEY_SOURCE, MAYBE(TEXT)},
      {KEY_FRAME, MAYBE(INT)}, {KEY_BATCH, MAYBE(INT)}, {KEY_REPLAYED, MAYBE(BOOL)}, {KEY_VIA, MAYBE(TEXT)},
      {KEY_DATA, DATA}, {KEY_PREVIOUS, MAYBE(TEXT)}, {KEY_PREVIOUS_DATA, DATA}, {KEY_STACK, MAYBE(STACK)},
      STACK_DETAILS, {KEY_ELAPSED_US, MAYBE(INT)}, {KEY_JUMP_US, MAYBE(INT)}, {KEY_HELD, MAYBE(LIST(TEXT))},
      {KEY_PUSH, MAYBE(BOOL)}, {KEY_AMENDS, MAYBE(MAP(MAYBE(TEXT)))}, {KEY_AMENDED, MAYBE(MAP(&amendment))},
      {KEY_CAUSE, MAYBE(&cause)});
SHAPE(verdict,
      {KEY_CODE, TEXT}, {KEY_SEQ, INT}, {KEY_REASON, MAYBE(TEXT)}, {KEY_MESSAGE, MAYBE(TEXT)},
      {KEY_ERROR_CODE, MAYBE(INT)}, {KEY_RULE, MAYBE(LIST(TEXT))});
SHAPE_ON(&verdict, outcome,
      {KEY_APPLIED, MAYBE(INT)}, {KEY_FAILED_AT, MAYBE(INT)}, {KEY_WARNING, MAYBE(TEXT)},
      {KEY_SNAPSHOT, MAYBE(&snapshot)});
SHAPE_ON(&verdict, refusal,
      {KEY_NUMBER, INT}, {KEY_RUN, INT}, {KEY_TIME_US, INT}, {KEY_CHANNEL, MAYBE(TEXT)},
      {KEY_FROM, MAYBE(TEXT)}, {KEY_TO, MAYBE(TEXT)}, {KEY_SOURCE, MAYBE(TEXT)}, {KEY_FRAME, MAYBE(INT)},
      {KEY_ID, INT}, {KEY_COUNT, INT}, {KEY_FIRST_SEQ, INT}, {KEY_FIRST_TIME_US, INT},
      {KEY_FIRST_FRAME, MAYBE(INT)}, {KEY_OP, MAYBE(TEXT)}, {KEY_MODE, MAYBE(TEXT)},
      {KEY_STEPS, MAYBE(LIST(TEXT))}, {KEY_FAILED_AT, MAYBE(INT)});
SHAPE(loss, {KEY_NUMBER, INT}, {KEY_SEQ, INT});
SHAPE(position, {KEY_RUN, INT}, {KEY_SEQ, INT}, {KEY_SNAPSHOT, MAYBE(&snapshot)});
SHAPE(condition, {KEY_CHANNEL, TEXT}, {KEY_TAGS, LIST(TEXT)});
SHAPE(timeout, {KEY_AFTER_US, INT}, {KEY_GO, TEXT});
SHAPE(rule,
      {KEY_KEY, TEXT}, {KEY_ALLOW, LIST(TEXT)}, {KEY_DENY, LIST(TEXT)}, {KEY_REVERT, BOOL},
      {KEY_TERMINAL, BOOL}, {KEY_ERROR_CODE, MAYBE(INT)}, {KEY_DESCRIPTION, MAYBE(TEXT)},
      {KEY_RULE, LIST(TEXT)}, {KEY_ALWAYS_ALLOW, MAYBE(LIST(TEXT))}, {KEY_CLOSED, MAYBE(BOOL)},
      {KEY_DEFAULT, MAYBE(TEXT)}, {KEY_REQUIRES, MAYBE(LIST(&condition))},
      {KEY_EXCLUDES, MAYBE(LIST(&condition))}, {KEY_SETS, MAYBE(LIST(PAIR(TEXT, TEXT)))},
      {KEY_STACK, MAYBE(TEXT)}, {KEY_TIMEOUT, MAYBE(&timeout)});
SHAPE(blocked, {KEY_STATE, TEXT}, {KEY_MESSAGE, TEXT}, {KEY_RULE, LIST(TEXT)});
SHAPE(node,
      {KEY_ID, INT}, {KEY_STATE, TEXT}, {KEY_OPEN, MAYBE(BOOL)}, {KEY_TERMINAL, MAYBE(BOOL)},
      {KEY_INITIAL, MAYBE(BOOL)}, {KEY_NOTES, MAYBE(LIST(TEXT))});
SHAPE(branch_key, {KEY_ID, INT}, {KEY_BRANCH, TEXT}, {KEY_NOTES, LIST(TEXT)});
SHAPE(edge, {KEY_FROM, INT}, {KEY_TO, INT}, {KEY_PUSH, BOOL}, {KEY_AFTER_US, MAYBE(INT)});

/* History */

SHAPE(block,
      {KEY_VERSION, INT}, {KEY_COUNT, INT}, {KEY_LAST_SEQ, INT}, {KEY_TEXTS, LIST(TEXT)},
      {KEY_DETAILS, LIST(MAP(ANY))}, {KEY_NUMBERS, BYTES});
SHAPE(sample, {KEY_SEQ, INT}, {KEY_STATES, LIST(MAYBE(TEXT))}, {KEY_SINCE_US, LIST(INT)}, {KEY_PRUNED, MAYBE(BOOL)});
SHAPE(run,
      {KEY_RUN, INT}, {KEY_LABEL, MAYBE(TEXT)}, {KEY_SOURCE, MAYBE(TEXT)}, {KEY_FIRST_SEQ, INT},
      {KEY_LAST_SEQ, INT}, {KEY_EVENTS, INT}, {KEY_STARTED_US, INT}, {KEY_LAST_US, INT}, {KEY_PRUNED, BOOL},
      {KEY_CURRENT, BOOL});
SHAPE(marker,
      {KEY_ID, INT}, {KEY_SEQ, INT}, {KEY_RUN, INT}, {KEY_TIME_US, INT}, {KEY_TEXT, TEXT},
      {KEY_SOURCE, MAYBE(TEXT)});
SHAPE(adoption, {KEY_AFTER, INT}, {KEY_REVISION, INT});
SHAPE_ON(&adoption, config_change, {KEY_TIME_US, INT});

/* Configuration and construction */

SHAPE(file, {KEY_NAME, TEXT}, {KEY_TEXT, BYTES});
SHAPE(diagnostic,
      {KEY_SEVERITY, TEXT}, {KEY_FILE, TEXT}, {KEY_LINE, INT}, {KEY_COLUMN, INT}, {KEY_MESSAGE, TEXT},
      {KEY_CHANNEL, MAYBE(TEXT)}, {KEY_STATES, MAYBE(LIST(TEXT))});
SHAPE(resolution,
      {KEY_ASSET, MAYBE(TEXT)}, {KEY_TYPE, MAYBE(TEXT)}, {KEY_ORIGIN, TEXT}, {KEY_CLASS_SOURCE, MAYBE(TEXT)},
      {KEY_CLASS, MAYBE(TEXT)}, {KEY_FIELDS, MAYBE(MAP(ANY))}, {KEY_WARNINGS, LIST(TEXT)},
      {KEY_ANCESTORS, MAYBE(LIST(TEXT))});
SHAPE(component,
      {KEY_CLASS, TEXT}, {KEY_NAME, TEXT}, {KEY_REASON, MAYBE(TEXT)}, {KEY_CAPABILITY, MAYBE(TEXT)},
      {KEY_CLIENT_ONLY, MAYBE(BOOL)}, {KEY_SERVER_ONLY, MAYBE(BOOL)});
SHAPE(basis,
      {KEY_SLOT, TEXT}, {KEY_STAMP, INT}, {KEY_ROLE, TEXT}, {KEY_WORLD, MAYBE(TEXT)}, {KEY_ASSET, MAYBE(TEXT)},
      {KEY_PROFILE, MAYBE(TEXT)}, {KEY_CAPABILITIES, MAYBE(LIST(TEXT))}, {KEY_HAS, MAYBE(LIST(TEXT))});
SHAPE_ON(&resolution, plan,
      {KEY_INJECT, LIST(&component)}, {KEY_SKIPPED, LIST(&component)}, {KEY_MISSING_REQUIRED, LIST(TEXT)},
      {KEY_BASIS, MAYBE(&basis)});
SHAPE(slot,
      {KEY_TYPE, TEXT}, {KEY_ASSET, MAYBE(TEXT)}, {KEY_CLASS_SOURCE, MAYBE(TEXT)}, {KEY_CLASS, MAYBE(TEXT)});
SHAPE(asset, {KEY_NAME, TEXT}, {KEY_TYPE, TEXT}, {KEY_SLOT, TEXT}, {KEY_EXTENDS, MAYBE(TEXT)});
SHAPE(world, {KEY_NAME, TEXT}, {KEY_LEVEL, MAYBE(TEXT)}, {KEY_OWNER, MAYBE(TEXT)}, {KEY_OVERRIDES, MAP(TEXT)});

/* The daemon */

SHAPE(instance,
      {KEY_NAME, TEXT}, {KEY_RUN, INT}, {KEY_SEQ, INT}, {KEY_FIRST_SEQ, INT}, {KEY_TIME_US, INT},
      {KEY_SUBSCRIPTIONS, INT}, {KEY_HISTORY, MAYBE(TEXT)}, {KEY_LAST_MARKER, INT}, {KEY_REFUSALS, INT},
      {KEY_STATES, MAYBE(MAP(MAYBE(TEXT)))});
SHAPE(client,
      {KEY_ID, INT}, {KEY_NAME, MAYBE(TEXT)}, {KEY_INSTANCE, MAYBE(TEXT)}, {KEY_PEER, TEXT},
      {KEY_READ_ONLY, BOOL}, {KEY_SINCE_US, INT}, {KEY_REQUESTS, INT}, {KEY_SUBSCRIPTIONS, INT},
      {KEY_UNSENT_BYTES, INT}, {KEY_WILL, MAYBE(LIST(TEXT))});
SHAPE(totals,
      {KEY_REQUESTS, INT}, {KEY_EVENTS, INT}, {KEY_REFUSALS, INT}, {KEY_COMMITS, INT},
      {KEY_FAILED_COMMITS, INT}, {KEY_REDUNDANT, INT});
SHAPE(rates,
      {KEY_REQUESTS, FLOAT}, {KEY_EVENTS, FLOAT}, {KEY_REFUSALS, FLOAT}, {KEY_COMMITS, FLOAT},
      {KEY_FAILED_COMMITS, FLOAT}, {KEY_REDUNDANT, FLOAT});
SHAPE(durations, {KEY_P50, INT}, {KEY_P99, INT}, {KEY_MAX, INT});
SHAPE(queues, {KEY_INPUT_BYTES, INT}, {KEY_OUTPUT_BYTES, INT}, {KEY_LAGGING_CLIENTS, INT});
SHAPE(database, {KEY_BYTES, INT}, {KEY_LOG_PAGES, INT}, {KEY_SYNC, TEXT}, {KEY_FAILING, BOOL});

#define OPTION_ROW(word, key, type) {key, type},
const struct wire_key wire_options[OPTION_COUNT] = {WIRE_OPTIONS(OPTION_ROW)};

#define NONE {{0}}
#define O(word) ((uint64_t)1 << OPTION_##word)
#define STAMP (O(source) | O(frame) | O(snapshot))
#define PAGE (O(after) | O(limit))
#define SPAN (O(run) | O(before) | O(after_time_us) | O(before_time_us) | O(newest) | O(search))
#define PLACE (O(world) | O(level) | O(asset) | O(watch) | O(revision))
#define NOTES (O(refusals) | O(markers) | O(skip_redundant))

/* What a change and its `can_` twin have in common. */
#define SET \
    {{KEY_CHANNEL, JUDGED(CHANNEL)}, {KEY_TAG, TEXT}}, \
    STAMP | O(expect) | O(force) | O(push) | O(reenter) | O(data), &outcome
#define REVERT {{KEY_CHANNEL, JUDGED(CHANNEL)}}, STAMP | O(expect), &outcome
#define BACK {{KEY_CHANNEL, JUDGED(CHANNEL)}}, STAMP | O(expect) | O(to), &outcome
#define BATCH {{KEY_MODE, NAME}, {KEY_STEPS, LIST(ANY)}}, STAMP | O(skip_redundant) | O(force), &outcome

/* Name, traits, arguments, options, result. The most frequent come first, as it is searched in order. */
const struct wire_method wire_methods[] = {
    {METHOD_SET, WIRE_WRITES, SET},
    {METHOD_GET, 0, {{KEY_CHANNEL, CHANNEL}}, 0, &entry},
    {METHOD_REVERT, WIRE_WRITES, REVERT},
    {METHOD_BATCH, WIRE_WRITES, BATCH},
    {METHOD_BACK, WIRE_WRITES, BACK},
    {METHOD_CONSTRUCT, 0, {{KEY_TYPE, NAME}},
     PLACE | O(role) | O(has) | O(profile) | O(capabilities), &plan},
    {METHOD_RESOLVE, 0, {{KEY_TYPE, NAME}}, PLACE, &resolution},
    {METHOD_CAN_CHANGE, 0, SET},
    {METHOD_CAN_REVERT, 0, REVERT},
    {METHOD_CAN_BATCH, 0, BATCH},
    {METHOD_CAN_BACK, 0, BACK},
    {METHOD_SAVE, 0, NONE, O(at) | O(at_time_us), RESULT({KEY_SAVE, TEXT})},
    {METHOD_RESTORE, WIRE_WRITES | WIRE_LARGE, {{KEY_SAVE, TEXT}}, STAMP | O(channels) | O(force), &outcome},
    {METHOD_STATUS, 0, NONE, O(at) | O(at_time_us), &snapshot},
    {METHOD_ALLOWED, 0, {{KEY_CHANNEL, CHANNEL}}, O(from) | O(at) | O(at_time_us) | O(revision),
     RESULT({KEY_FROM, MAYBE(TEXT)}, {KEY_OPEN, BOOL}, {KEY_TERMINAL, BOOL}, {KEY_ALLOW, LIST(TEXT)},
            {KEY_DENY, LIST(TEXT)}, {KEY_REVERT, BOOL}, {KEY_STATES, LIST(TEXT)},
            {KEY_BACK, MAYBE(BOOL)}, {KEY_BLOCKED, MAYBE(LIST(&blocked))})},
    {METHOD_RULES, 0, {{KEY_CHANNEL, CHANNEL}}, O(revision),
     RESULT({KEY_ROOT, TEXT}, {KEY_INITIAL, MAYBE(TEXT)}, {KEY_STRICT, BOOL}, {KEY_RULES, LIST(&rule)},
            {KEY_HOLD_WHILE, MAYBE(LIST(&condition))})},
    {METHOD_GRAPH, 0, {{KEY_CHANNEL, CHANNEL}}, O(format) | O(revision),
     RESULT({KEY_TEXT, MAYBE(TEXT)}, {KEY_NODES, LIST(&node)}, {KEY_KEYS, MAYBE(LIST(&branch_key))},
            {KEY_EDGES, MAYBE(LIST(&edge))})},
    {METHOD_CHECK_STATES, 0, {{KEY_CHANNEL, CHANNEL}, {KEY_TAGS, LIST(TEXT)}}, 0,
     RESULT({KEY_WARNINGS, LIST(TEXT)})},
    {METHOD_RESET, WIRE_WRITES, NONE, O(label) | O(source) | O(snapshot), &position},
    {METHOD_REPLAY, WIRE_WRITES | WIRE_LARGE, {{KEY_EVENTS, LIST(&event)}}, O(new_run) | O(label) | O(snapshot), &position},
    {METHOD_WILL, WIRE_WRITES, {{KEY_STEPS, LIST(ANY)}}, O(id), RESULT({KEY_WARNING, MAYBE(TEXT)})},
    {METHOD_HELLO, 0, NONE, O(name) | O(instance) | O(token) | O(protocol) | O(create) | O(history),
     RESULT({KEY_PROTOCOL, INT}, {KEY_VERSION, TEXT}, {KEY_INSTANCE, TEXT}, {KEY_READ_ONLY, BOOL},
            {KEY_NEW_INSTANCE, MAYBE(BOOL)}, {KEY_STAMPS, MAYBE(BOOL)}, {KEY_HISTORY, MAYBE(TEXT)})},
    {METHOD_SUBSCRIBE, 0, NONE, O(channels) | O(under) | O(after) | O(after_time_us) | NOTES,
     RESULT({KEY_SUBSCRIPTION, INT}, {KEY_GAP, BOOL}, {KEY_SNAPSHOT, &snapshot})},
    {METHOD_UNSUBSCRIBE, 0, {{KEY_SUBSCRIPTION, COUNT}}, 0, BOOL},
    {METHOD_SUBSCRIPTION_CHANGE, 0, {{KEY_SUBSCRIPTION, COUNT}}, NOTES,
     RESULT({KEY_TOTAL, INT}, {KEY_LAST_MARKER, INT})},
    {METHOD_HISTORY, 0, NONE,
     PAGE | SPAN | O(channel) | O(channels) | O(under) | O(source) | O(redirected) | O(block) | O(explain),
     RESULT({KEY_EVENTS, MAYBE(LIST(&event))}, {KEY_BLOCK, MAYBE(&block)}, {KEY_MORE, BOOL})},
    {METHOD_SAMPLES, 0, {{KEY_TIMES, LIST(INT)}}, 0, RESULT({KEY_SAMPLES, LIST(&sample)})},
    {METHOD_RUNS, 0, NONE, PAGE, RESULT({KEY_RUNS, LIST(&run)}, {KEY_MORE, BOOL})},
    {METHOD_MARK, WIRE_WRITES, {{KEY_TEXT, NOTE}}, O(source), &marker},
    {METHOD_MARKERS, 0, NONE, PAGE | SPAN, RESULT({KEY_MARKERS, LIST(&marker)}, {KEY_MORE, BOOL})},
    {METHOD_REVISIONS, 0, NONE, O(run),
     RESULT({KEY_REVISIONS, LIST(&adoption)}, {KEY_CHANGES, MAYBE(LIST(&config_change))})},
    {METHOD_REFUSALS, 0, NONE,
     PAGE | SPAN | O(channel) | O(after_id) | O(after_seq) | O(before_seq) | O(skip_redundant),
     RESULT({KEY_TOTAL, INT}, {KEY_REFUSALS, LIST(&refusal)}, {KEY_MORE, BOOL}, {KEY_DROPPED, MAYBE(&loss)})},
    {METHOD_CONFIG_APPLY, WIRE_WRITES | WIRE_LARGE, {{KEY_FILES, LIST(&file)}}, O(dry_run),
     RESULT({KEY_OK, BOOL}, {KEY_REVISION, INT}, {KEY_DIAGNOSTICS, LIST(&diagnostic)})},
    {METHOD_CONFIG_GET, 0, NONE, O(revision), RESULT({KEY_REVISION, INT}, {KEY_FILES, LIST(&file)})},
    {METHOD_CONFIG_STATUS, 0, NONE, O(revision),
     RESULT({KEY_OK, BOOL}, {KEY_REVISION, INT}, {KEY_FROM_FOLDER, BOOL}, {KEY_DIAGNOSTICS, LIST(&diagnostic)},
            {KEY_WARNINGS, LIST(&diagnostic)})},
    {METHOD_ASSETS, 0, NONE, O(revision),
     RESULT({KEY_SLOTS, LIST(&slot)}, {KEY_ASSETS, LIST(&asset)}, {KEY_PROFILES, LIST(TEXT)},
            {KEY_LEVELS, LIST(TEXT)}, {KEY_DEFAULT_GAME_MODE, MAYBE(TEXT)})},
    {METHOD_WORLD_OPEN, WIRE_WRITES, {{KEY_NAME, NAME}}, O(level), BOOL},
    {METHOD_WORLD_OVERRIDE, WIRE_WRITES,
     {{KEY_WORLD, NAME}, {KEY_TYPE, NAME}, {KEY_ASSET, MAYBE(JUDGED(NAME))}}, 0, BOOL},
    {METHOD_WORLD_CLOSE, WIRE_WRITES, {{KEY_WORLD, NAME}}, 0, BOOL},
    {METHOD_WORLDS, 0, NONE, 0, RESULT({KEY_WORLDS, LIST(&world)}, {KEY_MORE, BOOL})},
    {METHOD_INSTANCES, 0, NONE,
     O(name) | O(match) | O(search) | O(where) | O(changed_after) | O(channels) | O(after_name) | O(limit),
     RESULT({KEY_INSTANCES, LIST(&instance)}, {KEY_MORE, BOOL}, {KEY_TOTAL, INT}, {KEY_STAMP, TEXT})},
    {METHOD_INSTANCE_DELETE, WIRE_WRITES, {{KEY_NAME, NAME}}, O(dry_run), BOOL},
    {METHOD_CLIENTS, 0, NONE, 0, RESULT({KEY_CLIENTS, LIST(&client)})},
    {METHOD_STATISTICS, 0, NONE, 0,
     RESULT({KEY_VERSION, TEXT}, {KEY_UPTIME_US, INT}, {KEY_CLIENTS, INT}, {KEY_INSTANCES, INT},
            {KEY_SUBSCRIPTIONS, INT}, {KEY_CONFIG_REVISION, INT}, {KEY_TOTALS, &totals},
            {KEY_PER_SECOND, &rates}, {KEY_COMMIT_US, &durations}, {KEY_QUEUES, &queues},
            {KEY_DATABASE, &database})},
    {METHOD_PRUNE, WIRE_WRITES, NONE, O(before) | O(before_time_us) | O(keep_events),
     RESULT({KEY_PRUNED, INT}, {KEY_FIRST_SEQ, INT})},
    {METHOD_BACKUP, WIRE_WRITES | WIRE_LONG, {{KEY_PATH, TEXT}}, O(overwrite), RESULT({KEY_BYTES, INT})},
    {METHOD_EXPORT, WIRE_WRITES | WIRE_LONG, NONE, O(run) | O(path) | O(overwrite),
     RESULT({KEY_RUN, INT}, {KEY_EVENTS, INT}, {KEY_BYTES, INT})},
    {METHOD_EXPORT_READ, 0, NONE, 0, RESULT({KEY_CONTENT, BYTES}, {KEY_MORE, BOOL})},
    {METHOD_IMPORT, WIRE_WRITES | WIRE_LARGE, {{KEY_PART, NAME}, {KEY_CONTENT, ANY}}, 0, BOOL},
    {0},
};

const struct wire_method wire_notifications[] = {
    {NOTIFY_EVENTS, .arguments = {{KEY_SUBSCRIPTION, INT}, {KEY_EVENTS, LIST(&event)}}},
    {NOTIFY_GAP, .arguments = {{KEY_SUBSCRIPTION, INT}, {KEY_SNAPSHOT, &snapshot}}},
    {NOTIFY_CONFIG, .arguments = {{KEY_SUBSCRIPTION, INT}, {KEY_SNAPSHOT, &snapshot}}},
    {NOTIFY_REFUSAL, .arguments = {{KEY_SUBSCRIPTION, INT}, {KEY_REFUSAL, &refusal}}},
    {NOTIFY_MARKER, .arguments = {{KEY_SUBSCRIPTION, INT}, {KEY_MARKER, &marker}}},
    {NOTIFY_DROPPED, .arguments = {{KEY_SUBSCRIPTION, INT}, {KEY_DROPPED, &loss}}},
    {NOTIFY_STAMPS, .arguments = {{KEY_WORLD, MAYBE(TEXT)}, {KEY_STAMPS, MAYBE(MAP(INT))}}},
    {NOTIFY_CLOSING, .arguments = {{KEY_MESSAGE, TEXT}}},
    {0},
};
/* clang-format on */

/* Every request looks up several short names, for which this is cheaper than strlen and memcmp. */
static inline bool is_named(slice given, const char *name) {
    size_t same = 0;
    while (same < given.len && name[same] && name[same] == given.ptr[same]) same++;
    return same == given.len && !name[same];
}

const struct wire_method *wire_find(const struct wire_method *table, slice name) {
    for (const struct wire_method *row = table; row->name; row++)
        if (is_named(name, row->name)) return row;
    return NULL;
}

int wire_find_option(const struct wire_method *method, slice name) {
    for (size_t id = 0; id < OPTION_COUNT; id++)
        if (wire_takes_option(method, id) && is_named(name, wire_options[id].name)) return (int)id;
    return -1;
}

bool wire_method_is(slice name, enum wire_trait trait) {
    const struct wire_method *method = wire_find(wire_methods, name);
    return method && (method->traits & trait);
}
