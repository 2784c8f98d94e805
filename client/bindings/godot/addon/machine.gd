class_name GameFlowMachine
extends Node
## Calls each state's own methods, by their names, so that a script needs no [code]match[/code].
##
## [codeblock]
## extends GameFlowMachine
##
## func _ready() -> void:
##     set_current_state("idle")
##
## func idle_enter() -> void:
##     $Sprite.play("idle")
##
## func idle_input(event: InputEvent) -> void:
##     if event.is_action_pressed("jump"):
##         set_current_state("air.rising")
## [/codeblock]
## A state's hooks end in [code]_enter[/code], [code]_exit[/code], [code]_update[/code],
## [code]_fixed_update[/code], [code]_input[/code], [code]_unhandled_input[/code] and
## [code]_unhandled_key_input[/code]. Those of [code]InGame.Paused[/code] begin with
## [code]in_game_paused[/code]. A branch has hooks too: [code]in_game_enter[/code] runs once for all
## the states below it.[br][br]
## [code]global_enter[/code], [code]global_exit[/code], [code]global_pre_update[/code],
## [code]global_post_update[/code], the same two for [code]fixed_update[/code], and
## [code]global_input[/code] and its two kin run in any state.[br][br]
## An input hook that returns [code]true[/code] marks the event as handled. [method Node.set_process]
## and its kin switch a kind of hook off. Leave [method Node._input] and its kin to this class, or
## call [code]super(event)[/code] in yours.

## The machine has entered a state, and that state's own hooks are about to run.
signal state_changed(from: String, to: String)

const _Hooks := preload("hooks.gd")
const _UPDATES: Array[_Hooks.Kind] = [
	_Hooks.Kind.UPDATE, _Hooks.Kind.PRE_UPDATE, _Hooks.Kind.POST_UPDATE,
]
const _FIXED_UPDATES: Array[_Hooks.Kind] = [
	_Hooks.Kind.FIXED_UPDATE, _Hooks.Kind.PRE_FIXED_UPDATE, _Hooks.Kind.POST_FIXED_UPDATE,
]
const _ADVICE: Dictionary[String, String] = {
	"invalid argument": "That is no state's name, or the machine has stopped.",
	"refused": "Its stack is full, or has no such entry.",
	"queue full": "One hook asked for more than eight changes.",
	"endless chain of changes": "Its hooks keep asking for changes, and were cut off.",
}

## The channel to follow, whoever changes it. With [code]None[/code] the states are this node's
## own, and no rule applies. Set it before the node is ready.[br]
## A following machine leaves its state when it leaves the tree, and joins again when it is back.
@export_enum("None", "Global", "UI", "Characters", "AI", "Cameras", "Systems", "LevelLogic", "Actors")
var channel: String = "None":
	set(value):
		if _machine and value != channel:
			push_error("GameFlow: %s has started, so its channel stays %s. Set it before add_child()." % [
				name, channel])
		else:
			channel = value
## Where a machine that follows no channel starts, once it is ready.
@export var initial_state: String

## The client whose channel it follows. If it is left unset, that is the autoload.
var client: GameFlowClient

var _machine: GameFlowNativeMachine
# The opening of the client that _machine was started on.
var _followed: GameFlowNativeClient
var _hooks: _Hooks
var _argument: Variant


# Unlike _ready and _process, this runs whatever the subclass defines.
func _notification(what: int) -> void:
	match what:
		NOTIFICATION_PROCESS:
			_dispatch(_Hooks.Kind.UPDATE, get_process_delta_time())
		NOTIFICATION_PHYSICS_PROCESS:
			_dispatch(_Hooks.Kind.FIXED_UPDATE, get_physics_process_delta_time())
		NOTIFICATION_POST_ENTER_TREE:
			if is_node_ready():
				_start()
			else:
				_ask_for_frames()
		NOTIFICATION_READY:
			_start()
			if initial_state and not _follows() and not get_current_state():
				set_current_state(initial_state)
		NOTIFICATION_EXIT_TREE:
			_leave_channel()


func _input(event: InputEvent) -> void:
	_dispatch(_Hooks.Kind.INPUT, event)


func _unhandled_input(event: InputEvent) -> void:
	_dispatch(_Hooks.Kind.UNHANDLED_INPUT, event)


func _unhandled_key_input(event: InputEvent) -> void:
	_dispatch(_Hooks.Kind.UNHANDLED_KEY_INPUT, event)


## Changes state: at once, or inside a hook, when that frame's or change's hooks have run.
## [param options] may have [code]push[/code] and [code]reenter[/code].[br]
## A following machine asks the rules, with any option of [method GameFlowClient.set_state], and
## changes in a later frame if they agree.
func set_current_state(state: String, options: Dictionary = {}) -> void:
	if not _start():
		return
	if not _follows():
		if _takes(options, ["push", "reenter"]):
			_check(_machine.go(state, options.get("push"), options.get("reenter")), state)
	elif options or client._connection.is_waiting() or not client.is_current(channel, state):
		client.set_state_async(channel, state, options)


