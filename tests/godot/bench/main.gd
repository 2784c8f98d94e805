extends Node
## What a read and an idle frame cost a script, the loop included. Each is the median of nine rounds.

const CALLS := 200000


class Idler extends GameFlowMachine:
	func idle_update(_delta: float) -> void:
		pass


func _ready() -> void:
	var flow: GameFlowClient = get_node("/root/GameFlow")
	var machine := Idler.new()
	machine.initial_state = "idle"
	add_child(machine)
	await flow.set_state_async("Global", "InGame.Playing")
	flow.set_state("Global", "InGame.Paused")
	await get_tree().process_frame
	measure("`current`", func() -> void:
		for i in CALLS:
			flow.current("Global"))
	measure("`is_under`", func() -> void:
		for i in CALLS:
			flow.is_under("Global", "InGame"))
	measure("An idle frame", func() -> void:
		for i in CALLS:
			flow.notification(NOTIFICATION_PROCESS))
	measure("A machine's frame, with one hook", func() -> void:
		for i in CALLS:
			machine.notification(NOTIFICATION_PROCESS))
	get_tree().quit()


func measure(title: String, calls: Callable) -> void:
	var times: Array[float] = []
	for i in 9:
		var start := Time.get_ticks_usec()
		calls.call()
		times.append(float(Time.get_ticks_usec() - start) / CALLS)
	times.sort()
	print("| %s | %.2f µs (%.2f–%.2f) |" % [title, times[4], times[0], times[8]])
