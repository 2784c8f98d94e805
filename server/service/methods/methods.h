/* The protocol's methods, by the file that holds them. proto/README.md says what each does. */
#ifndef SERVICE_METHODS_H
#define SERVICE_METHODS_H

#include "proto/wire/pack.h"
#include "server/service/sessions/call.h"

/* Ends with a NULL name. */
extern const struct method methods[];

typedef enum rpc_error method_function(struct call *call);

/* hello.c */
method_function method_hello;
/* changes.c */
method_function method_set, method_revert, method_back, method_batch, method_restore, method_reset;
/* refusals.c */
method_function method_refusals;
/* replay.c */
method_function method_replay;
/* will.c */
method_function method_will;
/* states.c */
method_function method_status, method_get, method_save, method_samples;
/* allowed.c */
method_function method_allowed;
/* rule_queries.c */
method_function method_rules, method_graph, method_check_states;
/* history.c */
method_function method_history;
/* runs.c */
method_function method_runs;
/* markers.c */
method_function method_mark, method_markers;
/* revisions.c */
method_function method_revisions;
/* subscribe.c */
method_function method_subscribe, method_subscription_change, method_unsubscribe;
/* config_apply.c */
method_function method_config_apply, method_config_status;
/* config_get.c */
method_function method_config_get;
/* worlds.c */
method_function method_world_open, method_world_override, method_world_close, method_worlds;
/* construct.c */
method_function method_resolve, method_construct, method_assets;
/* prune.c */
method_function method_prune;
/* instances.c */
method_function method_instances, method_instance_delete;
/* admin.c */
method_function method_clients, method_statistics, method_backup;
/* export.c */
method_function method_export, method_export_read;
/* import.c */
method_function method_import;

#endif
