class_name GameFlowOutcome
extends RefCounted
## What became of a change, or would.
##
## [codeblock]
## var outcome := GameFlow.set_state("Global", "Loading")
## if not outcome.ok:
##     show_error(outcome.message)
## [/codeblock]

## Whether it was done.
var ok: bool
## [code]"success"[/code]; a refusal's [code]"validation_error"[/code], [code]"conflict"[/code],
## [code]"invalid_context"[/code] or [code]"redundant_state"[/code]; or [code]"error"[/code] if the
## rules were never asked, or their answer was lost.
var code: String
## Of a refusal, such as [code]"not_allowed"[/code]. Of an error, such as
## [code]"disconnected"[/code] or [code]"outcome unknown"[/code].
var reason: String
## A sentence that says why not. It is empty on success.
var message: String
## The rules that decided, each as [code]flow.yaml:6[/code].
var rules: PackedStringArray
## The rule's own [code]error_code[/code], or [code]null[/code].
var error_code: Variant
## Of a batch: the step that failed, or -1.
var failed_at: int = -1
## The number of the latest event.
var seq: int
## The whole answer, with the keys that the protocol's manual gives.
var result: Variant


func _init(reply: Dictionary = {}) -> void:
	result = reply.get("result")
	reason = reply.get("error", "")
	message = reply.get("message", "")
	code = "error" if reason else "success"
	if result is Dictionary:
		var verdict: Dictionary = result
		code = _or(verdict.get("code"), code)
		reason = _or(verdict.get("reason"), reason)
		message = _or(verdict.get("message"), message)
		rules = _or(verdict.get("rule"), [])
		error_code = verdict.get("error_code")
		failed_at = _or(verdict.get("failed_at"), -1)
		seq = _or(verdict.get("seq"), 0)
	ok = code == "success"


func _to_string() -> String:
	return code if ok else "%s: %s" % [code, message]


static func _or(value: Variant, otherwise: Variant) -> Variant:
	return otherwise if value == null else value
