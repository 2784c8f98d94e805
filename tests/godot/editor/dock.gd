@tool
extends Suite
## One story, in order: the plugin is enabled, gets rules, shows a game, and is disabled.

const RULES := "res://flow/flow.yaml"

var dock: Node


func start_game() -> int:
	write("res://idle.tscn", '[gd_scene format=3]\n[node name="Idle" type="Node"]\n')
	var project := ProjectSettings.globalize_path("res://")
	return OS.create_process(OS.get_environment("GODOT"), ["--headless", "--path", project, "res://idle.tscn"])


func page_at(url: String) -> String:
	var request := HTTPRequest.new()
	add_child(request)
	request.request(url)
	return (await request.request_completed)[3].get_string_from_utf8()


func test_enabling_adds_the_autoload_the_settings_and_the_dock():
	expect(ProjectSettings.has_setting("autoload/GameFlow"), false)
	EditorInterface.set_plugin_enabled("gameflow", true)
	await eventually(func(): return "GameFlow=" in FileAccess.get_file_as_string("res://project.godot"))
	expect(ProjectSettings.get_setting("gameflow/rules/folder"), "res://flow")
	dock = get_tree().root.find_children("GameFlow", "EditorDock", true, false)[0].get_child(0)


func test_a_button_writes_starter_rules():
	expect_in(dock.findings.summary.text, "There are no rules")
	dock.findings.starter.pressed.emit()
	expect_in(dock.findings.summary.text, "No problems")
	expect(dock.findings.starter.visible, false)


func test_findings_follow_each_save_and_stay_text():
	var good := FileAccess.get_file_as_string(RULES)
	write(RULES, 'channels:\n  Global:\n    "[b]inital": A\n')
	await eventually(func(): return "Findings" in dock.findings.summary.text)
	expect_in(dock.findings.list.get_parsed_text(), "flow.yaml:3 error")
	expect_in(dock.findings.list.get_parsed_text(), "[b]inital")
	write(RULES, good)
	await eventually(func(): return "No problems" in dock.findings.summary.text)


func test_the_dock_shows_the_game_while_it_runs_and_opens_the_inspector():
	expect_in(dock.channels.status.text, "Run the game")
	var game := start_game()
	await eventually(func(): return dock.channels.states.Global.text == "MainMenu")
	cli(["set", "Actors", "Spawned"])
	await eventually(func(): return dock.channels.states.Actors.text == "Spawned")
	expect_in(await page_at(dock.start_inspector()), "<title>")
	OS.kill(game)
	await eventually(func(): return dock.channels.states.Global.text == "–")
	# Now of the history that the game left.
	expect_in(await page_at(dock.start_inspector()), "<title>")


func test_disabling_takes_the_autoload_and_the_dock_away():
	EditorInterface.set_plugin_enabled("gameflow", false)
	await frames()
	expect(ProjectSettings.has_setting("autoload/GameFlow"), false)
	expect(is_instance_valid(dock), false)
