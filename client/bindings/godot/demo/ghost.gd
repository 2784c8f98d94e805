class_name Ghost
extends Node2D
## Its properties and its brain come from flow/actors.yaml.

var speed: float
var sight: float
var color: Color


func _draw() -> void:
	draw_circle(Vector2.ZERO, 15, color)
	draw_rect(Rect2(-15, 0, 30, 15), color)
	for side: int in [-6, 6]:
		draw_circle(Vector2(side, -2), 3.5, Color.WHITE)
