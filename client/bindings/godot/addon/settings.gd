@tool
extends RefCounted
## The project settings under [code]gameflow/[/code], and their defaults.

const RULES := "gameflow/rules/folder"
const NEW_RUN := "gameflow/rules/new_run_on_launch"
const ADDRESS := "gameflow/daemon/address"
const INSTANCE := "gameflow/daemon/instance"
const LISTEN := "gameflow/editor/listen"
const EDITOR_HISTORY := "gameflow/history/file_in_editor"
const EXPORT_HISTORY := "gameflow/history/file_in_export"
const KEPT_EVENTS := "gameflow/history/kept_events"

const DEFAULTS: Dictionary[String, Variant] = {
	RULES: "res://flow",
	NEW_RUN: true,
	ADDRESS: "",
	INSTANCE: "",
	LISTEN: "default",
	EDITOR_HISTORY: "user://gameflow/history.db",
	EXPORT_HISTORY: "",
	KEPT_EVENTS: 100000,
}


## Shows them in the project's settings.
static func register() -> void:
	for key in DEFAULTS:
		if not ProjectSettings.has_setting(key):
			ProjectSettings.set_setting(key, DEFAULTS[key])
		var hint := PROPERTY_HINT_DIR if key == RULES else PROPERTY_HINT_NONE
		ProjectSettings.add_property_info({name = key, type = typeof(DEFAULTS[key]), hint = hint})
		ProjectSettings.set_initial_value(key, DEFAULTS[key])
		ProjectSettings.set_as_basic(key, true)


static func value(key: String) -> Variant:
	return ProjectSettings.get_setting(key, DEFAULTS[key])


static func text(key: String) -> String:
	return str(value(key)).strip_edges()


## The daemon to use, or "" to host.
static func address() -> String:
	return _overridden("GAMEFLOW_ADDRESS", ADDRESS)


static func instance() -> String:
	return _overridden("GAMEFLOW_INSTANCE", INSTANCE)


## Where a game that is run from the editor listens.
static func listen() -> String:
	return _overridden("GAMEFLOW_LISTEN", LISTEN)


static func _overridden(variable: String, key: String) -> String:
	var given := OS.get_environment(variable)
	return given if given else text(key)
