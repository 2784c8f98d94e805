class_name GameFlowClient
extends Node
## Eight channels of game state, checked against rules. The autoload [code]GameFlow[/code] is one.
##
## [codeblock]
## GameFlow.ui_changed.connect(func(event: GameFlowEvent) -> void: show_screen(event.to))
## GameFlow.set_state("Global", "Loading")
## if GameFlow.is_under("Global", "InGame"):
##     pass
## [/codeblock]
## The channels are Global, UI, Characters, AI, Cameras, Systems, LevelLogic and Actors. Give a tag
## short, as [code]"InGame.Paused"[/code], or in full, and in any case. Tags come back short.
## [br][br]
## A change waits for its outcome, and reads show it at once. Its [code]_async[/code] form does not
## wait, and gives a signal that you may await. Either way, a refusal is a warning in the output,
## and the signals below come at the start of a frame, also while the tree is paused.
## Use a client from the main thread only.

## Any channel has changed. It comes after that channel's own signal.
signal changed(event: GameFlowEvent)
@warning_ignore_start("unused_signal")
## Global has changed.
signal global_changed(event: GameFlowEvent)
## UI has changed.
signal ui_changed(event: GameFlowEvent)
## Characters has changed.
signal characters_changed(event: GameFlowEvent)
## AI has changed.
signal ai_changed(event: GameFlowEvent)
## Cameras has changed.
signal cameras_changed(event: GameFlowEvent)
## Systems has changed.
signal systems_changed(event: GameFlowEvent)
## LevelLogic has changed.
signal level_logic_changed(event: GameFlowEvent)
## Actors has changed.
signal actors_changed(event: GameFlowEvent)
@warning_ignore_restore("unused_signal")
## A change was refused, whoever asked for it.
signal refused(outcome: GameFlowOutcome)
## Edited rules are in force.
signal rules_changed(revision: int)
## The daemon has gone, or come back. Meanwhile reads keep the last states, and changes fail.
signal connection_changed(is_online: bool)
## Some changes were missed for good, as after a daemon's history was pruned. Read the states again.
signal changes_missed

# A channel and its new state, or with neither, any state may have changed. It gives no event, as
# Godot reports a leak of what a coroutine still holds at exit.
signal _stirred(channel: String, to: String)
signal _opened

const _Connection := preload("connection.gd")
const _Construction := preload("construction.gd")
const _CHANNEL_SIGNALS: Array[StringName] = [
	&"global_changed", &"ui_changed", &"characters_changed", &"ai_changed",
	&"cameras_changed", &"systems_changed", &"level_logic_changed", &"actors_changed",
]

# A subclass's _init or _process would replace this class's, so it has neither.
var _connection := _Connection.new(_on_noticed)
var _native := _connection.native
var _construction := _Construction.new(_connection)


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_PROCESS:
			_native.poll()
		NOTIFICATION_POST_ENTER_TREE:
			process_mode = Node.PROCESS_MODE_ALWAYS
			process_priority = -1000
			set_process(true)
		NOTIFICATION_PREDELETE:
			_native.close()


## Opens a client of your own, after closing what it had open. The autoload needs no such call.
## [br][br]
## To use a daemon, [param options] may have [code]address[/code] and [code]token[/code]. To host,
## it has [code]host = true[/code], and may have [code]folder[/code] or [code]files[/code],
## [code]db[/code], [code]retain_events[/code] and [code]listen[/code]. Both take [code]name[/code],
## [code]instance[/code], [code]new_run[/code] and [code]async_limit[/code], which is how many
## outcomes may be awaited at once: 4,096 by default. A daemon need not be up yet.
func open(options: Dictionary = {}) -> GameFlowOutcome:
	return _connection.report(_try_to_open(options))


## Finishes what was sent, and lets go. Following machines keep their last state until it opens.
func close() -> void:
	_connection.close()


## Whether changes can be made now.
func is_online() -> bool:
	return _native.is_online()


## The channel's state, or "" if it has none.
func current(channel: String) -> String:
	return _native.current(channel)


## The state that [method revert] would go to.
func previous(channel: String) -> String:
	return _native.previous(channel)


## Whether it is in just this state. Unlike [code]==[/code], it also takes a redirected name.
func is_current(channel: String, tag: String) -> bool:
	return _native.is_current(channel, tag)


## Whether it is in this state or one below it: [code]InGame.Paused[/code] is under
## [code]InGame[/code].
func is_under(channel: String, branch: String) -> bool:
	return _native.is_under(channel, branch)


## The states that [method back] can return to. The last is the next.
func stack(channel: String) -> PackedStringArray:
	return _native.stack(channel)


