@tool
extends EditorPlugin
## Adds the autoload, the project settings, the dock, and the rules to each export.

const Settings := preload("../settings.gd")
const Dock := preload("dock.gd")
const Export := preload("export.gd")
const AUTOLOAD := "GameFlow"

var _dock: EditorDock
var _export: Export


func _enter_tree() -> void:
	Settings.register()
	_export = Export.new()
	add_export_plugin(_export)
	_dock = EditorDock.new()
	_dock.name = "GameFlow"
	_dock.title = "GameFlow"
	_dock.default_slot = EditorDock.DOCK_SLOT_RIGHT_UL
	_dock.add_child(Dock.new())
	add_dock(_dock)
	# A plugin may also be enabled by an edit of project.godot, which _enable_plugin never hears of.
	if not ProjectSettings.has_setting("autoload/" + AUTOLOAD):
		add_autoload_singleton(AUTOLOAD, "res://addons/gameflow/game_flow.gd")
		ProjectSettings.save()


func _exit_tree() -> void:
	remove_export_plugin(_export)
	remove_dock(_dock)
	_dock.free()


func _disable_plugin() -> void:
	remove_autoload_singleton(AUTOLOAD)
