/* libgameflow: eight channels of game state, checked against rules and shared between processes.
 *
 *     gf_client *flow;
 *     gf_outcome outcome;
 *     if (gf_open(&(gf_options){.name = "my-game"}, &flow) != GF_OK) return 1;
 *     if (gf_set(flow, GF_GLOBAL, "Loading", NULL, &outcome) != GF_OK) puts(outcome.message);
 *     gf_poll(flow);                                  // once a frame: callbacks run here
 *     if (gf_is_under(flow, GF_GLOBAL, "InGame")) ... // a local read
 *     gf_close(flow);
 *
 * True of every call:
 *
 * A guest.    The library installs no signal handler, never prints, exits or raises SIGPIPE, and has no
 *             global state. Only gf_open_hosted starts a thread.
 * Threads.    A client, with its subscriptions and machines, belongs to one thread at a time. Different
 *             clients share nothing. A gf_value never changes, so any thread may read it.
 * Defaults.   Zeroed options, or NULL for them, mean the defaults. A pointer for a result may be NULL.
 * Ownership.  What you pass in is copied or used before the call returns, unless its comment says
 *             otherwise. You free each gf_value that a call gives you, with gf_value_free; on failure it
 *             gives NULL.
 * Tags.       Pass them short ("InGame.Paused") or full ("PGX.Flow.Global.InGame.Paused"), in any ASCII
 *             case. The library gives full tags, and "" for no state; never NULL.
 * Old names.  Where the configuration redirects a state, its old name stands for the new one in changes,
 *             reads, `under` filters and machines. The library gives the new name. A redirect renames that
 *             one tag: not the states below it, and not the branch that held it.
 * Waiting.    Calls marked "Blocks" wait for the daemon up to gf_options.timeout_ms, and fail at once
 *             while it is away. No other call waits, except that an embedded client with a file writes to
 *             the disk in whichever call runs its service.
 * Growth.     Structs may gain fields at their end. Each `static inline` function here passes sizeof to an
 *             exported `_sized` function, which is the one for other languages to call. What a newer daemon
 *             adds is passed on: a kind, via, code, reason or error as `_OTHER`, and keys in gf_value and
 *             gf_event.raw. Only events of an unknown channel are passed over.
 */
#ifndef GAMEFLOW_H
#define GAMEFLOW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(_WIN32) && defined(GAMEFLOW_BUILDING_DLL)
#define GF_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define GF_API __attribute__((visibility("default")))
#else
#define GF_API
#endif

/* Inline here, and also exported under the same name, for other languages. */
#ifndef GF_SHORTHAND
#define GF_SHORTHAND static inline
#endif

/* ==== Names and results ============================================================================== */

typedef enum gf_channel {
    GF_GLOBAL,
    GF_UI,
    GF_CHARACTERS,
    GF_AI,
    GF_CAMERAS,
    GF_SYSTEMS,
    GF_LEVEL_LOGIC,
    GF_ACTORS,
    GF_CHANNEL_COUNT
} gf_channel;

/* For a channel filter: GF_BIT(GF_GLOBAL) | GF_BIT(GF_UI). A filter of 0 means all eight. */
#define GF_BIT(channel) (1U << (channel))

typedef enum gf_result {
    GF_OK,
    GF_REFUSED,      /* the rules or the state said no; the outcome says why */
    GF_ERR_ARGUMENT, /* a mistake in the call itself */
    GF_ERR_MEMORY,
    GF_ERR_DISCONNECTED,    /* there is no daemon; nothing was changed */
    GF_ERR_TIMEOUT,         /* no answer in time; nothing was changed */
    GF_ERR_OUTCOME_UNKNOWN, /* a write's reply was lost or late. It may have happened, and is never sent
                               again. */
    GF_ERR_QUEUE_FULL,      /* nothing was queued; poll, then try again */
    GF_ERR_CONFIG,          /* the configuration has errors */
    GF_ERR_NESTED,          /* not allowed inside a callback or a hook */
    GF_ERR_ENDLESS,         /* a machine's hooks kept asking for changes, and were cut off */
    GF_ERR_LISTEN,          /* a hosted game's `listen` address is taken, or cannot be used */
    /* The daemon's own errors: 100 more than the protocol's numbers. */
    GF_ERR_BAD_REQUEST = 101,
    GF_ERR_UNKNOWN_METHOD,
    GF_ERR_FORBIDDEN,
    GF_ERR_LIMIT,
    GF_ERR_STORAGE,
    GF_ERR_NOT_FOUND,
    GF_ERR_OTHER = 127 /* one that this library does not know; gf_last_error has the daemon's words */
} gf_result;

typedef enum gf_kind {
    GF_KIND_OTHER = -1, /* see gf_event.kind_name */
    GF_KIND_SET,
    GF_KIND_REVERT,
    GF_KIND_FORCE,
    GF_KIND_INITIAL,
    GF_KIND_RENAME
} gf_kind;

/* How an event of one of those kinds came about. */
typedef enum gf_via {
    GF_VIA_OTHER = -1, /* see the key "via" of gf_event.raw */
    GF_VIA_NONE,       /* just as its kind says */
    GF_VIA_BACK,
    GF_VIA_RESTORE, /* `from` may equal `to` */
    GF_VIA_REENTER, /* `from` equals `to` */
    GF_VIA_FOLLOW,  /* a rule's `sets` */
    GF_VIA_TIMEOUT
} gf_via;

/* Static text: "Global", "outcome unknown", "revert", "timeout", "0.2.0". GF_VIA_NONE and an unknown number
 * give "". */
GF_API const char *gf_channel_name(gf_channel channel);
GF_API const char *gf_result_name(gf_result result);
GF_API const char *gf_kind_name(gf_kind kind);
GF_API const char *gf_via_name(gf_via via);
GF_API const char *gf_version(void);

/* By name, in any case. False if there is no such channel. */
GF_API bool gf_channel_find(const char *name, gf_channel *channel);

/* Frees a text from gf_save or gf_value_json, whichever C library your program uses. NULL is fine. */
GF_API void gf_free(void *text);

/* ==== Data =========================================================================================== */

typedef enum gf_value_type { GF_NIL, GF_BOOL, GF_INT, GF_FLOAT, GF_STRING, GF_LIST, GF_MAP } gf_value_type;

/* One entry of the data that a set carries along. It never grows.
 *
 *     gf_datum race[] = {gf_datum_string("track", "Dunes"), gf_datum_int("laps", 3)};
 *     gf_set(flow, GF_GLOBAL, "Race", &(gf_change_options){.data = race, .data_count = 2}, NULL);
 *
 * A set takes up to 16, with different keys, in 1 KiB: keys and strings count their bytes, and any other
 * value 8. Texts are UTF-8 and numbers finite. A whole float of at most 2^53 comes back as a GF_INT. */
typedef struct gf_datum {
    const char *key;
    const char *string;
    int64_t integer;
    double real;
    gf_value_type type; /* GF_STRING, GF_INT, GF_FLOAT or GF_BOOL: which one field holds the value */
    bool boolean;
} gf_datum;

/* They borrow the texts. */
GF_SHORTHAND gf_datum gf_datum_string(const char *key, const char *value) {
    gf_datum datum = {key, value, 0, 0, GF_STRING, false};
    return datum;
}

GF_SHORTHAND gf_datum gf_datum_int(const char *key, int64_t value) {
    gf_datum datum = {key, "", value, 0, GF_INT, false};
    return datum;
}

GF_SHORTHAND gf_datum gf_datum_float(const char *key, double value) {
    gf_datum datum = {key, "", 0, value, GF_FLOAT, false};
    return datum;
}

GF_SHORTHAND gf_datum gf_datum_bool(const char *key, bool value) {
    gf_datum datum = {key, "", 0, 0, GF_BOOL, value};
    return datum;
}

/* ==== Opening and closing ============================================================================ */

typedef struct gf_client gf_client;

/* Why opening failed. It never grows. */
typedef struct gf_error {
    char message[1024];
} gf_error;

