@warning_ignore("missing_tool")
class_name GameSuite
extends Suite
## Each test starts a new run of the autoload.

var flow: GameFlowClient = Engine.get_main_loop().root.get_node("GameFlow")
var heard := []


func before_each():
	flow.reset()
	await settled()
	heard = []


## Until all that was sent has been answered and signalled.
func settled():
	await flow.request_async("get", ["Global"])
	await frames(1)


## Notes the signal's events in `heard`, for this test only.
func listen(to: Signal, title: String):
	var ear := Ear.new()
	ear.notes = heard
	add_child(ear)
	to.connect(ear.hear.bind(title))


class Ear extends Node:
	var notes: Array

	func hear(what, title):
		notes.append("%s %s" % [title, what])
