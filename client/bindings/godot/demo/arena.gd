class_name Arena
extends Node2D
## One round: the player, the coins and the ghosts.

const FIELD := Rect2(40, 80, 880, 400)
const SPEED := 240.0
const REACH := 24.0

var player := FIELD.get_center()
var score := 0

var _coins: Array[Vector2] = []


static func anywhere() -> Vector2:
	return FIELD.position + FIELD.size * Vector2(randf(), randf())


func _process(delta: float) -> void:
	queue_redraw()
	if not GameFlow.is_current("LevelLogic", "Running"):
		return
	player += Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down") * SPEED * delta
	player = player.clamp(FIELD.position, FIELD.end)
	for i in _coins.size():
		if player.distance_to(_coins[i]) < REACH:
			score += 1
			_coins[i] = anywhere()
	for ghost: Ghost in get_tree().get_nodes_in_group("Ghosts"):
		if player.distance_to(ghost.position) < REACH:
			GameFlow.set_state("Global", "Results", {data = {caught = true, score = score}})
			return


func _draw() -> void:
	draw_rect(FIELD.grow(18), Color("1d2540"))
	for coin in _coins:
		draw_circle(coin, 9, Color("ffd166"), true, -1, true)
	if _coins:
		draw_circle(player, 14, Color("4dd6c1"), true, -1, true)


## A new round, or with what [method saved] gave, that one again.
func begin(kept: Dictionary) -> void:
	clear()
	player = kept.get("player", FIELD.get_center())
	score = kept.get("score", 0)
	for i in 8:
		_coins.append(anywhere())
	var places: Array = kept.get("ghosts", [FIELD.position, FIELD.end, Vector2(FIELD.end.x, 80)])
	for i in places.size():
		var ghost: Ghost = GameFlow.construct("Ghost", {asset = "Drifter" if i else "Hunter"})
		ghost.position = places[i]
		add_child(ghost)


func clear() -> void:
	_coins.clear()
	for ghost in get_children():
		ghost.free()


func saved() -> Dictionary:
	var places := get_children().map(func(ghost: Ghost) -> Vector2: return ghost.position)
	return {player = player, score = score, ghosts = places}
