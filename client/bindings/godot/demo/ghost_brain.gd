class_name GhostBrain
extends GameFlowMachine
## A machine that follows no channel: each ghost has states of its own.

var _goal: Vector2

@onready var _ghost: Ghost = get_parent()
@onready var _arena: Arena = _ghost.get_parent()


func _ready() -> void:
	set_current_state("wait")


func wait_update() -> void:
	if GameFlow.is_current("LevelLogic", "Running"):
		set_current_state("awake.wander")


func awake_update(delta: float) -> void:
	_ghost.position = _ghost.position.move_toward(_goal, _ghost.speed * delta)
	var sees := _ghost.position.distance_to(_arena.player) < _ghost.sight
	if not GameFlow.is_current("LevelLogic", "Running"):
		set_current_state("wait")
	else:
		set_current_state("awake.chase" if sees else "awake.wander")


func awake_wander_enter() -> void:
	_goal = Arena.anywhere()


func awake_wander_update() -> void:
	if _ghost.position == _goal:
		_goal = Arena.anywhere()


func awake_chase_update() -> void:
	_goal = _arena.player
