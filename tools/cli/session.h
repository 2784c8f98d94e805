/* The CLI's way to a daemon or a file. Every failure here ends the program with the right status. */
#ifndef CLI_SESSION_H
#define CLI_SESSION_H

#include "client/analysis/held_state.h"
#include "tools/cli/cli.h"

/* The file of --db, or else the daemon. These clients stay open until sessions_close. Reading stores no
 * instance: if there is none, that is said on standard error, and a stand-in answers. */
gf_client *session_for_reading(const struct cli *cli);
gf_client *session_for_writing(const struct cli *cli);
gf_client *session_on_file(const struct cli *cli, const char *path);
gf_client *session_on_daemon(const struct cli *cli, const char *instance);

/* Like session_for_reading, but a stand-in also answers the read-only token, and nothing is said of it. */
gf_client *session_for_looking(const struct cli *cli);

/* Like session_on_file, but a failure is returned. */
gf_result session_try_file(const struct cli *cli, const char *path, gf_client **client, struct fault *fault);

/* On the daemon's only instance, if it has just one. */
gf_client *session_on_only_instance(const struct cli *cli);

/* Like session_for_reading, but an instance that is named must exist, as a copy of a mistyped one would be
 * empty. */
gf_client *session_for_copying(const struct cli *cli);

/* For what concerns the daemon or the file as a whole. Ask these clients nothing about an instance. */
gf_client *session_for_server(const struct cli *cli);
gf_client *session_for_changing_server(const struct cli *cli);

/* The same on the daemon, whichever instance is named. */
gf_client *session_unattached(const struct cli *cli);

/* The items of the daemon's `instances`. They outlast sessions_close, and are for you to free. */
gf_value *session_list_instances(const struct cli *cli);

/* A throwaway service in memory, with the configuration that is in force at `source`. */
gf_client *session_stand_in(const struct cli *cli, gf_client *source);
bool session_is_stand_in(const gf_client *client);

/* A stand-in's snapshot, or outcome with one, gets the daemon's config revision and error. Any other client's
 * result is returned as it is. */
const gf_value *session_amend(gf_client *client, const gf_value *result);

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

/* Like session_for_reading or session_for_server, but quick, silent, and NULL on any failure. */
gf_client *session_if_quick(const struct cli *cli, bool on_instance);

void sessions_close(void);

/* Exports GAMEFLOW_TOKEN from --token-file, so that the token is never on a command line. */
void session_export_token(const struct cli *cli);

noreturn void fail_to_open(gf_result result, const struct fault *fault);
noreturn void fail_with(const struct failure *failure);
void must_succeed(const gf_client *client, gf_result result);

/* Takes a value over, to be freed with the sessions. Exits if it is NULL. */
const gf_value *keep(gf_value *value);

/* Ends the map of new_map, frees the builder, and keeps the value. */
const gf_value *keep_map(gf_builder *map);

/* Calls a method and frees the params, which may be NULL. The result is kept. */
const gf_value *ask(gf_client *client, const char *method, gf_builder *params);

/* The same for params that end in a map of options, which it ends. */
const gf_value *ask_with_options(gf_client *client, const char *method, gf_builder *params);

/* Like `ask`, but a failure is returned, with NULL for the result. */
gf_result try_ask(gf_client *client, const char *method, gf_builder *params, const gf_value **result);

/* A snapshot after an event, kept. */
const gf_value *snapshot_at(gf_client *client, int64_t seq);

/* "-" for no state. */
slice short_state(const struct roots *roots, int channel, slice tag);

#endif
