@tool
extends VBoxContainer
## The editor's dock: the running game's channels, the findings of the rules, and the inspector.

const Settings := preload("../settings.gd")
const Programs := preload("programs.gd")
const Channels := preload("channels.gd")
const Findings := preload("findings.gd")

var channels := Channels.new()
var findings := Findings.new()

var _problem := Label.new()
var _inspector: Dictionary


func _init() -> void:
	var inspect := Button.new()
	inspect.text = "Open the inspector"
	inspect.tooltip_text = "The running game in your browser, or else the history that the last one left."
	inspect.pressed.connect(_on_inspect_pressed)
	_problem.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_problem.hide()
	for part: Control in [channels, inspect, _problem, HSeparator.new(), findings]:
		add_child(part)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		Programs.stop(_inspector)


## Returns its address, or "" after showing why not.
func start_inspector() -> String:
	Programs.stop(_inspector)
	var words := PackedStringArray(["--no-open"])
	var history := ProjectSettings.globalize_path(Settings.text(Settings.EDITOR_HISTORY))
	if not channels.is_live() and not Settings.address() and FileAccess.file_exists(history):
		words.append_array(["--db", history])
	elif Channels.address():
		words.append_array(["--address", Channels.address()])
	if Settings.instance():
		words.append_array(["--instance", Settings.instance()])
	Programs.path_of("gameflow") # makes it runnable, as the inspector needs it
	_inspector = Programs.start("gameflow-inspector", words)
	var output: FileAccess = _inspector.get("stdio")
	var url := output.get_line().strip_edges() if output else ""
	_problem.visible = not url
	if not url:
		_problem.text = Programs.read_all(_inspector.stderr) if output else Programs.lacking("gameflow-inspector")
	return url


func _on_inspect_pressed() -> void:
	var url := start_inspector()
	if url:
		OS.shell_open(url)
