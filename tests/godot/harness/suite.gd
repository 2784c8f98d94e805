@tool
class_name Suite
extends Node
## Runs its methods that begin with test_. A complaint of Godot's that no test expected is a failure.

var failures := 0
var passes := 0

var _complaints := Complaints.new()
var _test := ""


class Complaints extends Logger:
	var lines: Array[String] = []

	func _log_error(_function, _file, _line, code, rationale, _notify, _type, _backtraces):
		lines.append(rationale if rationale else code)


func before_each():
	await get_tree().process_frame


func run():
	OS.add_logger(_complaints)
	for method in get_script().get_script_method_list():
		if method.name.begins_with("test_"):
			_test = method.name
			var earlier := failures
			await before_each()
			await call(_test)
			for child in get_children():
				child.queue_free()
			await frames()
			expect(_complaints.lines, [])
			_complaints.lines.clear()
			passes += int(failures == earlier)
	OS.remove_logger(_complaints)
	print("%s %d of %s" % ["FAILED" if failures else "PASSED", failures if failures else passes, name])


func expect(got, wanted):
	if got is PackedStringArray:
		got = Array(got)
	if typeof(got) != typeof(wanted) or got != wanted:
		fail("expected %s, and got %s" % [var_to_str(wanted), var_to_str(got)])


func expect_in(text: String, part: String):
	if part not in text:
		fail("expected '%s' in '%s'" % [part, text])


## Takes the oldest complaint.
func expect_complaint(part: String):
	expect_in(_complaints.lines.pop_front() if _complaints.lines else "no complaint", part)


func fail(why: String):
	failures += 1
	print("FAILED %s: %s" % [_test, why])


func frames(count := 2):
	for i in count:
		await get_tree().process_frame


func eventually(condition: Callable):
	var deadline := Time.get_ticks_msec() + 20000
	while not condition.call():
		if Time.get_ticks_msec() > deadline:
			fail("waited in vain, at %s" % [get_stack().slice(1, 2)])
			return
		await get_tree().process_frame


func complained():
	await eventually(func(): return not _complaints.lines.is_empty())


func write(path: String, text: String):
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	FileAccess.open(path, FileAccess.WRITE).store_string(text)


## What the command printed.
func cli(words: PackedStringArray) -> String:
	var output := []
	OS.execute("gameflow", words, output, true)
	return output[0].strip_edges()
