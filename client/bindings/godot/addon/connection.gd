extends RefCounted
## A native client, with the answers that are awaited from it and its words for Godot's output.

## Anything but a reply or a line of the log.
signal noticed(notice: Notice, detail: Variant)

## native/client.h has the same list.
enum Notice { EVENT, REPLY, REFUSAL, RULES, GAP, CONNECTION, INFO, WARNING, ERROR }

const _OPTIONS: PackedStringArray = [
	"name", "address", "instance", "token", "new_run", "must_exist", "async_limit",
	"host", "folder", "files", "db", "retain_events", "listen",
]

var native := GameFlowNativeClient.new()

# Oldest first, as the replies come.
var _awaited: Array[Answer] = []
var _last_complaint: String


class Answer:
	signal came(outcome: GameFlowOutcome)

	var is_question: bool


func _init(listener: Callable) -> void:
	noticed.connect(listener)


func open(options: Dictionary) -> GameFlowOutcome:
	var given := {async_limit = 4096}
	for key: String in options:
		if key not in _OPTIONS:
			return mistake("open() has no option '%s'. It has %s." % [key, ", ".join(_OPTIONS)])
		if options[key]:
			given[key] = options[key]
	for key: String in ["folder", "db"]:
		if key in given:
			given[key] = ProjectSettings.globalize_path(str(given[key]))
	native = GameFlowNativeClient.new()
	return GameFlowOutcome.new(native.open(given, _hear))


func close() -> void:
	native.close()
	var unanswered := _awaited
	_awaited = []
	for answer in unanswered:
		var reply := {error = "outcome unknown", message = "The client was closed meanwhile."}
		answer.came.emit(GameFlowOutcome.new(reply))


func is_waiting() -> bool:
	return not _awaited.is_empty()


func ask(method: String, params: Array) -> GameFlowOutcome:
	var reply := native.request(method, params, true)
	return report(GameFlowOutcome.new(reply), method.begins_with("can_"))


func ask_async(method: String, params: Array) -> Signal:
	var answer := Answer.new()
	answer.is_question = method.begins_with("can_")
	var sent := native.request(method, params, false)
	if sent.error:
		# The caller has yet to await it. Passing the answer keeps that alive until then.
		_answer.call_deferred(answer, sent)
	else:
		_awaited.append(answer)
	return answer.came


static func mistake(message: String) -> GameFlowOutcome:
	return GameFlowOutcome.new({error = "invalid argument", message = message})


## Says what went wrong, but only once for the same in a row, as a game may try each frame.
func report(outcome: GameFlowOutcome, is_question: bool = false) -> GameFlowOutcome:
	if outcome.result is Dictionary:
		var result: Dictionary = outcome.result
		if result.get("warning"):
			_complain(str(result.warning), false)
	if outcome.code == "error":
		_complain(outcome.message, true)
	elif not outcome.ok and not is_question and outcome.code != "redundant_state":
		var lines := ", ".join(outcome.rules)
		var is_cited := lines.is_empty() or outcome.message.contains(outcome.rules[0])
		_complain(outcome.message if is_cited else "%s (%s)" % [outcome.message, lines], false)
	return outcome


func _complain(message: String, is_error: bool) -> void:
	if message == _last_complaint:
		return
	_last_complaint = message
	if is_error:
		push_error("GameFlow: " + message)
	else:
		push_warning("GameFlow: " + message)


func _answer(answer: Answer, reply: Dictionary) -> void:
	answer.came.emit(report(GameFlowOutcome.new(reply), answer.is_question))


func _hear(notice: Notice, detail: Variant) -> void:
	match notice:
		Notice.REPLY:
			var answer: Answer = _awaited.pop_front()
			var reply: Dictionary = detail
			_answer(answer, reply)
		Notice.INFO:
			print_verbose("GameFlow: ", detail)
		Notice.WARNING:
			push_warning("GameFlow: ", detail)
		Notice.ERROR:
			push_error("GameFlow: ", detail)
		_:
			if notice == Notice.EVENT:
				_last_complaint = ""
			noticed.emit(notice, detail)