typedef struct gf_options {
    const char *name;     /* shown to tools, and the default source of your changes */
    const char *address;  /* a socket path or Windows pipe, or tcp://host:port. Default: $GAMEFLOW_ADDRESS,
                             else the user's socket */
    const char *instance; /* default: $GAMEFLOW_INSTANCE, else "default" */
    const char *token;    /* needed over TCP. Default: $GAMEFLOW_TOKEN */
    int timeout_ms;       /* the deadline of each request. Default: 1000 */
    int async_limit;      /* async writes and calls that may await their outcome. Default: 256 */
    bool new_run; /* start a run on first connecting, so that yesterday's states are gone; a new instance
                     stays in run 1 */
    bool connect_later; /* succeed although no daemon is up yet; gf_poll keeps trying */
    /* Runs in gf_poll when the daemon goes away or comes back. */
    void (*on_connection)(bool connected, void *user);
    void *user;
    gf_error *error; /* receives the reason if opening fails */
    /* Never make the instance. While there is none, opening fails with GF_ERR_NOT_FOUND; with connect_later
     * it succeeds, gf_poll keeps trying, and gf_last_error says why. */
    bool must_exist;
    /* Receives a sentence about a likely mistake that is no failure: an outcome's warning, a will that was
     * refused on connecting, or a machine's hook on a state that its strict channel lacks. The same one twice
     * in a row comes once. It runs inside any call that polls, waits or blocks, and must not call the client.
     * The text lasts until it returns. */
    void (*on_warning)(const char *message, void *user);
    /* For tools that only ask and tell: no events are sent to this client. The mirror stays empty,
     * subscriptions and following machines are GF_ERR_ARGUMENT, and `new_run` does not apply. Opening makes
     * the instance only if `instance` or $GAMEFLOW_INSTANCE names one. */
    bool no_mirror;
    /* The same, and it names no instance, whatever those say. Ask only about the daemon as a whole: a call
     * that needs an instance makes the default one. */
    bool no_instance;
} gf_options;

GF_API gf_result gf_open_sized(const gf_options *options, size_t options_size, gf_client **client);

/* Connects and fills the mirror. Blocks; a host name is looked up here and never again. Free the client with
 * gf_close; on failure it is NULL. The default socket is not trusted if another user's process is behind it.
 */
static inline gf_result gf_open(const gf_options *options, gf_client **client) {
    return gf_open_sized(options, sizeof *options, client);
}

/* Frees the client and its subscriptions, ends its worlds, and lets its will be applied. If async writes are
 * unanswered, it first blocks until they are carried out, for timeout_ms at most; their callbacks never run.
 * A forked child may close the client that it inherited: that sends and reads nothing of the parent's, whose
 * connection goes on. Safe inside a callback, and with NULL. */
GF_API void gf_close(gf_client *client);

GF_API bool gf_is_connected(const gf_client *client);

/* GF_OK while connected, else why the latest connection failed: GF_ERR_NOT_FOUND, say, under must_exist. */
GF_API gf_result gf_connection_result(const gf_client *client);

/* Whether changes are forbidden, as with the read-only token or on a recording. */
GF_API bool gf_is_read_only(const gf_client *client);

/* A sentence about the latest failure or refusal. It lasts until the next call on the client. */
GF_API const char *gf_last_error(const gf_client *client);

/* ==== The frame loop ================================================================================= */

/* Call once a frame. It reads what has arrived, runs callbacks in seq order, and reconnects if need be. It
 * does bounded work (at most 1,024 events, fewer if callbacks keep blocking) and never waits for a daemon or
 * a host; when idle it makes one system call at most. Embedded, it also commits, which may wait for the disk.
 * Returns GF_ERR_DISCONNECTED while the daemon is away, and GF_ERR_NESTED inside a callback. */
GF_API gf_result gf_poll(gf_client *client);

/* For tools: sleeps until the mirror moves or gf_poll has a callback to run. Returns GF_ERR_TIMEOUT after
 * timeout_ms (negative: no limit), or if a signal came first. It runs no callback. */
GF_API gf_result gf_wait(gf_client *client, int timeout_ms);

/* For other event loops: call gf_poll when gf_fd is readable or gf_next_poll_ms has passed. Ask for both
 * again after each call on the client. The descriptor is the library's, changes on reconnecting, and is -1
 * when there is none. The time is -1 if only the descriptor matters. */
GF_API int gf_fd(const gf_client *client);
GF_API int gf_next_poll_ms(const gf_client *client);

/* On Windows, where gf_fd is -1, wait for this in its place, on the same terms: a HANDLE of an event, which
 * you must not reset. Elsewhere it is gf_fd. */
GF_API intptr_t gf_handle(const gf_client *client);

/* ==== Reading ======================================================================================== */

/* These read the local mirror, with no system call or allocation. The mirror moves only inside calls that
 * poll, wait or block, a whole move at a time (a parallel batch, or a change with its follow-ups), so it may
 * be ahead of the callbacks; returned text lasts until it moves. While the daemon is away it keeps the last
 * states. */
GF_API const char *gf_current(const gf_client *client, gf_channel channel);
GF_API const char *gf_previous(const gf_client *client, gf_channel channel);
GF_API bool gf_is_current(const gf_client *client, gf_channel channel, const char *tag);
/* "InGame.Paused" is under "InGame.Paused" and "InGame". "InGameShop" is under neither. */
GF_API bool gf_is_under(const gf_client *client, gf_channel channel, const char *branch);
/* The part of a full tag after the channel's root. It points into `tag`. */
GF_API const char *gf_short_tag(const gf_client *client, gf_channel channel, const char *tag);
/* When the channel last changed, in Unix microseconds; 0 if it never has. */
GF_API int64_t gf_since_us(const gf_client *client, gf_channel channel);
/* The latest event that the mirror shows, and its run. */
GF_API int64_t gf_seq(const gf_client *client);
GF_API int64_t gf_run(const gf_client *client);

/* The states that gf_back can return to, oldest first, so the last is the next. An entry is "" if the channel
 * had no state then, as is any index past the depth. */
GF_API size_t gf_stack_depth(const gf_client *client, gf_channel channel);
GF_API const char *gf_stack_at(const gf_client *client, gf_channel channel, size_t index);

/* The current state's data, in the order given. Keys match exactly. Without such an entry these are false,
 * and the datum is a GF_NIL with empty texts. */
GF_API size_t gf_data_count(const gf_client *client, gf_channel channel);
GF_API bool gf_data_at(const gf_client *client, gf_channel channel, size_t index, gf_datum *datum);
GF_API bool gf_data_find(const gf_client *client, gf_channel channel, const char *key, gf_datum *datum);
/* "", 0 or false if the key is absent or has another type. gf_data_float also reads an integer. */
GF_API const char *gf_data_string(const gf_client *client, gf_channel channel, const char *key);
GF_API int64_t gf_data_int(const gf_client *client, gf_channel channel, const char *key);
GF_API double gf_data_float(const gf_client *client, gf_channel channel, const char *key);
GF_API bool gf_data_bool(const gf_client *client, gf_channel channel, const char *key);

/* The channel's time in state, which is what its timeout counts; 0 with no state. This reads the steady
 * clock, so it runs on between polls and while the daemon is away. It stands still while the channel's
 * `hold_while` holds, which gf_is_held tells, and in a file that is only read. After gf_back or gf_restore it
 * goes on from the time that the state had. */
GF_API int64_t gf_elapsed_us(const gf_client *client, gf_channel channel);
GF_API bool gf_is_held(const gf_client *client, gf_channel channel);

/* ==== Changing ======================================================================================= */

typedef enum gf_code {
    GF_CODE_OTHER = -2,      /* a refusal; see gf_outcome.code_name */
    GF_CODE_UNANSWERED = -1, /* see gf_outcome.result */
    GF_CODE_SUCCESS,
    GF_CODE_INVALID_CONTEXT,
    GF_CODE_VALIDATION_ERROR,
    GF_CODE_CONFLICT,
    GF_CODE_REDUNDANT_STATE
} gf_code;

