/* Answers for an instance that does not exist, without storing it: a service in memory with the daemon's
 * configuration says what the instance would be. */
#ifndef SHARED_STAND_IN_H
#define SHARED_STAND_IN_H

#include "proto/base/fault.h"
#include <gameflow.h>

/* What the option, or else GAMEFLOW_INSTANCE, names; NULL if neither does. */
const char *instance_named(const char *option);

#define DEFAULT_INSTANCE "default"

/* A client with no mirror that names no instance. Ask it only about the daemon as a whole, or it makes the
 * default one. */
gf_result daemon_open_unattached(const gf_options *options, gf_client **client, struct fault *fault);

/* As gf_instances, but a daemon that can leaves out all but two, or all but the one that is named. */
gf_result daemon_list_few(gf_client *daemon, const char *name, gf_value **answer);

/* Whether it is worth saying that the daemon lacks this instance. On one that nothing has used yet, no other
 * than the default can have been meant. */
bool instance_is_missed(gf_client *daemon, const char *instance);

/* A full client of a new service, with the configuration that is in force at `source`, whose number there is
 * stored in `revision`. */
gf_result stand_in_open(gf_client *source, const gf_options *options, gf_client **client, int64_t *revision,
                        struct fault *fault);

/* A stand-in's snapshot, or an outcome that holds one, with the revision and error of the daemon's
 * `config_status`. For gf_value_free; NULL if memory ran out. */
gf_value *stand_in_amend(const gf_value *result, const gf_value *config_status);

#endif
