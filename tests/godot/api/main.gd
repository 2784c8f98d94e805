extends Node


func _ready():
	var failures := 0
	for title in ["changes", "machines", "construction", "connections"]:
		var suite: Suite = load("res://%s.gd" % title).new()
		suite.name = title
		add_child(suite)
		await suite.run()
		failures += suite.failures + int(suite.passes == 0)
		suite.queue_free()
	await get_tree().process_frame
	get_tree().quit(1 if failures else 0)