## The data that came with the current state.
func data(channel: String) -> Dictionary:
	return _native.data(channel)


## The seconds spent in the current state, which is what its timeout counts. They are real seconds:
## only the channel's [code]hold_while[/code] stops them, and not the tree's pause.
func elapsed(channel: String) -> float:
	return _native.elapsed_us(channel) / 1e6


## Whether the channel's [code]hold_while[/code] is stopping its time.
func is_held(channel: String) -> bool:
	return _native.is_held(channel)


## Await this to go on once the channel is under [param branch], or has passed through it.
func until(channel: String, branch: String) -> void:
	while not is_under(channel, branch):
		var change: Array = await _stirred
		if channel.nocasecmp_to(str(change[0])) == 0:
			var below := _native.shorten(channel, branch).to_lower() + "."
			if (str(change[1]).to_lower() + ".").begins_with(below):
				return


## Goes to a state, if the rules allow it. [param options] may have:[br]
## [code]data[/code]: up to 16 texts, numbers and bools, which stay until the next change.[br]
## [code]push[/code]: remember the state that is left, for [method back].[br]
## [code]reenter[/code]: leave the current state and enter it again.[br]
## [code]expect[/code]: change only from this state.[br]
## [code]force[/code]: skip the rules.[br]
## [code]source[/code]: who asks, for the history.
func set_state(channel: String, tag: String, options: Dictionary = {}) -> GameFlowOutcome:
	return _change("set", [channel, tag], options)


## [method set_state] without waiting. The signal gives the [GameFlowOutcome].
## [codeblock]
## var outcome: GameFlowOutcome = await GameFlow.set_state_async("Global", "Loading")
## [/codeblock]
func set_state_async(channel: String, tag: String, options: Dictionary = {}) -> Signal:
	return _change_async("set", [channel, tag], options)


## The outcome that [method set_state] would have. It changes nothing, and draws no warning.
func can_set_state(channel: String, tag: String, options: Dictionary = {}) -> GameFlowOutcome:
	return _connection.ask("can_change", [channel, tag, options])


## [method can_set_state] without waiting.
func can_set_state_async(channel: String, tag: String, options: Dictionary = {}) -> Signal:
	return _connection.ask_async("can_change", [channel, tag, options])


## Returns to the top of the channel's stack, or with the option [code]to[/code], to the nearest
## entry under that tag. The state gets its data and its time back.
func back(channel: String, options: Dictionary = {}) -> GameFlowOutcome:
	return _change("back", [channel], options)


## [method back] without waiting.
func back_async(channel: String, options: Dictionary = {}) -> Signal:
	return _change_async("back", [channel], options)


## Goes to the previous state, so a second revert comes back.
func revert(channel: String, options: Dictionary = {}) -> GameFlowOutcome:
	return _change("revert", [channel], options)


## [method revert] without waiting.
func revert_async(channel: String, options: Dictionary = {}) -> Signal:
	return _change_async("revert", [channel], options)


## Makes several changes, all or none. A step is a channel and a tag, or a dictionary.
## [codeblock]
## GameFlow.batch([["Global", "Race"], {op = "back", channel = "UI"}])
## [/codeblock]
## With the option [code]sequential[/code], the steps before one that fails stay. With
## [code]skip_redundant[/code], those that are already so are passed over.
func batch(steps: Array, options: Dictionary = {}) -> GameFlowOutcome:
	return _change("batch", [_mode_of(options), steps], options)


## [method batch] without waiting.
func batch_async(steps: Array, options: Dictionary = {}) -> Signal:
	return _change_async("batch", [_mode_of(options), steps], options)


## A text for your save file, with each channel's state, stack, data and time. It is empty on
## failure, so check it before you write over a good one.
func save() -> String:
	var outcome := _connection.ask("save", [])
	return outcome.result.save if outcome.ok else ""


## Puts a text of [method save] back. The option [code]channels[/code] lists the only ones to touch.
func restore(saved: String, options: Dictionary = {}) -> GameFlowOutcome:
	return _change("restore", [saved], options)


## [method restore] without waiting.
func restore_async(saved: String, options: Dictionary = {}) -> Signal:
	return _change_async("restore", [saved], options)


## Starts a new run: each channel goes to its initial state.
func reset() -> GameFlowOutcome:
	return _connection.ask("reset", [{snapshot = true}])


## Leaves a note on the history's timeline.
func mark(text: String) -> GameFlowOutcome:
	return _connection.ask("mark", [text])


