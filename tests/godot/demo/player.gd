extends Node
## Presses Escape or a button, or says what the menu shows, as a file tells it to.

var _folder := OS.get_environment("PLAYER_FOLDER")


func _ready():
	process_mode = Node.PROCESS_MODE_ALWAYS


func _process(_delta):
	var path := _folder.path_join("command")
	if FileAccess.file_exists(path):
		_obey(FileAccess.get_file_as_string(path).strip_edges())
		DirAccess.remove_absolute(path)


func _obey(command: String):
	var flow: GameFlowClient = get_node("/root/GameFlow")
	await flow.request_async("get", ["UI"])
	await get_tree().process_frame
	var items := get_node("/root/Game/Screens/Shade/Menu").get_children()
	var texts := items.map(func(item): return item.text)
	var answer := "done"
	if command == "look":
		answer = "|".join(texts)
	elif command == "Escape":
		var key := InputEventKey.new()
		key.keycode = KEY_ESCAPE
		key.pressed = true
		get_viewport().push_input(key)
	elif command in texts and not items[texts.find(command)].disabled:
		items[texts.find(command)].pressed.emit()
	else:
		answer = "no %s in %s" % [command, texts]
	FileAccess.open(_folder.path_join("draft"), FileAccess.WRITE).store_line(answer)
	DirAccess.rename_absolute(_folder.path_join("draft"), _folder.path_join("answer"))