typedef enum gf_reason {
    GF_REASON_OTHER = -1, /* see gf_outcome.reason_name */
    GF_REASON_NONE,
    GF_REASON_UNKNOWN_CHANNEL,
    GF_REASON_MALFORMED_TAG,
    GF_REASON_OUTSIDE_CHANNEL,
    GF_REASON_UNDECLARED,
    GF_REASON_UNEXPECTED_STATE,
    GF_REASON_TERMINAL,
    GF_REASON_NOT_ALLOWED,
    GF_REASON_VETOED,
    GF_REASON_NO_PREVIOUS,
    GF_REASON_REVERT_FORBIDDEN,
    GF_REASON_EMPTY_BATCH,
    GF_REASON_CONDITION,
    GF_REASON_ENDLESS,
    GF_REASON_STACK_FULL,
    GF_REASON_EMPTY_STACK
} gf_reason;

/* Filled by every call that takes one, whatever it returns. It holds no pointer, so you may keep it. */
typedef struct gf_outcome {
    gf_result result;
    gf_code code;
    gf_reason reason;
    int applied;   /* of a batch: the events made, or that would be */
    int failed_at; /* of a batch: the step that failed, or -1 */
    bool has_error_code;
    int64_t error_code; /* the rule's own */
    int64_t seq;        /* the instance's latest event */
    char message[512];  /* "" on success */
    char rule[256];     /* the deciding rules: "flow.yaml:6, dlc.yaml:4" */
    char warning[512];  /* a likely mistake in the request, whatever its result; or "" */
    /* The daemon's words, such as "validation_error" and "vetoed"; or "". */
    char code_name[64], reason_name[64];
} gf_outcome;

/* An option that the call does not take is an error, and so is bad data; nothing is changed. Only a set and a
 * revert pass over skip_redundant. */
typedef struct gf_change_options {
    const char *source; /* who asks. Default: the client's name */
    const char *expect; /* change only from exactly this state; "" for none. Not for a batch or restore. */
    int64_t frame;      /* your own frame number, stored with the event if has_frame is set */
    bool has_frame;
    bool force;          /* skip the rules. Not for revert or back; of a batch, for its sets. */
    bool skip_redundant; /* a batch passes over steps that are already so */
    const char *to;      /* back unwinds to the nearest entry under this tag, not just to the top one */
    /* A set's data, which is in its event, and is the channel's until the next change. */
    const gf_datum *data;
    size_t data_count;
    unsigned channels; /* restore only these: GF_BIT of each; 0 for all that the save has */
    bool push;         /* a set remembers the state that it leaves, for gf_back */
    bool reenter;      /* a set to the current state leaves it and enters it again */
} gf_change_options;

/* One step of a batch of plain sets. It never grows. */
typedef struct gf_step {
    gf_channel channel;
    const char *tag;
} gf_step;

typedef enum gf_op { GF_OP_SET, GF_OP_REVERT, GF_OP_BACK } gf_op;

/* One step of a batch of any changes. The fields after `tag` are as in gf_change_options. */
typedef struct gf_change {
    gf_op op;
    gf_channel channel;
    const char *tag; /* of a set */
    const char *to, *expect;
    const gf_datum *data;
    size_t data_count;
    bool push, reenter;
} gf_change;

typedef enum gf_batch_mode {
    GF_PARALLEL,  /* all or nothing; no one ever sees a part of it */
    GF_SEQUENTIAL /* stops at the first step that fails, and earlier steps stay */
} gf_batch_mode;

/* Runs in gf_poll, after the callbacks of the events that the write made. The outcome lasts until it returns.
 */
typedef void (*gf_outcome_fn)(const gf_outcome *outcome, void *user);

/* With `only_ask`, these are the gf_can_ calls. */
GF_API gf_result gf_set_sized(gf_client *client, gf_channel channel, const char *tag, bool only_ask,
                              const gf_change_options *options, size_t options_size, gf_outcome *outcome,
                              size_t outcome_size);
GF_API gf_result gf_revert_sized(gf_client *client, gf_channel channel, bool only_ask,
                                 const gf_change_options *options, size_t options_size, gf_outcome *outcome,
                                 size_t outcome_size);
GF_API gf_result gf_batch_sized(gf_client *client, gf_batch_mode mode, const gf_step *steps, size_t count,
                                bool only_ask, const gf_change_options *options, size_t options_size,
                                gf_outcome *outcome, size_t outcome_size);
GF_API gf_result gf_set_async_sized(gf_client *client, gf_channel channel, const char *tag,
                                    const gf_change_options *options, size_t options_size,
                                    gf_outcome_fn on_outcome, void *user);
GF_API gf_result gf_revert_async_sized(gf_client *client, gf_channel channel,
                                       const gf_change_options *options, size_t options_size,
                                       gf_outcome_fn on_outcome, void *user);
GF_API gf_result gf_batch_async_sized(gf_client *client, gf_batch_mode mode, const gf_step *steps,
                                      size_t count, const gf_change_options *options, size_t options_size,
                                      gf_outcome_fn on_outcome, void *user);
GF_API gf_result gf_back_sized(gf_client *client, gf_channel channel, bool only_ask,
                               const gf_change_options *options, size_t options_size, gf_outcome *outcome,
                               size_t outcome_size);
GF_API gf_result gf_back_async_sized(gf_client *client, gf_channel channel, const gf_change_options *options,
                                     size_t options_size, gf_outcome_fn on_outcome, void *user);
GF_API gf_result gf_batch_changes_sized(gf_client *client, gf_batch_mode mode, const gf_change *changes,
                                        size_t change_size, size_t count, bool only_ask,
                                        const gf_change_options *options, size_t options_size,
                                        gf_outcome *outcome, size_t outcome_size);
GF_API gf_result gf_batch_changes_async_sized(gf_client *client, gf_batch_mode mode, const gf_change *changes,
                                              size_t change_size, size_t count,
                                              const gf_change_options *options, size_t options_size,
                                              gf_outcome_fn on_outcome, void *user);

/* Blocks. On GF_OK the change is stored and the mirror shows it; its callbacks run in the next gf_poll. */
static inline gf_result gf_set(gf_client *client, gf_channel channel, const char *tag,
                               const gf_change_options *options, gf_outcome *outcome) {
    return gf_set_sized(client, channel, tag, false, options, sizeof *options, outcome, sizeof *outcome);
}

/* Blocks. Goes to the previous state, so a second revert comes back. */
static inline gf_result gf_revert(gf_client *client, gf_channel channel, const gf_change_options *options,
                                  gf_outcome *outcome) {
    return gf_revert_sized(client, channel, false, options, sizeof *options, outcome, sizeof *outcome);
}

/* Blocks. Goes to the top entry of the channel's stack and removes it; the state gets its data and its time
 * back. With no such entry, the reason is GF_REASON_EMPTY_STACK. */
static inline gf_result gf_back(gf_client *client, gf_channel channel, const gf_change_options *options,
                                gf_outcome *outcome) {
    return gf_back_sized(client, channel, false, options, sizeof *options, outcome, sizeof *outcome);
}

/* Blocks. At most 256 steps, each checked against what the steps before it leave. */
static inline gf_result gf_batch(gf_client *client, gf_batch_mode mode, const gf_step *steps, size_t count,
                                 const gf_change_options *options, gf_outcome *outcome) {
    return gf_batch_sized(client, mode, steps, count, false, options, sizeof *options, outcome,
                          sizeof *outcome);
}

/* Blocks. The same, with steps that may revert, go back, and have options of their own. */
static inline gf_result gf_batch_changes(gf_client *client, gf_batch_mode mode, const gf_change *changes,
                                         size_t count, const gf_change_options *options,
                                         gf_outcome *outcome) {
    return gf_batch_changes_sized(client, mode, changes, sizeof *changes, count, false, options,
                                  sizeof *options, outcome, sizeof *outcome);
}

/* Each blocks, gives the very outcome that the change would, and changes nothing. */
static inline gf_result gf_can_change(gf_client *client, gf_channel channel, const char *tag,
                                      const gf_change_options *options, gf_outcome *outcome) {
    return gf_set_sized(client, channel, tag, true, options, sizeof *options, outcome, sizeof *outcome);
}

