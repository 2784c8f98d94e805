class_name GameFlowEvent
extends RefCounted
## One change of one channel. Tags are short, and "" is no state.

## Such as [code]"Global"[/code].
var channel: String
## The state that it left.
var from: String
## The state that it reached.
var to: String
## [code]"set"[/code], [code]"revert"[/code], [code]"force"[/code], [code]"initial"[/code] or
## [code]"rename"[/code].
var kind: String
## How it came about: "" for just as its kind says, or [code]"back"[/code], [code]"restore"[/code],
## [code]"reenter"[/code], [code]"follow"[/code] or [code]"timeout"[/code].
var via: String
## Who asked for it.
var source: String
## The data that came with the new state.
var data: Dictionary
## Its number in the history.
var seq: int
## It is from a replay and not from play, so an autosave should pass it over.
var replayed: bool


func _init(native: Dictionary = {}) -> void:
	for key: String in native:
		set(key, native[key])


func _to_string() -> String:
	return "%s: %s -> %s" % [channel, from, to]
