extends GameSuite

const AUTOLOAD := "res://addons/gameflow/game_flow.gd"

var socket := OS.get_environment("XDG_RUNTIME_DIR").path_join("daemon.sock")


class Subclass extends GameFlowClient:
	func _init(): pass
	func _process(_delta): pass


func client(options: Dictionary) -> GameFlowClient:
	var made := GameFlowClient.new()
	add_child(made)
	made.open(options)
	return made


func start_daemon() -> int:
	return OS.create_process("gameflowd", [
		"--socket", socket, "--db", ProjectSettings.globalize_path("user://daemon.db"),
		"--config", ProjectSettings.globalize_path("res://flow"),
	])


func test_an_edit_is_applied_and_a_bad_one_is_not():
	write("user://live/flow.yaml", "channels: {UI: {initial: A, rules: {A: {terminal: true}}}}")
	var own := client({host = true, folder = "user://live"})
	expect(own.can_set_state("UI", "B").ok, false)
	write("user://live/flow.yaml", "channels: {UI: {initial: A, rules: {A: {allow: B}, B: {}}}}")
	await own.rules_changed
	expect(own.can_set_state("UI", "B").ok, true)
	write("user://live/flow.yaml", "channels: {UI: {inital: A}}")
	await complained()
	await frames()
	expect_complaint("inital")
	expect_complaint("old rules stay")
	expect(own.can_set_state("UI", "C").ok, false)


func test_bad_rules_leave_a_client_that_says_so():
	var own := client({host = true, files = [{name = "a.yaml", text = "channels: [".to_utf8_buffer()}]})
	expect_complaint("a.yaml")
	expect_complaint("not applied")
	expect([own.is_online(), own.current("UI"), own.save()], [false, "", ""])
	expect_complaint("not open")
	own.open({hots = true})
	expect_complaint("no option 'hots'")


func test_a_client_may_be_closed_or_freed_in_its_own_signal():
	var own := client({host = true})
	own.changed.connect(func(_event):
		own.close()
		own.queue_free())
	own.set_state_async("UI", "A")
	var outcome = await own.set_state_async("UI", "B")
	expect(outcome.reason, "outcome unknown")


func test_a_second_copy_of_the_game_still_plays():
	var second: GameFlowClient = load(AUTOLOAD).new()
	add_child(second)
	var both := str(_complaints.lines)
	_complaints.lines.clear()
	expect_in(both, "Tools cannot attach")
	expect_in(both, "kept in memory")
	expect(second.set_state("Global", "Loading").ok, true)
	expect(cli(["get", "Global"]).ends_with("Menu"), true)


func test_the_variable_points_the_autoload_at_a_daemon_that_comes_and_goes():
	OS.set_environment("GAMEFLOW_ADDRESS", socket)
	var own: GameFlowClient = load(AUTOLOAD).new()
	OS.unset_environment("GAMEFLOW_ADDRESS")
	add_child(own)
	var daemon := start_daemon()
	expect(await own.connection_changed, true)
	await own.set_state_async("Global", "Loading")
	expect(cli(["get", "Global", "--address", socket]).ends_with("Loading"), true)

	var other := client({address = socket})
	await eventually(other.is_online)
	expect(other.set_will({Systems = "Lost"}).ok, true)
	other.queue_free()
	await own.until("Systems", "Lost")

	OS.kill(daemon)
	expect(await own.connection_changed, false)
	expect(own.current("Global"), "Loading")
	expect(own.set_state("UI", "Hud").reason, "disconnected")
	expect_complaint("GameFlow")


func test_until_sees_the_state_that_a_late_daemon_is_already_in():
	var own := client({address = socket, new_run = true})
	var wait := func():
		await own.until("Global", "Menu")
		heard.append("there")
	wait.call()
	var daemon := start_daemon()
	await eventually(func(): return heard == ["there"])
	own.close()
	OS.kill(daemon)


func test_a_subclass_may_have_its_own_init_and_process():
	var own := Subclass.new()
	add_child(own)
	own.open({host = true})
	listen(own.ui_changed, "own")
	get_tree().paused = true
	own.set_state_async("UI", "A")
	await eventually(func(): return heard == ["own UI:  -> A"])
	get_tree().paused = false


func test_rules_that_were_broken_at_launch_start_once_they_are_mended():
	write("user://mended/flow.yaml", "channels: {UI: {inital: A}}")
	var settings := {"rules/folder": "user://mended", "editor/listen": "", "history/file_in_editor": ""}
	for key in settings:
		ProjectSettings.set_setting("gameflow/" + key, settings[key])
	var own: GameFlowClient = load(AUTOLOAD).new()
	for key in settings:
		ProjectSettings.set_setting("gameflow/" + key, null)
	add_child(own)
	expect_complaint("inital")
	expect_complaint("not applied")
	var wait := func():
		await own.until("UI", "A")
		heard.append("there")
	wait.call()
	write("user://mended/flow.yaml", "channels: {UI: {initiall: A}}")
	await complained()
	expect_complaint("initiall")
	expect_complaint("not applied")
	write("user://mended/flow.yaml", "\ufeffchannels:\r\n  UI: {initial: A}\r\n")
	await eventually(func(): return heard == ["there"])
