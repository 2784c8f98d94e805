extends GameSuite


class Walker extends GameFlowMachine:
	var calls := []
	var then := {}

	func note(what):
		calls.append(what)
		if what in then:
			then[what].call()

	func global_enter(): note("global_enter")
	func global_exit(): note("global_exit")
	func global_pre_update(_delta): note("global_pre_update")
	func global_post_update(): note("global_post_update")
	func global_pre_fixed_update(_delta): note("global_pre_fixed_update")
	func global_post_fixed_update(_delta): note("global_post_fixed_update")
	func global_input(_event): note("global_input")
	func global_unhandled_input(_event): note("global_unhandled_input")
	func idle_enter(): note("idle_enter")
	func idle_exit(): note("idle_exit")
	func idle_update(delta): note("idle_update" if delta is float else "no delta")
	func idle_fixed_update(_delta): note("idle_fixed_update")
	func idle_input(event): note("idle_input " + event.as_text())
	func idle_unhandled_input(_event): note("idle_unhandled_input")
	func idle_unhandled_key_input(_event): note("idle_unhandled_key_input")
	func air_enter(): note("air_enter")
	func air_exit(): note("air_exit")
	func air_rising_enter(): note("air_rising_enter")
	func air_rising_exit(): note("air_rising_exit")
	func air_falling_enter(): note("air_falling_enter")
	func air_input(_event): return true


class Follower extends GameFlowMachine:
	var calls := []
	var on_loading := Callable()

	func _init(): channel = "Global"
	func menu_enter(): calls.append("menu_enter")
	func menu_exit(): calls.append("menu_exit")
	func in_game_enter(): calls.append("in_game_enter")
	func in_game_exit(): calls.append("in_game_exit")
	func in_game_paused_enter(): calls.append("in_game_paused_enter")

	func loading_enter():
		calls.append("loading_enter")
		if on_loading:
			on_loading.call()


class Misspelt extends GameFlowMachine:
	func _init(): channel = "Global"
	func meun_enter(): pass


func walker(state: String) -> Walker:
	var made := Walker.new()
	made.initial_state = state
	add_child(made)
	made.calls.clear()
	return made


func follower() -> Follower:
	var made := Follower.new()
	add_child(made)
	return made


func press_a():
	var key := InputEventKey.new()
	key.keycode = KEY_A
	key.pressed = true
	get_viewport().push_input(key)


func test_a_change_runs_exits_then_enters_and_a_branch_once():
	var machine := walker("idle")
	machine.set_current_state("air.rising")
	machine.set_current_state("air.falling")
	expect(machine.calls, [
		"global_exit", "idle_exit", "global_enter", "air_enter", "air_rising_enter",
		"global_exit", "air_rising_exit", "global_enter", "air_falling_enter",
	])
	expect([machine.get_current_state(), machine.get_last_state()], ["air.falling", "air.rising"])


func test_updates_run_between_the_global_ones_and_can_be_switched_off():
	var machine := walker("idle")
	machine.set_physics_process(false)
	await frames()
	expect(machine.calls.slice(0, 3), ["global_pre_update", "idle_update", "global_post_update"])
	machine.calls.clear()
	machine.set_process(false)
	machine.set_physics_process(true)
	await eventually(func(): return machine.calls.size() > 0)
	expect(machine.calls.slice(0, 3), ["global_pre_fixed_update", "idle_fixed_update", "global_post_fixed_update"])
	expect("idle_update" in machine.calls, false)


func test_input_comes_in_godots_order_until_it_is_handled():
	var machine := walker("idle")
	press_a()
	expect(machine.calls, [
		"global_input", "idle_input A", "idle_unhandled_key_input", "global_unhandled_input", "idle_unhandled_input",
	])
	machine.set_current_state("air.falling")
	machine.calls.clear()
	press_a()
	expect(machine.calls, ["global_input"])