static inline gf_result gf_can_revert(gf_client *client, gf_channel channel, const gf_change_options *options,
                                      gf_outcome *outcome) {
    return gf_revert_sized(client, channel, true, options, sizeof *options, outcome, sizeof *outcome);
}

static inline gf_result gf_can_batch(gf_client *client, gf_batch_mode mode, const gf_step *steps,
                                     size_t count, const gf_change_options *options, gf_outcome *outcome) {
    return gf_batch_sized(client, mode, steps, count, true, options, sizeof *options, outcome,
                          sizeof *outcome);
}

static inline gf_result gf_can_back(gf_client *client, gf_channel channel, const gf_change_options *options,
                                    gf_outcome *outcome) {
    return gf_back_sized(client, channel, true, options, sizeof *options, outcome, sizeof *outcome);
}

static inline gf_result gf_can_batch_changes(gf_client *client, gf_batch_mode mode, const gf_change *changes,
                                             size_t count, const gf_change_options *options,
                                             gf_outcome *outcome) {
    return gf_batch_changes_sized(client, mode, changes, sizeof *changes, count, true, options,
                                  sizeof *options, outcome, sizeof *outcome);
}

/* These never wait, and allocate only to grow a buffer for more than 16 KiB of unsent requests. On GF_OK the
 * write is queued in order with all others, and `on_outcome`, which may be NULL, runs exactly once unless you
 * close first; `user` must last until then. On any other result it does not. */
static inline gf_result gf_set_async(gf_client *client, gf_channel channel, const char *tag,
                                     const gf_change_options *options, gf_outcome_fn on_outcome, void *user) {
    return gf_set_async_sized(client, channel, tag, options, sizeof *options, on_outcome, user);
}

static inline gf_result gf_revert_async(gf_client *client, gf_channel channel,
                                        const gf_change_options *options, gf_outcome_fn on_outcome,
                                        void *user) {
    return gf_revert_async_sized(client, channel, options, sizeof *options, on_outcome, user);
}

static inline gf_result gf_batch_async(gf_client *client, gf_batch_mode mode, const gf_step *steps,
                                       size_t count, const gf_change_options *options,
                                       gf_outcome_fn on_outcome, void *user) {
    return gf_batch_async_sized(client, mode, steps, count, options, sizeof *options, on_outcome, user);
}

static inline gf_result gf_back_async(gf_client *client, gf_channel channel, const gf_change_options *options,
                                      gf_outcome_fn on_outcome, void *user) {
    return gf_back_async_sized(client, channel, options, sizeof *options, on_outcome, user);
}

static inline gf_result gf_batch_changes_async(gf_client *client, gf_batch_mode mode,
                                               const gf_change *changes, size_t count,
                                               const gf_change_options *options, gf_outcome_fn on_outcome,
                                               void *user) {
    return gf_batch_changes_async_sized(client, mode, changes, sizeof *changes, count, options,
                                        sizeof *options, on_outcome, user);
}

GF_API gf_result gf_can_change_async_sized(gf_client *client, gf_channel channel, const char *tag,
                                           const gf_change_options *options, size_t options_size,
                                           gf_outcome_fn on_outcome, void *user);
GF_API gf_result gf_can_revert_async_sized(gf_client *client, gf_channel channel,
                                           const gf_change_options *options, size_t options_size,
                                           gf_outcome_fn on_outcome, void *user);
GF_API gf_result gf_can_back_async_sized(gf_client *client, gf_channel channel,
                                         const gf_change_options *options, size_t options_size,
                                         gf_outcome_fn on_outcome, void *user);
GF_API gf_result gf_can_batch_async_sized(gf_client *client, gf_batch_mode mode, const gf_step *steps,
                                          size_t count, const gf_change_options *options, size_t options_size,
                                          gf_outcome_fn on_outcome, void *user);
GF_API gf_result gf_can_batch_changes_async_sized(gf_client *client, gf_batch_mode mode,
                                                  const gf_change *changes, size_t change_size, size_t count,
                                                  const gf_change_options *options, size_t options_size,
                                                  gf_outcome_fn on_outcome, void *user);

/* The questions on those same terms, for a menu that greys out its buttons. Each is judged after the writes
 * that were sent before it. It changes nothing and stores no refusal, so a lost or late reply is
 * GF_ERR_DISCONNECTED or GF_ERR_TIMEOUT, and you may ask again. */
static inline gf_result gf_can_change_async(gf_client *client, gf_channel channel, const char *tag,
                                            const gf_change_options *options, gf_outcome_fn on_outcome,
                                            void *user) {
    return gf_can_change_async_sized(client, channel, tag, options, sizeof *options, on_outcome, user);
}

static inline gf_result gf_can_revert_async(gf_client *client, gf_channel channel,
                                            const gf_change_options *options, gf_outcome_fn on_outcome,
                                            void *user) {
    return gf_can_revert_async_sized(client, channel, options, sizeof *options, on_outcome, user);
}

static inline gf_result gf_can_back_async(gf_client *client, gf_channel channel,
                                          const gf_change_options *options, gf_outcome_fn on_outcome,
                                          void *user) {
    return gf_can_back_async_sized(client, channel, options, sizeof *options, on_outcome, user);
}

static inline gf_result gf_can_batch_async(gf_client *client, gf_batch_mode mode, const gf_step *steps,
                                           size_t count, const gf_change_options *options,
                                           gf_outcome_fn on_outcome, void *user) {
    return gf_can_batch_async_sized(client, mode, steps, count, options, sizeof *options, on_outcome, user);
}

static inline gf_result gf_can_batch_changes_async(gf_client *client, gf_batch_mode mode,
                                                   const gf_change *changes, size_t count,
                                                   const gf_change_options *options, gf_outcome_fn on_outcome,
                                                   void *user) {
    return gf_can_batch_changes_async_sized(client, mode, changes, sizeof *changes, count, options,
                                            sizeof *options, on_outcome, user);
}

/* Blocks. Starts the next run: each channel goes to its initial state or to none. `label` may be NULL. */
GF_API gf_result gf_reset(gf_client *client, const char *label);

/* ==== A will ========================================================================================= */

/* Leaves a parallel batch for when this client's connection ends: by a crash, a kill, a dead TCP link, or
 * gf_close unless you clear it first. It replaces the client's earlier will.
 *
 *     gf_set_will(flow, &(gf_step){GF_SYSTEMS, "Lost"}, 1);
 *
 * It is applied after all that the client sent, as one move with the client's name as its source. It obeys
 * the rules, passes over steps that are already so, and if it is refused, that is stored as any refusal is.
 * It is not applied when the daemon itself stops, nor when a game that embeds or hosts the service crashes. A
 * forked child shares the connection, which ends once both have let go of it.
 *
 * Blocks while the daemon is there. An unknown channel, or a malformed or undeclared tag, is
 * GF_ERR_BAD_REQUEST; more than 256 steps or 32 KiB is GF_ERR_LIMIT; and the earlier will then stays. While
 * the daemon is away, the library checks what it can and keeps it. It sets the will on each connection before
 * that counts as up, and one that was not yet applied for an earlier connection then never is. If the daemon
 * refuses it at that point, on_warning says why, and that connection has none. */
GF_API gf_result gf_set_will(gf_client *client, const gf_step *steps, size_t count);

GF_API gf_result gf_set_will_changes_sized(gf_client *client, const gf_change *changes, size_t change_size,
                                           size_t count);

/* The same, with the steps of gf_batch_changes. */
static inline gf_result gf_set_will_changes(gf_client *client, const gf_change *changes, size_t count) {
    return gf_set_will_changes_sized(client, changes, sizeof *changes, count);
}

/* The same as a will of no steps. */
GF_API gf_result gf_clear_will(gf_client *client);

/* ==== Saved games ==================================================================================== */

/* Each blocks. A JSON text for your own save file, with each channel's state, previous state, stack, data and
 * time in state: now, or after an event. It is mostly short, and 2 MiB at most. Free it with gf_free; on
 * failure it is NULL. */
GF_API gf_result gf_save(gf_client *client, char **save);
GF_API gf_result gf_save_at(gf_client *client, int64_t seq, char **save);

