@tool
extends EditorExportPlugin
## Puts the rules in an exported game, which Godot would leave out, and keeps the editor's scripts
## out of it.

const Settings := preload("../settings.gd")
const RuleFiles := preload("../rule_files.gd")
const Programs := preload("programs.gd")


func _get_name() -> String:
	return "GameFlow"


func _export_begin(_features: PackedStringArray, _is_debug: bool, _path: String, _flags: int) -> void:
	var folder := Settings.text(Settings.RULES)
	var files := RuleFiles.read(folder)
	for file in files:
		var text: PackedByteArray = file.text
		add_file(folder.path_join(str(file.name)), text, false)
	if files.is_empty():
		return
	for finding: Dictionary in Programs.check(folder):
		if finding.severity == "error":
			get_export_platform().add_message(EditorExportPlatform.EXPORT_MESSAGE_ERROR, "GameFlow",
					"The game will not be able to load its rules. " + Programs.describe(finding))


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	if path.begins_with("res://addons/gameflow/editor/"):
		skip()
