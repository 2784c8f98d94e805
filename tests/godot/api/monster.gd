class_name Monster
extends Node2D

var health: int
var speed: float
var tint: Color
var loot: Array[String]
var events := []


func _on_flow_event(event):
	events.append(event.to)