GF_API gf_result gf_restore_sized(gf_client *client, const char *save, const gf_change_options *options,
                                  size_t options_size, gf_outcome *outcome, size_t outcome_size);
GF_API gf_result gf_restore_async_sized(gf_client *client, const char *save, const gf_change_options *options,
                                        size_t options_size, gf_outcome_fn on_outcome, void *user);

/* Blocks. Puts a save back, in any instance of this or a later release, as one move with an event for each
 * channel, even if its state is the same. It obeys no `allow`, `deny` or `terminal`, and with `force` no
 * condition. A text that is no save is GF_ERR_BAD_REQUEST. */
static inline gf_result gf_restore(gf_client *client, const char *save, const gf_change_options *options,
                                   gf_outcome *outcome) {
    return gf_restore_sized(client, save, options, sizeof *options, outcome, sizeof *outcome);
}

/* On the terms of gf_set_async. */
static inline gf_result gf_restore_async(gf_client *client, const char *save,
                                         const gf_change_options *options, gf_outcome_fn on_outcome,
                                         void *user) {
    return gf_restore_async_sized(client, save, options, sizeof *options, on_outcome, user);
}

/* ==== Listening ====================================================================================== */

typedef struct gf_value gf_value;

/* An event and all that it points to last until its callback returns. */
typedef struct gf_event {
    const char *instance;
    const char *from, *to; /* "" for no state */
    const char *source;
    int64_t seq, run;
    int64_t time_us; /* Unix time */
    int64_t batch;   /* the first seq of its parallel batch or of its move of several events, or 0 */
    int64_t frame;
    gf_channel channel;
    gf_kind kind;
    bool has_frame;
    bool replayed;         /* from a replay, not from play: an autosave should pass it over */
    const char *kind_name; /* the daemon's word, also of a GF_KIND_OTHER. gf_replay ignores it. */
    /* The event as it came, or NULL if the fields above say it all. It has what gf_replay needs to be exact,
     * such as "stack", "previous" and "elapsed_us", and a newer daemon's keys (up to 512 KiB). */
    const gf_value *raw;
    const gf_value *data; /* the new state's data, as a map; or NULL */
    gf_via via;
} gf_event;

typedef void (*gf_event_fn)(const gf_event *event, void *user);

typedef struct gf_subscription gf_subscription;

/* Callbacks run only in gf_poll and never nest. They may set, subscribe, unsubscribe and close. */
typedef struct gf_subscribe_options {
    gf_event_fn on_change;
    /* Events or refusals were missed for good, as after pruning or a replaced database. Read the mirror
     * afresh. */
    void (*on_gap)(void *user);
    /* A new configuration is in force. */
    void (*on_config)(int64_t revision, void *user);
    void *user;
    /* Only events whose `from` or `to` is under this branch. A full tag is one channel's; a short one means
     * that branch in each of `channels`, so "Loading" alone is heard on all eight. */
    const char *under;
    unsigned channels; /* GF_BIT of each; 0 for all */
    bool has_after;    /* begin with the stored events after `after`, not with those after gf_seq */
    int64_t after;
    /* Each comes once it is stored, in order with the events, and lasts until the callback returns. They are
     * as gf_refusals and gf_markers list them. `under` and `channels` apply to refusals too. One that repeats
     * comes again with the same "id" and a higher "count", up to a second late. */
    void (*on_refusal)(const gf_value *refusal, void *user);
    void (*on_marker)(const gf_value *marker, void *user);
    bool skip_redundant; /* leave out the refusals whose "code" is "redundant_state" */
} gf_subscribe_options;

GF_API gf_result gf_subscribe_sized(gf_client *client, const gf_subscribe_options *options,
                                    size_t options_size, gf_subscription **subscription);

/* Each matching event comes once, in order, across reconnections, or on_gap says otherwise. Subscribing is
 * local and works while the daemon is away; it blocks only with has_after, or with on_refusal or on_marker
 * while the daemon is there. The client owns the subscription: gf_unsubscribe or gf_close frees it. */
static inline gf_result gf_subscribe(gf_client *client, const gf_subscribe_options *options,
                                     gf_subscription **subscription) {
    return gf_subscribe_sized(client, options, sizeof *options, subscription);
}

/* No callback of it runs after this. Call it at most once for each, and not after gf_close. NULL is fine. */
GF_API void gf_unsubscribe(gf_subscription *subscription);

/* ==== Answers ======================================================================================== */

/* A gf_value is a read-only tree of maps, lists and plain values, with the keys that the protocol's manual
 * gives. It does not depend on the client. Its parts last until you free its root. Every accessor takes NULL,
 * or a value of another type, and then gives NULL, 0, false or "", so that calls can be chained. */

/* Frees a value that a call gave you, with all its parts. NULL is fine. */
GF_API void gf_value_free(gf_value *root);
GF_API gf_value_type gf_value_type_of(const gf_value *value);
/* NULL if the key is absent or its value is nil. */
GF_API const gf_value *gf_value_get(const gf_value *map, const char *key);
/* The items of a list, the entries of a map, or the bytes of a string. */
GF_API size_t gf_value_count(const gf_value *value);
/* A list's item or a map's value; and a map's key. */
GF_API const gf_value *gf_value_at(const gf_value *value, size_t index);
GF_API const char *gf_value_key(const gf_value *map, size_t index);
GF_API bool gf_value_bool(const gf_value *value);
GF_API int64_t gf_value_int(const gf_value *value);
/* Also of an integer. */
GF_API double gf_value_float(const gf_value *value);
GF_API const char *gf_value_string(const gf_value *value);
/* The same with its size, for a text that may hold NUL, such as a file's. */
GF_API const char *gf_value_text(const gf_value *value, size_t *size);
/* A root of your own, from any part of a value, for gf_value_free. NULL for NULL, or if memory ran out. */
GF_API gf_value *gf_value_copy(const gf_value *value);
/* One line of JSON, for you to free with gf_free. NULL if memory ran out. */
GF_API char *gf_value_json(const gf_value *value);

GF_API bool gf_value_event_sized(const gf_value *value, gf_event *event, size_t event_size);

/* Reads one of gf_history's events. Its strings, `data` and `raw` point into the value. */
static inline bool gf_value_event(const gf_value *value, gf_event *event) {
    return gf_value_event_sized(value, event, sizeof *event);
}

/* ==== Asking the daemon. All of these block. ========================================================= */

/* A snapshot: {instance, run, seq, time_us, config_revision, channels: [{channel, root, state, previous,
 * since_us, stack, data, elapsed_us, held, timeout: {go, remaining_us}}]}. Now, after an event, or at a Unix
 * time. */
GF_API gf_result gf_status(gf_client *client, gf_value **snapshot);
GF_API gf_result gf_status_at(gf_client *client, int64_t seq, gf_value **snapshot);
GF_API gf_result gf_status_at_time(gf_client *client, int64_t time_us, gf_value **snapshot);
/* One of a snapshot's channels. */
GF_API gf_result gf_get(gf_client *client, gf_channel channel, gf_value **entry);
/* {samples: [{seq, states, since_us}]} for up to 256 times: enough to draw a long history. */
GF_API gf_result gf_samples(gf_client *client, const int64_t *times_us, size_t count, gf_value **samples);

/* {open, terminal, allow, deny, revert, back, states}, from a state, or with NULL from the current one. */
GF_API gf_result gf_allowed(gf_client *client, gf_channel channel, const char *from, gf_value **allowed);
/* {root, initial, strict, rules: [{key, allow, deny, revert, terminal, error_code, description, rule}]} */
GF_API gf_result gf_rules(gf_client *client, gf_channel channel, gf_value **rules);
/* {text, nodes: [{id, state}]}. `format` is "dot", "mermaid" or NULL for the first. */
GF_API gf_result gf_graph(gf_client *client, gf_channel channel, const char *format, gf_value **graph);
/* {total, refusals: [{number, seq, run, time_us, source, channel, from, to, code, reason, message, id, count,
 * first_seq, first_time_us}]}: the latest 256 with a number above `after`. Repeats fold into one, which takes
 * the latest's number and keeps its id. */