func test_a_change_inside_a_hook_waits_for_the_others():
	var machine := walker("idle")
	machine.then.air_enter = machine.set_current_state.bind("idle")
	machine.state_changed.connect(func(from, to): heard.append([from, to]))
	machine.set_current_state("air.rising")
	expect(machine.calls.slice(3, 7), ["air_enter", "air_rising_enter", "global_exit", "air_rising_exit"])
	expect(heard, [["idle", "air.rising"], ["air.rising", "idle"]])


func test_a_machine_goes_back():
	var machine := walker("idle")
	machine.set_current_state("air", {push = true})
	expect(machine.get_state_stack(), ["idle"])
	machine.go_back()
	expect(machine.get_current_state(), "idle")
	machine.go_back()
	expect_complaint("stack")


func test_hooks_that_never_settle_are_cut_off():
	var machine := walker("idle")
	machine.then.air_enter = machine.set_current_state.bind("idle")
	machine.then.idle_enter = machine.set_current_state.bind("air")
	machine.set_current_state("air")
	expect_complaint("cut off")


func test_a_follower_joins_and_then_follows_whoever_changes_it():
	var machine := follower()
	await settled()
	expect(machine.calls, ["menu_enter"])
	machine.set_current_state("Loading")
	await settled()
	expect(cli(["set", "Global", "InGame.Paused"]).begins_with("Global: Loading"), true)
	await settled()
	expect(machine.calls, ["menu_enter", "menu_exit", "loading_enter", "in_game_enter", "in_game_paused_enter"])
	expect(machine.get_current_state(), "InGame.Paused")
	machine.set_current_state("Loading")
	await settled()
	expect_complaint("flow.yaml:10")
	expect(machine.get_current_state(), "InGame.Paused")


func test_a_follower_leaves_with_the_tree_and_joins_again():
	var machine := follower()
	await settled()
	remove_child(machine)
	flow.set_state("Global", "Loading")
	await settled()
	expect(machine.calls, ["menu_enter", "menu_exit"])
	add_child(machine)
	await settled()
	expect(machine.calls.slice(2), ["loading_enter"])


func test_a_machine_may_be_freed_in_a_signal_or_in_anothers_hook():
	var first := follower()
	var second := follower()
	var third := follower()
	var last := follower()
	await settled()
	var freed := [second.calls, third.calls]
	flow.global_changed.connect(func(_event): second.free(), CONNECT_ONE_SHOT)
	first.on_loading = func():
		third.free()
		first.queue_free()
	flow.set_state("Global", "Loading")
	flow.set_state("Global", "InGame")
	await settled()
	expect(freed, [["menu_enter", "menu_exit"], ["menu_enter", "menu_exit"]])
	expect(last.calls, ["menu_enter", "menu_exit", "loading_enter", "in_game_enter"])


func test_a_hook_of_no_state_is_named():
	add_child(Misspelt.new())
	await complained()
	expect_complaint("meun_enter")


func test_a_follower_joins_each_time_that_its_client_opens():
	var own := GameFlowClient.new()
	var machine := Follower.new()
	machine.client = own
	add_child(machine)
	add_child(own)
	press_a()
	own.open({host = true, folder = "res://flow", new_run = true})
	await eventually(func(): return machine.calls == ["menu_enter"])
	own.open({host = true})
	own.set_state("Global", "Loading")
	await eventually(func(): return machine.calls == ["menu_enter", "menu_exit", "loading_enter"])
	own.free()
	machine.set_current_state("Menu")
	expect_complaint("has been freed")


func test_a_channel_that_is_misspelt_or_set_too_late_draws_one_error():
	var misspelt := Walker.new()
	misspelt.channel = "Globl"
	add_child(misspelt)
	await frames()
	expect_complaint("no channel 'Globl'")
	var late := walker("idle")
	late.channel = "UI"
	expect_complaint("channel stays None")
	expect(late.channel, "None")
