@tool
extends EditorPlugin


func _ready():
	var files := EditorInterface.get_resource_filesystem()
	await get_tree().process_frame
	while files.is_scanning():
		await get_tree().process_frame
	var suite: Node = load("res://dock.gd").new()
	suite.name = "the editor"
	add_child(suite)
	await suite.run()
	get_tree().quit(1 if suite.failures else 0)
