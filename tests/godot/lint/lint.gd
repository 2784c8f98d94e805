extends SceneTree
## Compiles each script with Godot's warnings as errors.

const WARNINGS := "debug/gdscript/warnings/"


func _initialize():
	var product := scripts_in("res://addons/gameflow", true) + scripts_in("res://", false)
	product.erase("res://lint.gd")
	var tests := scripts_in("res://tests", true)
	for path in product + tests:
		load(path)
	ProjectSettings.set_setting(WARNINGS + "directory_rules", {})
	for setting in ProjectSettings.get_property_list():
		if setting.name.begins_with(WARNINGS) and setting.type == TYPE_INT and ProjectSettings.get_setting(setting.name) == 1:
			ProjectSettings.set_setting(setting.name, 2)
	var failures := await compile(tests)
	for warning in ["untyped_declaration", "unsafe_property_access", "unsafe_method_access"]:
		ProjectSettings.set_setting(WARNINGS + warning, 2)
	failures += await compile(product)
	print("FAILED %d scripts" % failures if failures else "PASSED %d scripts" % (product + tests).size())
	quit(1 if failures else 0)


func compile(paths: Array) -> int:
	# A changed setting takes effect in the next frame.
	await process_frame
	await process_frame
	return paths.filter(func(path): return load(path).reload(true) != OK).size()


func scripts_in(folder: String, is_deep: bool) -> Array:
	var found := []
	for file in DirAccess.get_files_at(folder):
		if file.ends_with(".gd"):
			found.append(folder.path_join(file))
	for inner in DirAccess.get_directories_at(folder):
		if is_deep and inner != "docs":
			found += scripts_in(folder.path_join(inner), true)
	return found
