extends RefCounted
## The methods of one script that are a machine's hooks, found by their names.

## native/machine.c has the same list.
enum Kind {
	ENTER, EXIT, UPDATE, FIXED_UPDATE, INPUT, UNHANDLED_INPUT, UNHANDLED_KEY_INPUT,
	PRE_UPDATE, POST_UPDATE, PRE_FIXED_UPDATE, POST_FIXED_UPDATE,
}

# A longer ending comes before one that it ends with.
const _ENDINGS: Dictionary[String, Kind] = {
	"_enter": Kind.ENTER,
	"_exit": Kind.EXIT,
	"_fixed_update": Kind.FIXED_UPDATE,
	"_update": Kind.UPDATE,
	"_unhandled_key_input": Kind.UNHANDLED_KEY_INPUT,
	"_unhandled_input": Kind.UNHANDLED_INPUT,
	"_input": Kind.INPUT,
}
const _GLOBALS: Dictionary[String, Kind] = {
	"global_enter": Kind.ENTER,
	"global_exit": Kind.EXIT,
	"global_update": Kind.PRE_UPDATE,
	"global_pre_update": Kind.PRE_UPDATE,
	"global_post_update": Kind.POST_UPDATE,
	"global_fixed_update": Kind.PRE_FIXED_UPDATE,
	"global_pre_fixed_update": Kind.PRE_FIXED_UPDATE,
	"global_post_fixed_update": Kind.POST_FIXED_UPDATE,
	"global_input": Kind.INPUT,
	"global_unhandled_input": Kind.UNHANDLED_INPUT,
	"global_unhandled_key_input": Kind.UNHANDLED_KEY_INPUT,
}
const _MOST_REMEMBERED := 4096

## A bit for each kind that the script has.
var kinds: int

# By a state's bare name, which is "" for the global ones, and then by kind.
var _hooks: Dictionary[String, Dictionary] = {}
# The same, by the names that states have come with.
var _by_state: Dictionary[String, Dictionary] = {}
var _warned: Dictionary[String, bool] = {}


class Hook:
	var method: StringName
	var takes_argument: bool


func _init(script: Script) -> void:
	for method in script.get_script_method_list():
		var name: String = method.name
		if name in _GLOBALS:
			_add("", _GLOBALS[name], method)
			continue
		for ending in _ENDINGS:
			if name.ends_with(ending) and not name.begins_with("_"):
				_add(_bare(name.trim_suffix(ending)), _ENDINGS[ending], method)
				break


func has_any(wanted: Array[Kind]) -> bool:
	return wanted.any(func(kind: Kind) -> bool: return kinds & (1 << kind) != 0)


## Null if the script has none.
func find(state: String, kind: Kind) -> Hook:
	if state not in _by_state:
		if _by_state.size() == _MOST_REMEMBERED:
			_by_state.clear()
		var bare := _bare(state)
		_by_state[state] = _hooks.get(bare, {}) if bare or not state else {}
	return _by_state[state].get(kind)


## The methods, each named only once, that serve none of these states and none of their branches.
func strays(states: PackedStringArray) -> PackedStringArray:
	var known: Dictionary[String, bool] = {"": true}
	for state in states:
		var branch := ""
		for segment in state.split("."):
			branch += _bare(segment)
			known[branch] = true
	var found := PackedStringArray()
	for bare in _hooks:
		if bare not in known and bare not in _warned:
			_warned[bare] = true
			for hook: Hook in _hooks[bare].values():
				found.append(hook.method)
	return found


func _add(bare: String, kind: Kind, method: Dictionary) -> void:
	var of_state: Dictionary = _hooks.get_or_add(bare, {})
	var hook := Hook.new()
	var arguments: Array = method.args
	hook.method = method.name
	hook.takes_argument = not arguments.is_empty() and kind > Kind.EXIT
	var earlier: Hook = of_state.get_or_add(kind, hook)
	if earlier.method != hook.method:
		push_warning("GameFlow: %s() and %s() are the same hook, so only the first runs." % [
			earlier.method, hook.method])
	kinds |= 1 << kind


# InGame.Paused and in_game_paused are both ingamepaused.
static func _bare(name: String) -> String:
	return name.to_lower().remove_chars("._- ")