GF_API gf_result gf_refusals(gf_client *client, int64_t after, gf_value **refusals);

/* Zero leaves a filter out. */
typedef struct gf_refusal_options {
    int64_t after_id; /* the last "id" of the page before */
    int64_t run;
    int64_t after_seq, before_seq; /* they exclude themselves */
    int limit;                     /* default 1,000; at most 10,000 */
    bool skip_redundant;
} gf_refusal_options;

GF_API gf_result gf_refusal_page_sized(gf_client *client, const gf_refusal_options *options,
                                       size_t options_size, gf_value **page);

/* {total, refusals, more}: any that are stored, in the order in which they first came. */
static inline gf_result gf_refusal_page(gf_client *client, const gf_refusal_options *options,
                                        gf_value **page) {
    return gf_refusal_page_sized(client, options, sizeof *options, page);
}

/* Zero leaves a filter out. The bounds exclude themselves. */
typedef struct gf_history_options {
    const char *under; /* as in gf_subscribe_options: full, or short for that branch in each of `channels` */
    const char *source;
    int64_t run, after, before, after_time_us, before_time_us;
    unsigned channels;
    int limit;   /* default 1,000; at most 10,000 */
    bool newest; /* take the page from the end */
} gf_history_options;

GF_API gf_result gf_history_sized(gf_client *client, const gf_history_options *options, size_t options_size,
                                  gf_value **page);

/* {events, more}, in seq order. */
static inline gf_result gf_history(gf_client *client, const gf_history_options *options, gf_value **page) {
    return gf_history_sized(client, options, sizeof *options, page);
}

/* {runs, more} and {markers, more}: up to 1,000 after a run's number or a marker's id. A `run` of 0 is all.
 */
GF_API gf_result gf_runs(gf_client *client, int64_t after, gf_value **page);
GF_API gf_result gf_markers(gf_client *client, int64_t run, int64_t after, gf_value **page);
/* {revisions: [{after, revision}]}: the configurations that ruled a run, or with 0 the current run. */
GF_API gf_result gf_revisions(gf_client *client, int64_t run, gf_value **revisions);
/* Leaves a note on the timeline. */
GF_API gf_result gf_mark(gf_client *client, const char *text);

GF_API gf_result gf_replay_sized(gf_client *client, const gf_event *events, size_t event_size, size_t count,
                                 bool new_run);

/* Plays events in without asking the rules. Other writers are then forbidden until this client disconnects.
 * One call takes 10,000 events in 16 MiB. Those from gf_value_event give the same stacks, previous states,
 * data and holds as they did. Where `data` or `via` is zero, that of `raw` counts. */
static inline gf_result gf_replay(gf_client *client, const gf_event *events, size_t count, bool new_run) {
    return gf_replay_sized(client, events, sizeof *events, count, new_run);
}

typedef enum gf_prune_by { GF_PRUNE_KEEP_EVENTS, GF_PRUNE_BEFORE_SEQ, GF_PRUNE_BEFORE_TIME_US } gf_prune_by;

/* Deletes this instance's older history for good: {pruned, first_seq}. */
GF_API gf_result gf_prune(gf_client *client, gf_prune_by by, int64_t mark, gf_value **result);
/* Copies the whole database to an absolute path. Not over TCP. It may block for up to an hour. */
GF_API gf_result gf_backup(gf_client *client, const char *path, bool overwrite);
GF_API gf_result gf_instances(gf_client *client, gf_value **instances);
/* Blocks. Turns a client that was opened with no_mirror or no_instance to another instance, for reading many
 * in turn. A visit makes no instance, and keeps none from being deleted or expiring. `history` is the id that
 * gf_instances gave, or NULL for any: without an instance of that name and id, this and later calls give
 * GF_ERR_NOT_FOUND. It holds across reconnections. After another error, visit again before you read. */
GF_API gf_result gf_visit(gf_client *client, const char *instance, const char *history);
/* Forbidden while any client uses that instance, this one included. */
GF_API gf_result gf_instance_delete(gf_client *client, const char *name);
GF_API gf_result gf_clients(gf_client *client, gf_value **clients);
GF_API gf_result gf_statistics(gf_client *client, gf_value **statistics);

/* One config file. It never grows. */
typedef struct gf_config_file {
    const char *name; /* such as "flow.yaml" */
    const char *text;
    size_t size; /* 0 if the text ends in NUL */
} gf_config_file;

/* Replaces the whole configuration. On GF_ERR_CONFIG nothing changes, and you still get the report:
 * {ok, revision, diagnostics: [{severity, file, line, column, message}]}. */
GF_API gf_result gf_config_apply(gf_client *client, const gf_config_file *files, size_t count, bool dry_run,
                                 gf_value **report);
/* {revision, files: [{name, text}]}. A revision of 0 is the one in force. */
GF_API gf_result gf_config_get(gf_client *client, int64_t revision, gf_value **files);
/* {ok, revision, from_folder, diagnostics}: whether the latest save of the daemon's folder was applied. */
GF_API gf_result gf_config_status(gf_client *client, gf_value **report);

/* ==== Any method ===================================================================================== */

/* A builder takes values one after another. As a call's params, they are the method's arguments and then, if
 * you like, a map of its options:
 *
 *     gf_build_string(params, "Global");
 *     gf_build_map(params);
 *     gf_build_string(params, "from");
 *     gf_build_string(params, "MainMenu");
 *     gf_build_end(params);
 *     gf_call(flow, "allowed", params, &allowed);
 *
 * It copies what it is given, and belongs to no client. Building reports nothing: a mistake or a lack of
 * memory is kept, and fails the call that uses the builder. Building on NULL does nothing. */
typedef struct gf_builder gf_builder;

/* Free it with gf_builder_free. NULL if memory ran out. */
GF_API gf_builder *gf_builder_new(void);
GF_API void gf_builder_free(gf_builder *builder);
/* Empties it and forgets a failure. It keeps its memory, so building the like again allocates nothing. */
GF_API void gf_builder_clear(gf_builder *builder);
/* The bytes that it would take in a request, which may have 1 MiB. */
GF_API size_t gf_builder_size(const gf_builder *builder);

GF_API void gf_build_nil(gf_builder *builder);
GF_API void gf_build_bool(gf_builder *builder, bool value);
GF_API void gf_build_int(gf_builder *builder, int64_t value);
GF_API void gf_build_float(gf_builder *builder, double value);
/* UTF-8 that ends in NUL, or nil for NULL; UTF-8 of a size; and any bytes. */
GF_API void gf_build_string(gf_builder *builder, const char *text);
GF_API void gf_build_text(gf_builder *builder, const char *text, size_t size);
GF_API void gf_build_bytes(gf_builder *builder, const void *bytes, size_t size);
/* Nil for NULL. */
GF_API void gf_build_value(gf_builder *builder, const gf_value *value);
/* Each begins one, which takes the values up to its gf_build_end. A map takes a text, which is the key,
 * before each value. They nest up to 24 deep, and in params 14. */
GF_API void gf_build_list(gf_builder *builder);
GF_API void gf_build_map(gf_builder *builder);
GF_API void gf_build_end(gf_builder *builder);

GF_API void gf_build_event_sized(gf_builder *builder, const gf_event *event, size_t event_size);

/* The event as history gives it, with the other keys of its `raw`. */
static inline void gf_build_event(gf_builder *builder, const gf_event *event) {
    gf_build_event_sized(builder, event, sizeof *event);
}

/* What was built, for you to free with gf_value_free. GF_ERR_ARGUMENT unless that is exactly one whole value.
 */
GF_API gf_result gf_builder_value(const gf_builder *builder, gf_value **value);

/* Blocks. Calls any method of the protocol's manual but hello and those of subscriptions. NULL is no params.
 * GF_OK says that the method answered: a refusal, or a configuration's errors, are in the result.
 *
 * A lost or late reply is GF_ERR_OUTCOME_UNKNOWN unless the library knows that the method only reads. backup
 * and export have an hour to answer in. The mirror shows a change by the next gf_poll, or at once with the
 * option `snapshot`. A world or a will that is made this way is not made again after a reconnection. */