## Returns to the latest state that was pushed, or with the option [code]to[/code], to the nearest
## under that name.
func go_back(options: Dictionary = {}) -> void:
	if not _start():
		return
	if _follows():
		client.back_async(channel, options)
	elif _takes(options, ["to"]):
		_check(_machine.back(options.get("to")), "back")


## The state whose hooks are running, or "".
func get_current_state() -> String:
	return _machine.current() if _machine else ""


## The state before that one, or "".
func get_last_state() -> String:
	return _machine.last() if _machine else ""


## The states that [method go_back] can return to. The last is the next.
func get_state_stack() -> PackedStringArray:
	return _machine.stack() if _machine else PackedStringArray()


func _follows() -> bool:
	return channel != "None" and channel != ""


func _find_hooks() -> _Hooks:
	var script: Script = get_script()
	if not script.has_meta(&"_gameflow_hooks"):
		script.set_meta(&"_gameflow_hooks", _Hooks.new(script))
	return script.get_meta(&"_gameflow_hooks")


# Before _ready, so that it may switch them off again.
func _ask_for_frames() -> void:
	if _find_hooks().has_any(_UPDATES):
		set_process(true)
	if _find_hooks().has_any(_FIXED_UPDATES):
		set_physics_process(true)


func _start() -> bool:
	if _followed and not is_instance_valid(client):
		push_error("GameFlow: the client that %s followed has been freed." % name)
		return false
	if _machine:
		return true
	if _follows() and not client and is_inside_tree():
		client = get_node_or_null(^"/root/GameFlow") as GameFlowClient
	if _follows() and not client:
		push_error("GameFlow: %s follows %s, so it needs the plugin enabled, and to be in the tree." % [
			name, channel])
		return false
	_hooks = _find_hooks()
	_machine = GameFlowNativeMachine.new()
	var wanted := _hooks.kinds | (1 << _Hooks.Kind.ENTER)
	if not _follows():
		return _check(_machine.start(_run_hook, wanted, null, null), "start")
	_followed = client._native
	var error := _machine.start(_run_hook, wanted, _followed, channel)
	# The error that names the channels has been given.
	if error == "invalid argument":
		return false
	if not client._opened.is_connected(_follow_again):
		client._opened.connect(_follow_again)
		if OS.is_debug_build():
			client.rules_changed.connect(_warn_of_strays)
			_warn_of_strays(0)
	# With a client that is not open, it waits for _opened.
	return error == "disconnected" or _check(error, "start")


func _leave_channel() -> void:
	if _machine and _follows():
		_machine.stop()
		_machine = null
		_followed = null


func _follow_again() -> void:
	if _followed and _followed != client._native:
		_leave_channel()
		# An exit hook may have changed the scene.
		if is_inside_tree() and _start() and OS.is_debug_build():
			_warn_of_strays(0)


func _dispatch(kind: _Hooks.Kind, argument: Variant) -> void:
	if not _machine:
		return
	# A hook may push an event of its own.
	var outer: Variant = _argument
	_argument = argument
	var error := _machine.dispatch(kind)
	_argument = outer
	# A follower that could not start has no hooks to run.
	if error and error != "nested call" and not (_followed and error == "invalid argument"):
		_check(error, get_current_state())


func _run_hook(kind: _Hooks.Kind, state: String) -> bool:
	if kind == _Hooks.Kind.ENTER and not state:
		state_changed.emit(get_last_state(), get_current_state())
	var hook := _hooks.find(state, kind)
	if not hook:
		return false
	var said: Variant = call(hook.method, _argument) if hook.takes_argument else call(hook.method)
	var is_handled: bool = said is bool and said and _argument is InputEvent
	if is_handled and is_inside_tree():
		get_viewport().set_input_as_handled()
	return is_handled


func _takes(options: Dictionary, known: PackedStringArray) -> bool:
	for key: String in options:
		if key not in known:
			push_error("GameFlow: %s follows no channel, so here it takes only %s, and not '%s'." % [
				name, " and ".join(known), key])
			return false
	return true


func _check(error: String, what: String) -> bool:
	if error:
		push_error("GameFlow: %s failed at '%s'. %s" % [name, what, _ADVICE.get(error, error)])
	return not error


# A misspelt hook would never run, and nothing else would say so.
func _warn_of_strays(_revision: int) -> void:
	if client.is_online():
		client.request_async("rules", [channel]).connect(_on_rules_known)


func _on_rules_known(rules: GameFlowOutcome) -> void:
	if rules.ok and rules.result.strict and is_instance_valid(client):
		client.request_async("graph", [channel]).connect(_on_states_known)


func _on_states_known(graph: GameFlowOutcome) -> void:
	if not graph.ok:
		return
	var states := PackedStringArray()
	for node: Dictionary in graph.result.nodes:
		states.append(client._native.shorten(channel, node.state))
	for method in _hooks.strays(states):
		push_warning(("GameFlow: %s() of the node %s never runs, as %s has no such state. If it is no hook, "
				+ "start its name with an underscore.") % [method, name, channel])
