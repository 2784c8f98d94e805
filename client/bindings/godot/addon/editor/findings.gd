@tool
extends VBoxContainer
## Shows what [code]gameflow check[/code] finds in the rules, after each save.

const Settings := preload("../settings.gd")
const RuleFiles := preload("../rule_files.gd")
const Programs := preload("programs.gd")
const COLORS: Dictionary[String, StringName] = {error = &"error_color", warning = &"warning_color"}
const MOST_SHOWN := 200

var summary := Label.new()
var list := RichTextLabel.new()
var starter := Button.new()

var _checked_files: Array
var _checked_at: float


func _init() -> void:
	size_flags_vertical = Control.SIZE_EXPAND_FILL
	summary.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	starter.text = "Write starter rules"
	starter.pressed.connect(_write_starter)
	list.size_flags_vertical = Control.SIZE_EXPAND_FILL
	list.selection_enabled = true
	list.meta_clicked.connect(func(path: String) -> void: OS.shell_open(path))
	var timer := Timer.new()
	timer.autostart = true
	timer.timeout.connect(_refresh)
	for part: Node in [summary, starter, list, timer]:
		add_child(part)


func _ready() -> void:
	_refresh()


func _refresh() -> void:
	var folder := Settings.text(Settings.RULES)
	var files: Array = [folder]
	var newest := 0
	for file in RuleFiles.names(folder):
		var saved := FileAccess.get_modified_time(folder.path_join(file))
		files.append([file, saved])
		newest = maxi(newest, saved)
	# Times are whole seconds, so a second save within one looks like the first.
	if files == _checked_files and absf(_checked_at - newest) > 1:
		return
	_checked_files = files
	_checked_at = Time.get_unix_time_from_system()
	starter.visible = files.size() == 1
	list.clear()
	if starter.visible:
		summary.text = "There are no rules in %s, so every change is allowed." % folder
	else:
		_show(folder, Programs.check(folder))


func _show(folder: String, found: Array) -> void:
	summary.text = "Findings in %s: %d" % [folder, found.size()] if found else "No problems in %s." % folder
	for finding: Dictionary in found.slice(0, MOST_SHOWN):
		var color: StringName = COLORS.get(finding.severity, &"font_color")
		list.push_color(get_theme_color(color, &"Editor"))
		list.push_meta(ProjectSettings.globalize_path(folder.path_join(str(finding.file))))
		list.add_text("%s:%d" % [finding.file, finding.line] if finding.file else "")
		list.pop()
		list.add_text(" %s\n" % finding.severity)
		list.pop()
		list.add_text("%s\n\n" % finding.message)


func _write_starter() -> void:
	var said := Programs.run(["init", ProjectSettings.globalize_path(Settings.text(Settings.RULES))])
	EditorInterface.get_resource_filesystem().scan()
	_refresh()
	if starter.visible:
		summary.text = said.errors
