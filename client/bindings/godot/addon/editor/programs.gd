@tool
extends RefCounted
## Runs the command-line programs that come with the add-on.

const FOLDER := "res://addons/gameflow/tools"
const RUNNABLE := (FileAccess.UNIX_EXECUTE_OWNER | FileAccess.UNIX_EXECUTE_GROUP
		| FileAccess.UNIX_EXECUTE_OTHER)


static func path_of(program: String) -> String:
	if OS.get_name() == "Windows":
		return ProjectSettings.globalize_path(FOLDER.path_join("windows/%s.exe" % program))
	var path := ProjectSettings.globalize_path(FOLDER.path_join("linux/" + program))
	# Godot's own unpacking, and some version control, lose the right to run it.
	if FileAccess.file_exists(path) and FileAccess.get_unix_permissions(path) & RUNNABLE == 0:
		FileAccess.set_unix_permissions(path, FileAccess.get_unix_permissions(path) | RUNNABLE)
	return path


## As [method OS.execute_with_pipe], which unlike [method OS.execute] lets no shell read the words.
static func start(program: String, words: PackedStringArray) -> Dictionary:
	var path := path_of(program)
	return OS.execute_with_pipe(path, words) if FileAccess.file_exists(path) else {}


## What [code]gameflow[/code] printed: [code]{output, errors}[/code].
static func run(words: PackedStringArray) -> Dictionary[String, String]:
	var process := start("gameflow", words)
	if process.is_empty():
		return {output = "", errors = lacking("gameflow")}
	var said: Dictionary[String, String] = {output = read_all(process.stdio), errors = read_all(process.stderr)}
	stop(process)
	return said


static func stop(process: Dictionary) -> void:
	var id: int = process.get("pid", 0)
	if id and OS.is_process_running(id):
		OS.kill(id)


static func read_all(stream: Variant) -> String:
	var pipe: FileAccess = stream
	var bytes := PackedByteArray()
	var piece := pipe.get_buffer(4096)
	while not piece.is_empty():
		bytes.append_array(piece)
		piece = pipe.get_buffer(4096)
	return bytes.get_string_from_utf8().strip_edges()


static func lacking(program: String) -> String:
	return "Cannot start %s. Unpack the add-on again." % path_of(program)


## What [code]gameflow check[/code] finds: each is {severity, file, line, column, message}.
static func check(folder: String) -> Array:
	var said := run(["check", "--json", ProjectSettings.globalize_path(folder)])
	var report := JSON.new()
	if report.parse(said.output) == OK and report.data is Dictionary:
		return report.data.diagnostics
	return [{severity = "error", file = "", line = 0, column = 0, message = said.errors}]


static func describe(finding: Dictionary) -> String:
	if not finding.file:
		return finding.message
	return "%s:%d: %s" % [finding.file, finding.line, finding.message]
