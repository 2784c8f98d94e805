class_name Health
extends Node2D

var health := 0
var health_when_ready := 0


func _ready():
	health_when_ready = health