## Writes this run as one file for a bug report, such as [code]user://bug.gfrec[/code].
func export_run(path: String, overwrite: bool = false) -> GameFlowOutcome:
	return _reported(_native.export_run(ProjectSettings.globalize_path(path), overwrite))


## Leaves states for a daemon to set when this game's connection ends in any way, as
## [code]{"Systems": "Lost"}[/code]. An empty dictionary clears them.
func set_will(states: Dictionary) -> GameFlowOutcome:
	return _reported(_native.set_will(states.keys(), states.values()))


## Calls any method of the protocol, such as [code]request("allowed", ["UI"])[/code]. The answer is
## the outcome's [member GameFlowOutcome.result].
func request(method: String, params: Array = []) -> GameFlowOutcome:
	return _connection.ask(method, params)


## [method request] without waiting.
func request_async(method: String, params: Array = []) -> Signal:
	return _connection.ask_async(method, params)


## Makes a node of the class that the type's slot names, and builds it as [method construct_into]
## does. Add it to the tree yourself. It is [code]null[/code] on failure.
func construct(type: String, options: Dictionary = {}) -> Node:
	return _construction.build(null, type, options)


## Builds [param actor] from its asset, such as the one for [code]"Character"[/code].[br]
## Each component becomes a child. Its class is a global class, an engine class, or the path of a
## scene or script. Each field sets the property of that name, on the actor and on the components
## whose scripts declare it. [code]granted_tags[/code] become groups, and the [code]listen_[/code]
## flags send events to the actor's [code]_on_flow_event(event)[/code].[br]
## [param options] may have [code]asset[/code], [code]world[/code], [code]profile[/code],
## [code]capabilities[/code], and [code]role[/code]: host, server, owner or remote.
func construct_into(actor: Node, type: String, options: Dictionary = {}) -> bool:
	if not actor:
		return _connection.report(_Connection.mistake("construct_into() was given null for a node.")).ok
	return _construction.build(actor, type, options) != null


## Opens a world: a set of overrides for construction, which starts with those of [param level].
func open_world(world: String, level: String = "") -> GameFlowOutcome:
	return _reported(_native.open_world(world, _null_if_empty(level)))


## Makes a type use [param asset] in that world, or with "" its usual one again.
func override_in_world(world: String, type: String, asset: String) -> GameFlowOutcome:
	return _reported(_native.override_in_world(world, type, _null_if_empty(asset)))


## Ends a world.
func close_world(world: String) -> GameFlowOutcome:
	return _reported(_native.close_world(world))


func _try_to_open(options: Dictionary) -> GameFlowOutcome:
	close()
	var outcome := _connection.open(options)
	_native = _connection.native
	if outcome.ok:
		_announce_opening.call_deferred()
	return outcome


func _announce_opening() -> void:
	_opened.emit()
	_stirred.emit("", "")


func _reported(reply: Dictionary) -> GameFlowOutcome:
	return _connection.report(GameFlowOutcome.new(reply))


func _change(method: String, arguments: Array, options: Dictionary) -> GameFlowOutcome:
	var sent := _options_to_send(method, options)
	sent.snapshot = true
	return _connection.ask(method, arguments + [sent])


func _change_async(method: String, arguments: Array, options: Dictionary) -> Signal:
	return _connection.ask_async(method, arguments + [_options_to_send(method, options)])


func _on_noticed(notice: _Connection.Notice, detail: Variant) -> void:
	match notice:
		_Connection.Notice.EVENT:
			var native: Dictionary = detail
			var event := GameFlowEvent.new(native)
			emit_signal(_CHANNEL_SIGNALS[native.index], event)
			changed.emit(event)
			_stirred.emit(event.channel, event.to)
		_Connection.Notice.REFUSAL:
			var outcome := GameFlowOutcome.new({result = detail})
			# No caller hears of a timeout that the rules hold up.
			if detail.source == "timeout":
				_connection.report(outcome)
			refused.emit(outcome)
		_Connection.Notice.RULES:
			rules_changed.emit(detail)
		_Connection.Notice.GAP:
			changes_missed.emit()
			_stirred.emit("", "")
		_Connection.Notice.CONNECTION:
			connection_changed.emit(detail)
			_stirred.emit("", "")


static func _options_to_send(method: String, options: Dictionary) -> Dictionary:
	var sent := {frame = Engine.get_process_frames()}
	sent.merge(options, true)
	if method == "batch":
		sent.erase("sequential")
	return sent


static func _mode_of(options: Dictionary) -> String:
	return "sequential" if options.get("sequential") else "parallel"


static func _null_if_empty(text: String) -> Variant:
	if text.is_empty():
		return null
	return text
