@tool
extends RefCounted
## Finds the files of a configuration. Those of an exported game have no path on disk.

const ENDINGS: PackedStringArray = ["yaml", "yml", "ini"]
# The library refuses a deeper one itself. This only ends a circle of links.
const DEEPEST := 17


## Their paths below the folder.
static func names(folder: String, below: String = "") -> PackedStringArray:
	var found := PackedStringArray()
	var here := DirAccess.open(folder.path_join(below))
	if not here or below.count("/") > DEEPEST:
		return found
	here.include_hidden = true
	for file in here.get_files():
		if not file.begins_with(".") and file.get_extension().to_lower() in ENDINGS:
			found.append(below + file)
	for inner in here.get_directories():
		if not inner.begins_with("."):
			found.append_array(names(folder, below + inner + "/"))
	return found


## Each as [code]{name, text}[/code], with its bytes as they were saved.
static func read(folder: String) -> Array[Dictionary]:
	var files: Array[Dictionary] = []
	for name in names(folder):
		files.append({name = name, text = FileAccess.get_file_as_bytes(folder.path_join(name))})
	return files
