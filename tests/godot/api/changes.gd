extends GameSuite


func play():
	flow.set_state("Global", "Loading")
	flow.set_state("Global", "InGame")


func test_a_change_shows_at_once_with_its_default_and_follow_up():
	expect(flow.current("Global"), "Menu")
	expect(flow.current("UI"), "")
	play()
	expect(flow.current("global"), "InGame.Playing")
	expect(flow.previous("Global"), "Loading")
	expect(flow.current("UI"), "Hud")
	expect(flow.is_under("Global", "InGame"), true)
	expect(flow.is_under("Global", "In"), false)
	expect(flow.is_current("Global", "InGame"), false)


func test_generated_constants_equal_what_reads_give():
	play()
	expect(flow.current("Global"), Tags.Global.IN_GAME_PLAYING)
	expect(flow.set_state("Global", Tags.Global.MENU).ok, true)
	expect(flow.is_current("Global", "Title"), true)


func test_signals_come_in_a_frame_each_channel_before_all():
	listen(flow.changed, "all")
	listen(flow.global_changed, "global")
	listen(flow.ui_changed, "ui")
	play()
	expect(heard, [])
	await settled()
	expect(heard, [
		"global Global: Menu -> Loading", "all Global: Menu -> Loading",
		"global Global: Loading -> InGame.Playing", "all Global: Loading -> InGame.Playing",
		"ui UI:  -> Hud", "all UI:  -> Hud",
	])


func test_each_channel_has_its_signal():
	for channel in ["Characters", "AI", "Cameras", "Systems", "LevelLogic", "Actors"]:
		flow.set_state(channel, "Some")
		var event = await Signal(flow, channel.to_snake_case() + "_changed")
		expect(event.channel, channel)


func test_a_refusal_is_one_warning_with_the_rules_line():
	listen(flow.refused, "refused")
	var outcome := flow.set_state("Global", "InGame")
	flow.set_state("Global", "InGame")
	expect([outcome.ok, outcome.code, outcome.reason], [false, "validation_error", "not_allowed"])
	expect(outcome.error_code, 101)
	expect(outcome.rules, ["flow.yaml:7"])
	expect_complaint("flow.yaml:7")
	await eventually(func(): return heard.size() > 0)
	expect_in(heard[0], "Global cannot go from Menu")


func test_a_question_changes_nothing_and_draws_no_warning():
	expect(flow.can_set_state("Global", "InGame").ok, false)
	expect((await flow.can_set_state_async("Global", "Loading")).ok, true)
	expect(flow.current("Global"), "Menu")


func test_outcomes_are_awaited_in_order_after_their_events():
	flow.set_state_async("Global", "Loading")
	var outcome: GameFlowOutcome = await flow.set_state_async("Global", "InGame")
	expect([outcome.ok, flow.current("Global")], [true, "InGame.Playing"])
	outcome = await flow.set_state_async("Global", "Loading")
	expect(outcome.reason, "not_allowed")
	expect_complaint("cannot go from InGame.Playing")


func test_a_frame_may_send_thousands_of_changes():
	for i in 2000:
		flow.set_state_async("AI", "Wave%d" % i)
	await settled()
	expect(flow.current("AI"), "Wave1999")


func test_a_mistake_is_an_error_that_names_it():
	expect(flow.current("Globe"), "")
	expect_complaint("no channel 'Globe'")
	expect(flow.set_state("Globe", "Menu").ok, false)
	expect_complaint("Globe")
	expect(flow.set_state("UI", "Hud", {pusj = true}).ok, false)
	expect_complaint("pusj")
	var outcome = await flow.set_state_async("UI", "Hud", {data = {at = Vector2.ONE}})
	expect(outcome.ok, false)
	expect_complaint("Vector2")
	expect(flow.current("UI"), "")


func test_back_returns_with_the_data():
	var data := {"name": "Zoë 🎮", "lap": 3, "best": 1.5, "mirror": true}
	flow.set_state("UI", "Café", {data = data})
	expect(flow.data("UI"), data)
	expect((await flow.ui_changed).data, data)
	flow.set_state("UI", "Options", {push = true})
	flow.set_state("UI", "Audio", {push = true})
	expect(flow.stack("UI"), ["Café", "Options"])
	flow.back("UI")
	await flow.back_async("UI")
	expect([flow.current("UI"), flow.data("UI")], ["Café", data])
	flow.revert("UI")
	expect(flow.current("UI"), "Options")


func test_a_batch_is_all_or_none_unless_sequential():
	var steps := [["UI", "Options"], ["Global", "InGame"]]
	expect(flow.batch(steps).failed_at, 1)
	expect_complaint("flow.yaml:7")
	expect(flow.current("UI"), "")
	expect((await flow.batch_async([["AI", "Calm"], {op = "set", channel = "Global", tag = "Loading"}])).ok, true)
	expect([flow.current("AI"), flow.current("Global")], ["Calm", "Loading"])
	flow.batch([["UI", "Options"], ["Global", "Nowhere"]], {sequential = true})
	expect_complaint("Nowhere")
	expect(flow.current("UI"), "Options")


func test_a_save_comes_back_whole_or_in_part():
	play()
	flow.set_state("UI", "Options", {push = true, data = {tab = 2}})
	var saved := flow.save()
	flow.reset()
	flow.restore(saved, {channels = ["Global"]})
	expect([flow.current("Global"), flow.current("UI")], ["InGame.Playing", ""])
	await flow.restore_async(saved)
	expect([flow.current("UI"), flow.data("UI")], ["Options", {"tab": 2}])
	expect(flow.stack("UI"), ["Hud"])
	expect(flow.restore("not a save").ok, false)
	expect_complaint("save")


func test_a_timeout_is_held_and_then_fires_while_the_tree_is_paused():
	play()
	flow.batch([["Global", "InGame.Paused"], ["LevelLogic", "Countdown"]])
	await frames()
	expect([flow.is_held("LevelLogic"), flow.elapsed("LevelLogic")], [true, 0.0])
	get_tree().paused = true
	flow.set_state("Global", "InGame.Playing")
	await flow.until("LevelLogic", "Running")
	get_tree().paused = false
	expect(flow.current("LevelLogic"), "Running")
	expect(flow.elapsed("Global") >= 0.02, true)


func test_a_signal_may_free_a_listener_and_make_changes():
	var doomed := Node.new()
	flow.changed.connect(func(_event):
		doomed.free()
		flow.set_state("UI", "Audio"), CONNECT_ONE_SHOT)
	flow.changed.connect(doomed.queue_free.unbind(1))
	listen(flow.changed, "all")
	flow.set_state("UI", "Options")
	await eventually(func(): return heard.size() == 2)
	expect(heard, ["all UI:  -> Options", "all UI: Options -> Audio"])


func test_a_run_is_exported_with_its_marker():
	play()
	flow.mark("the door stuck")
	expect(flow.export_run("user://bug.gfrec", true).ok, true)
	var history := cli(["history", "--db", ProjectSettings.globalize_path("user://bug.gfrec")])
	expect_in(history, "the door stuck")
	expect_in(history, "API tests")


func test_a_waiting_until_holds_no_event_that_could_leak_at_exit():
	flow.changed.connect(func(event): heard.append(weakref(event)), CONNECT_ONE_SHOT)
	flow.until("Global", "Loading")
	flow.set_state("UI", "Options")
	await settled()
	expect(heard[0].get_ref(), null)
	flow.set_state("Global", "Loading")
	await settled()
