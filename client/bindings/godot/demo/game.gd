class_name Game
extends GameFlowMachine
## Follows Global: starts and ends rounds, pauses the tree, and saves.

const SAVE := "user://save.cfg"

var _saved_round: Dictionary

@onready var _arena: Arena = $Arena


func in_game_enter() -> void:
	_arena.begin(_saved_round)
	_saved_round = {}


func title_enter() -> void:
	_arena.clear()


func in_game_playing_input(event: InputEvent) -> bool:
	return _on_escape(event, "InGame.Paused")


func in_game_paused_enter() -> void:
	get_tree().paused = true


func in_game_paused_exit() -> void:
	get_tree().paused = false


func in_game_paused_input(event: InputEvent) -> bool:
	return _on_escape(event, "InGame.Playing")


func save_game() -> void:
	var flow := GameFlow.save()
	if flow:
		var file := ConfigFile.new()
		file.set_value("game", "flow", flow)
		file.set_value("game", "round", _arena.saved())
		file.save(SAVE)


func load_game() -> void:
	var file := ConfigFile.new()
	if file.load(SAVE) == OK and GameFlow.restore(str(file.get_value("game", "flow"))).ok:
		_saved_round = file.get_value("game", "round")


func _on_escape(event: InputEvent, state: String) -> bool:
	if event.is_action_pressed("ui_cancel"):
		set_current_state(state)
	return event.is_action_pressed("ui_cancel")
