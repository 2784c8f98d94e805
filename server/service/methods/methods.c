#include "server/service/methods/methods.h"

#define O(word) ((uint64_t)1 << OPTION_##word)

#define CHANGE (ON_INSTANCE | WRITES | CHANGES_STATES)
#define READ_STORED (ON_INSTANCE | AFTER_COMMIT)
#define STAMP (O(source) | O(frame) | O(snapshot))
#define PAGE (O(after) | O(limit))

/* The most frequent come first, as the table is searched in order. */
const struct method methods[] = {
    {"set", method_set, CHANGE, "at", "channel, tag", STAMP | O(expect) | O(force)},
    {"get", method_get, ON_INSTANCE, "c", "channel", 0},
    {"revert", method_revert, CHANGE, "a", "channel", STAMP | O(expect)},
    {"batch", method_batch, CHANGE, "nl", "mode, steps", STAMP | O(skip_redundant) | O(force)},
    {"construct", method_construct, ON_INSTANCE, "n", "type",
     O(world) | O(asset) | O(role) | O(has) | O(profile) | O(capabilities)},
    {"resolve", method_resolve, ON_INSTANCE, "n", "type", O(world) | O(asset)},
    {"can_change", method_set, ON_INSTANCE | QUERY, "at", "channel, tag", STAMP | O(expect) | O(force)},
    {"can_revert", method_revert, ON_INSTANCE | QUERY, "a", "channel", STAMP | O(expect)},
    {"can_batch", method_batch, ON_INSTANCE | QUERY, "nl", "mode, steps",
     STAMP | O(skip_redundant) | O(force)},
    {"status", method_status, ON_INSTANCE, "", "", O(at) | O(at_time_us)},
    {"allowed", method_allowed, ON_INSTANCE, "c", "channel", O(from)},
    {"rules", method_rules, 0, "c", "channel", 0},
    {"graph", method_graph, 0, "c", "channel", O(format)},
    {"check_states", method_check_states, 0, "cl", "channel, tags", 0},
    {"reset", method_reset, CHANGE, "", "", O(label) | O(source) | O(snapshot)},
    {"replay", method_replay, CHANGE | AFTER_COMMIT, "l", "events", O(new_run) | O(label) | O(snapshot)},
    {"hello", method_hello, AFTER_COMMIT, "", "", O(name) | O(instance) | O(token) | O(protocol) | O(create)},
    {"subscribe", method_subscribe, READ_STORED, "", "",
     O(channels) | O(under) | O(after) | O(after_time_us)},
    {"unsubscribe", method_unsubscribe, AFTER_COMMIT, "u", "subscription", 0},
    {"history", method_history, READ_STORED, "", "",
     PAGE | O(channel) | O(channels) | O(run) | O(before) | O(newest) | O(under) | O(source) |
         O(after_time_us) | O(before_time_us) | O(redirected)},
    {"samples", method_samples, READ_STORED, "l", "times", 0},
    {"runs", method_runs, READ_STORED, "", "", PAGE},
    {"mark", method_mark, ON_INSTANCE | WRITES, "N", "text", O(source)},
    {"markers", method_markers, READ_STORED, "", "", PAGE | O(run)},
    {"revisions", method_revisions, READ_STORED, "", "", O(run)},
    {"refusals", method_refusals, ON_INSTANCE, "", "", O(after)},
    {"config_apply", method_config_apply, AFTER_COMMIT, "l", "files", O(dry_run)},
    {"config_get", method_config_get, AFTER_COMMIT, "", "", O(revision)},
    {"config_status", method_config_status, 0, "", "", 0},
    {"assets", method_assets, 0, "", "", 0},
    {"world_open", method_world_open, READ_STORED | WRITES, "n", "name", O(level)},
    {"world_override", method_world_override, READ_STORED | WRITES, "nna", "world, type, asset or nil", 0},
    {"world_close", method_world_close, READ_STORED | WRITES, "n", "world", 0},
    {"worlds", method_worlds, ON_INSTANCE, "", "", 0},
    {"instances", method_instances, AFTER_COMMIT, "", "", 0},
    {"instance_delete", method_instance_delete, WRITES | AFTER_COMMIT, "n", "name", 0},
    {"clients", method_clients, AFTER_COMMIT, "", "", 0},
    {"statistics", method_statistics, AFTER_COMMIT, "", "", 0},
    {"prune", method_prune, READ_STORED | WRITES, "", "", O(before) | O(before_time_us) | O(keep_events)},
    {"backup", method_backup, AFTER_COMMIT, "t", "path", O(overwrite)},
    {"import", method_import, WRITES | AFTER_COMMIT, "na", "part, content", 0},
    {0},
};