GF_API gf_result gf_call(gf_client *client, const char *method, const gf_builder *params, gf_value **result);

/* `error` is what gf_call would return. With GF_OK `message` is "", and otherwise `result` is NULL. Both last
 * until it returns; gf_value_copy keeps a result. */
typedef void (*gf_reply_fn)(gf_result error, const gf_value *result, const char *message, void *user);

/* The same without waiting, on the terms of gf_set_async and in order with those writes: on GF_OK, `on_reply`
 * runs once in gf_poll. The builder is free for other use at once. Only the result is allocated. The daemon
 * answers in order, so the timeout of what is sent after a backup starts when that is done. */
GF_API gf_result gf_call_async(gf_client *client, const char *method, const gf_builder *params,
                               gf_reply_fn on_reply, void *user);

/* ==== Recordings ===================================================================================== */

/* Blocks, for up to an hour. Writes the instance's current run as a recording, as `gameflow export` does:
 * for a "report a bug" button. It has all that this client sent before, and appears whole or not at all, for
 * its owner alone. A relative path starts from your working directory, and its folder must exist.
 *
 * A file that is there is kept, so a second press with the same path is GF_ERR_BAD_REQUEST: put the time in
 * the name, or give `overwrite`. A database in use is never replaced.
 *
 * The service writes the file, in slices between other clients' requests; hosted, your thread makes no disk
 * call. Over TCP the library fetches it and writes it here, and the read-only token is enough. A daemon of
 * version 0.1.0 answers GF_ERR_UNKNOWN_METHOD. */
GF_API gf_result gf_export(gf_client *client, const char *path);

typedef struct gf_export_options {
    int64_t run; /* 0 for the current one */
    bool overwrite;
} gf_export_options;

GF_API gf_result gf_export_with_sized(gf_client *client, const char *path, const gf_export_options *options,
                                      size_t options_size);
GF_API gf_result gf_export_async_sized(gf_client *client, const char *path, const gf_export_options *options,
                                       size_t options_size, gf_reply_fn on_done, void *user);

static inline gf_result gf_export_with(gf_client *client, const char *path,
                                       const gf_export_options *options) {
    return gf_export_with_sized(client, path, options, sizeof *options);
}

/* On the terms of gf_call_async; the result is {run, events, bytes}. What this client asks next is answered
 * after it, so a blocking call may time out meanwhile. Until `on_done` runs, another export is
 * GF_ERR_QUEUE_FULL. Over TCP, gf_poll writes the pieces and syncs the file, and closing gives it up. */
static inline gf_result gf_export_async(gf_client *client, const char *path, const gf_export_options *options,
                                        gf_reply_fn on_done, void *user) {
    return gf_export_async_sized(client, path, options, sizeof *options, on_done, user);
}

/* ==== Construction. All of these block, up to the next heading. ====================================== */

/* A type is "Actor", "GameMode", "PlayerController", "GameState", "PlayerState", "Character", "Pawn" or
 * "HUD", or a studio type, which stands for the slot that it fills. */

/* Opens a world, or opens it afresh, with the overrides of `level` (may be NULL). It ends with the client.
 * After a reconnection the library opens it again, with the overrides that this client set. */
GF_API gf_result gf_world_open(gf_client *client, const char *world, const char *level);
/* A NULL asset clears the override. */
GF_API gf_result gf_world_override(gf_client *client, const char *world, const char *type, const char *asset);
GF_API gf_result gf_world_close(gf_client *client, const char *world);
GF_API gf_result gf_worlds(gf_client *client, gf_value **worlds);
/* {slots, assets, profiles, levels} */
GF_API gf_result gf_assets(gf_client *client, gf_value **assets);

/* {asset, type, origin, class_source, class, fields, warnings}. `world` and `asset` may be NULL. Finding no
 * asset is GF_OK, with the origin "none". An asset that extends another also has `ancestors`, parent first.
 */
GF_API gf_result gf_resolve(gf_client *client, const char *type, const char *world, const char *asset,
                            gf_value **plan);

typedef enum gf_role {
    GF_ROLE_HOST,   /* standalone, or a listen server */
    GF_ROLE_SERVER, /* dedicated */
    GF_ROLE_OWNER,  /* the owning client */
    GF_ROLE_REMOTE  /* any other client */
} gf_role;

typedef struct gf_construct_options {
    const char *world, *asset;
    /* A profile, or a list that ends with NULL. With neither, every capability is present. */
    const char *profile;
    const char *const *capabilities;
    const char *const *has; /* the classes that the actor has already; ends with NULL */
    /* Called for each component to inject, in order, before gf_construct returns. The text lasts for the
     * call. */
    void (*inject)(const char *class_name, const char *name, void *actor);
    /* Wired by the asset's flags. listen_flow: every channel. listen_level: LevelLogic. listen_loading:
     * Global, under Loading. An event comes once even if several flags cover it. */
    gf_event_fn on_event;
    void *actor; /* must last until the wiring is undone */
    gf_role role;
} gf_construct_options;

GF_API gf_result gf_construct_sized(gf_client *client, const char *type, const gf_construct_options *options,
                                    size_t options_size, gf_value **plan, gf_subscription **wiring);

/* Builds one actor. The plan is gf_resolve's with {inject, skipped, missing_required, basis}, and never
 * changes. Undo the wiring with gf_unsubscribe; it is NULL if the actor listens to nothing. On failure
 * nothing is injected. */
static inline gf_result gf_construct(gf_client *client, const char *type, const gf_construct_options *options,
                                     gf_value **plan, gf_subscription **wiring) {
    return gf_construct_sized(client, type, options, sizeof *options, plan, wiring);
}

/* ==== Plans that you hold ============================================================================ */

GF_API gf_result gf_plan_fetch_sized(gf_client *client, const char *type, const gf_construct_options *options,
                                     size_t options_size, gf_value **plan);
GF_API gf_result gf_plan_fetch_async_sized(gf_client *client, const char *type,
                                           const gf_construct_options *options, size_t options_size,
                                           gf_reply_fn on_plan, void *user);
GF_API gf_result gf_construct_from_sized(gf_client *client, const gf_value *plan,
                                         const gf_construct_options *options, size_t options_size,
                                         gf_subscription **wiring);

/* Blocks. Gives gf_construct's plan and builds nothing, so `inject`, `on_event` and `actor` do not apply. */
static inline gf_result gf_plan_fetch(gf_client *client, const char *type,
                                      const gf_construct_options *options, gf_value **plan) {
    return gf_plan_fetch_sized(client, type, options, sizeof *options, plan);
}

/* On the terms of gf_call_async: keep the plan with gf_value_copy. */
static inline gf_result gf_plan_fetch_async(gf_client *client, const char *type,
                                            const gf_construct_options *options, gf_reply_fn on_plan,
                                            void *user) {
    return gf_plan_fetch_async_sized(client, type, options, sizeof *options, on_plan, user);
}

/* Builds an actor as gf_construct does, from a plan that you hold, stale or not. It is local, works while the
 * daemon is away, and allocates only the wiring. The plan must last until it returns.
 *
 * `world`, `asset`, `role`, `profile`, `capabilities` and `has` shaped the plan. Leave all six zero, or give
 * them all as they were. Anything else is GF_ERR_ARGUMENT, as is a value that is no plan. */
static inline gf_result gf_construct_from(gf_client *client, const gf_value *plan,
                                          const gf_construct_options *options, gf_subscription **wiring) {
    return gf_construct_from_sized(client, plan, options, sizeof *options, wiring);
}

/* Whether to fetch the plan again: the configuration differs from the one that it was made under, or its
 * world overrides its type otherwise or has closed, whoever did that. A local read that moves when the mirror
 * does, also with no_mirror. While the daemon is away it keeps its answer; reconnecting checks it afresh.
 *
 * It is also true where the client cannot tell: of a value that is no plan, with a daemon of version 0.1.0,
 * and of another client's plan until this one has fetched any in that world. */
GF_API bool gf_plan_is_stale(const gf_client *client, const gf_value *plan);

