/* The CLI's way to a daemon or a file. Every failure here ends the program with the right status. */
#ifndef CLI_SESSION_H
#define CLI_SESSION_H

#include "client/src/raw.h"
#include "proto/base/name.h"
#include "tools/cli/cli.h"

/* The file of --db, or else the daemon. These clients stay open until sessions_close. Reading stores no
 * instance: if there is none, that is said on standard error, and a stand-in answers. */
gf_client *session_for_reading(const struct cli *cli);
gf_client *session_for_writing(const struct cli *cli);
gf_client *session_on_file(const struct cli *cli, const char *path);
gf_client *session_on_daemon(const struct cli *cli, const char *instance);

/* Like session_for_reading, but an instance that is named must exist, as a copy of a mistyped one would be
 * empty. */
gf_client *session_for_copying(const struct cli *cli);

/* For what concerns the daemon or the file as a whole. Ask these clients nothing about an instance. */
gf_client *session_for_server(const struct cli *cli);
gf_client *session_for_changing_server(const struct cli *cli);

/* A throwaway service in memory, with the configuration that is in force at `source`. */
gf_client *session_stand_in(const struct cli *cli, gf_client *source);
bool session_is_stand_in(const gf_client *client);

/* A stand-in's snapshot, or outcome with one, gets the daemon's config revision and error. Any other client's
 * result is returned as it is. */
const msgpack_object *session_amend(gf_client *client, const msgpack_object *result);

/* A full client that reconnects, for following a daemon. Fails with GF_ERR_NOT_FOUND while there is no such
 * instance. */
gf_result session_try_following(const struct cli *cli, void (*on_connection)(bool, void *), void *user,
                                gf_client **client, struct fault *fault);

/* The same; but with no such instance it says so and gives a stand-in, and other failures exit. */
gf_client *session_for_following(const struct cli *cli, void (*on_connection)(bool, void *), void *user);

/* Whether a following client is cut off only because its daemon lacks the instance. */
bool session_lacks_instance(const gf_client *client);

/* The name of the instance to work on. */
const char *session_instance(const struct cli *cli);

/* A service on an empty file that is to become a recording. The caller closes it. */
gf_client *session_on_draft(const char *path);

/* Like session_for_reading or session_for_server, but quick, silent, and NULL on any failure. */
gf_client *session_if_quick(const struct cli *cli, bool on_instance);

void sessions_close(void);

/* Works on the only instance, if there is just one. */
void session_prefer_only_instance(gf_client *client);

/* Exports GAMEFLOW_TOKEN from --token-file, so that the token is never on a command line. */
void session_export_token(const struct cli *cli);

noreturn void fail_to_open(gf_result result, const struct fault *fault);
void must_succeed(gf_client *client, gf_result result);

/* Each runs the request that was begun. The result lasts until the client's next call. */
const msgpack_object *ask(gf_client *client);
const msgpack_object *tell(gf_client *client);

/* A method with no params. */
const msgpack_object *ask_plain(gf_client *client, const char *method);

/* A copy that outlasts later calls; it is freed with the sessions. */
const msgpack_object *keep(const msgpack_object *result);

/* A snapshot after an event, kept. */
const msgpack_object *snapshot_at(gf_client *client, int64_t seq);
const msgpack_object *snapshot_channel(const msgpack_object *snapshot, int channel);

/* Copies one text, such as "state", from each of a snapshot's channels. */
void snapshot_names(const msgpack_object *snapshot, const char *key, struct name names[CHANNEL_COUNT]);

/* The channels' roots, for showing tags short. */
struct roots {
    struct name of[CHANNEL_COUNT];
};

void roots_from_snapshot(const msgpack_object *snapshot, struct roots *roots);

/* "-" for no state. */
slice short_state(const struct roots *roots, int channel, slice tag);

#define TEXT_OF(map, key) object_text(object_get(map, key))
#define INT_OF(map, key) object_int(object_get(map, key))
#define BOOL_OF(map, key) object_bool(object_get(map, key))
#define EACH_ITEM(item, list)                                                                                \
    for (const msgpack_object *item = object_at(list, 0),                                                    \
                              *item##_end = (item) ? (item) + object_count(list) : NULL;                     \
         (item) != item##_end; (item)++)

#endif