/* A plan's built-in or studio field. Read lists and maps through gf_field. */
GF_SHORTHAND const gf_value *gf_field(const gf_value *plan, const char *name) {
    return gf_value_get(gf_value_get(plan, "fields"), name);
}

GF_SHORTHAND bool gf_field_bool(const gf_value *plan, const char *name) {
    return gf_value_bool(gf_field(plan, name));
}

GF_SHORTHAND int64_t gf_field_int(const gf_value *plan, const char *name) {
    return gf_value_int(gf_field(plan, name));
}

GF_SHORTHAND double gf_field_float(const gf_value *plan, const char *name) {
    return gf_value_float(gf_field(plan, name));
}

GF_SHORTHAND const char *gf_field_string(const gf_value *plan, const char *name) {
    return gf_value_string(gf_field(plan, name));
}

/* ==== State machines ================================================================================= */

/* A machine calls each state's own functions. It follows a channel, whoever changes it, or is local to one
 * actor and needs no client. Any hook may be NULL, and none of these calls waits; only gf_machine_new
 * allocates, and a local machine's stack as it grows.
 *
 *   A change  global_exit; exits from the old state outward; global_enter; enters inward to the new state.
 *             The first state has no exits, and a branch that holds both states is neither left nor entered.
 *
 *   Re-entry  global_exit; the state's own exit; global_enter; its own enter. Its branches stay entered, and
 *             the last state stays. A restore to the same state does so too: `enter` sees the saved data.
 *
 *   New run   Every state and branch is left, and the initial one is entered, even if it is the same.
 *
 *   Redirects Hooks on an old name serve the new one, unless that has hooks of its own. A state that is
 *             renamed meanwhile is not left by them; only global_exit and global_enter run.
 *
 *   Update    global_pre_update; the state's, outermost branch first; global_post_update. Fixed update too.
 *
 *   Input     global_input, then the state's, innermost first; then the same for unhandled_input; then, for
 *             a key, for unhandled_key_input. It stops at the first hook that returns true. */
typedef struct gf_machine gf_machine;

typedef void (*gf_hook_fn)(gf_machine *machine, void *user);
typedef void (*gf_update_fn)(gf_machine *machine, float dt, void *user);
typedef bool (*gf_input_fn)(gf_machine *machine, const void *input, void *user);

typedef struct gf_state {
    const char *name; /* a state or a branch. Borrowed: it must outlive the machine. */
    gf_hook_fn enter, exit;
    gf_update_fn update, fixed_update;
    gf_input_fn input, unhandled_input, unhandled_key_input;
} gf_state;

enum {
    GF_DISPATCH_UPDATE = 1,
    GF_DISPATCH_FIXED_UPDATE = 2,
    GF_DISPATCH_INPUT = 4,
    GF_DISPATCH_UNHANDLED_INPUT = 8,
    GF_DISPATCH_UNHANDLED_KEY_INPUT = 16
};

typedef struct gf_machine_options {
    const gf_state *states;
    size_t state_count;
    void *user;          /* passed to every hook */
    const char *initial; /* of a local machine; may be NULL */
    gf_client *client;   /* with `channel`, what to follow. NULL makes a local machine. */
    gf_hook_fn global_enter, global_exit;
    gf_update_fn global_pre_update, global_post_update, global_pre_fixed_update, global_post_fixed_update;
    gf_input_fn global_input, global_unhandled_input, global_unhandled_key_input;
    gf_outcome_fn on_outcome; /* of each change that a following machine asks for */
    gf_channel channel;
    unsigned disabled; /* GF_DISPATCH_ kinds that start switched off */
    /* The hooks of each state and branch that `states` lacks, or NULL. It is copied, and its name is not
     * read. */
    const gf_state *other_states;
} gf_machine_options;

GF_API gf_result gf_machine_new_sized(const gf_machine_options *options, size_t options_size,
                                      size_t state_size, gf_machine **machine);

/* Enters the initial state, or the channel's current one, before it returns. Free it with gf_machine_free; it
 * may outlive its client, and then keeps its state. On failure *machine is NULL. If a strict channel lacks
 * one of `states`, now or under a later configuration, on_warning and the daemon's log soon say so. */
static inline gf_result gf_machine_new(const gf_machine_options *options, gf_machine **machine) {
    return gf_machine_new_sized(options, sizeof *options, sizeof(gf_state), machine);
}

/* Leaves the state for good: global_exit, then the exits outward, at once even inside a hook. After it no
 * hook or on_outcome runs, the machine has no state or stack, and asking it for a change is GF_ERR_ARGUMENT.
 * Changes that wait are dropped. A followed channel is not changed. You still free the machine. Safe twice,
 * and with NULL. */
GF_API void gf_machine_stop(gf_machine *machine);

/* Runs no exit hook; for those, stop it first. Safe inside a hook, and with NULL. */
GF_API void gf_machine_free(gf_machine *machine);

/* A local machine changes at once, or inside a hook when that dispatch ends (at most 8 may wait). A following
 * machine asks as gf_set_async does, and changes in gf_poll if the rules agree. The same state again does
 * nothing. After 64 changes in a row that were each asked for by the hooks of the one before, it is
 * GF_ERR_ENDLESS. */
GF_API gf_result gf_machine_set(gf_machine *machine, const char *state);

GF_API gf_result gf_machine_set_with_sized(gf_machine *machine, const char *state,
                                           const gf_change_options *options, size_t options_size);
GF_API gf_result gf_machine_back_sized(gf_machine *machine, const gf_change_options *options,
                                       size_t options_size);

/* gf_machine_set with the options of gf_set. A local machine takes only `push` and `reenter`; any other is
 * GF_ERR_ARGUMENT. Its stack is like a channel's: going to a state that is on it unwinds it to there, and a
 * push past 32 entries is GF_REFUSED. */
static inline gf_result gf_machine_set_with(gf_machine *machine, const char *state,
                                            const gf_change_options *options) {
    return gf_machine_set_with_sized(machine, state, options, sizeof *options);
}

/* Goes back, on the terms of gf_machine_set and with the options of gf_back. A local machine takes only `to`,
 * and is GF_REFUSED if its stack has no such entry. */
static inline gf_result gf_machine_back(gf_machine *machine, const gf_change_options *options) {
    return gf_machine_back_sized(machine, options, sizeof *options);
}

/* Like gf_stack_depth and gf_stack_at, with short names. A following machine reads the mirror, and a local
 * one's stack moves when a change is asked for, so in a hook both may be ahead of gf_machine_current. */
GF_API size_t gf_machine_stack_depth(const gf_machine *machine);
GF_API const char *gf_machine_stack_at(const gf_machine *machine, size_t index);

/* Your frame number, for hooks to read; 0 until it is set. From then on, it is stored with each change that a
 * following machine asks for, unless the options have a frame of their own. */
GF_API void gf_machine_set_frame(gf_machine *machine, int64_t frame);
GF_API int64_t gf_machine_frame(const gf_machine *machine);

/* Short names, or "". They last until the next change. There is no last state before the first change, or
 * after a new run. */
GF_API const char *gf_machine_current(const gf_machine *machine);
GF_API const char *gf_machine_last(const gf_machine *machine);

/* In a hook of a state or a branch, its name: as in `states`, or for `other_states` short. So one function
 * can serve many, as a binding's must. It is "" in a global hook and outside any, and lasts until the hook
 * returns or stops the machine. */
GF_API const char *gf_machine_hook_state(const gf_machine *machine);

/* Each returns GF_ERR_NESTED inside one of the machine's hooks. `input` is yours, and is only passed on. */
GF_API gf_result gf_machine_update(gf_machine *machine, float dt);
GF_API gf_result gf_machine_fixed_update(gf_machine *machine, float dt);
GF_API gf_result gf_machine_input(gf_machine *machine, const void *input, bool is_key, bool *handled);

/* Switches GF_DISPATCH_ kinds on or off. */
GF_API void gf_machine_enable(gf_machine *machine, unsigned kinds, bool enabled);

#ifdef __cplusplus
}
#endif

#endif
