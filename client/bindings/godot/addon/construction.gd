extends RefCounted
## Builds nodes from plans, and holds each plan until it is stale.

const _Connection := preload("connection.gd")
const _Fields := preload("fields.gd")
const _OPTIONS: PackedStringArray = ["asset", "world", "profile", "capabilities", "role"]
# In the order of gf_role.
const _ROLES: PackedStringArray = ["host", "server", "owner", "remote"]
const _MOST_HELD := 1024

var _connection: _Connection
var _plans: Dictionary[Array, Plan] = {}


class Plan:
	var native := GameFlowNativePlan.new()
	var content: Dictionary
	# What each class is made from. Holding them keeps them loaded.
	var sources: Dictionary[String, Resource] = {}


# The actor holds it, so it ends with the actor.
class Wiring:
	var native := GameFlowNativeWiring.new()
	var listener: Callable

	func hear(_notice: int, event: Dictionary) -> void:
		listener.call(GameFlowEvent.new(event))


func _init(connection: _Connection) -> void:
	_connection = connection


## With no actor, it makes one. Null on failure.
func build(actor: Node, type: String, options: Dictionary) -> Node:
	if not actor:
		actor = _make_actor(_plan_for(type, options, PackedStringArray()), type)
	if not actor:
		return null
	var plan := _plan_for(type, options, _classes_of(actor.get_children()))
	if not plan:
		return null
	var fields: Dictionary = plan.content.fields if plan.content.get("fields") else {}
	_Fields.apply(actor, fields, true)
	for tag: String in fields.get("granted_tags", []):
		actor.add_to_group(tag)
	for component: Dictionary in plan.content.inject:
		var child := _instantiate(plan, str(component["class"]))
		if child:
			child.name = str(component.name).get_file().trim_suffix(".tscn").trim_suffix(".gd")
			_Fields.apply(child, fields, false)
			actor.add_child(child, true)
	_wire(actor, plan)
	return actor


func _plan_for(type: String, options: Dictionary, has: PackedStringArray) -> Plan:
	var key := [type, options.duplicate(true), has]
	var plan: Plan = _plans.get(key)
	# While a daemon is away, a plan that is held is the best there is.
	if plan and not (_connection.native.is_online() and plan.native.is_stale(_connection.native)):
		return plan
	var mistake := _mistake_in(options)
	if mistake:
		_connection.report(_Connection.mistake(mistake))
		return null
	var asked := {has = has, role = _ROLES.find(str(options.get("role", "host")).to_lower())}
	asked.merge(options)
	plan = Plan.new()
	var reply := plan.native.fetch(_connection.native, type, asked)
	if not _connection.report(GameFlowOutcome.new(reply)).ok:
		return null
	plan.content = reply.result
	for missing: String in plan.content.missing_required:
		push_warning("GameFlow: %s requires the component %s, and has none." % [type, missing])
	if _plans.size() == _MOST_HELD:
		_plans.clear()
	_plans[key] = plan
	return plan


func _make_actor(plan: Plan, type: String) -> Node:
	if not plan:
		return null
	if plan.content.get("class"):
		return _instantiate(plan, str(plan.content["class"]))
	push_error(("GameFlow: the slot of %s names no class. Give it one in the rules, or make the node "
			+ "yourself and call construct_into().") % type)
	return null


func _wire(actor: Node, plan: Plan) -> void:
	if not actor.has_method(&"_on_flow_event"):
		return
	var wiring := Wiring.new()
	wiring.listener = Callable(actor, &"_on_flow_event")
	var listens := wiring.native.start(_connection.native, plan.native, wiring.hear)
	actor.set_meta(&"_gameflow_wiring", wiring if listens else null)


static func _mistake_in(options: Dictionary) -> String:
	for key: String in options:
		if key not in _OPTIONS:
			return "Construction has no option '%s'. It has %s." % [key, ", ".join(_OPTIONS)]
		var value: Variant = options[key]
		var is_list := value is Array or value is PackedStringArray
		if not (is_list if key == "capabilities" else value is String or value is StringName):
			return "Construction's option '%s' cannot be %s." % [key, var_to_str(value)]
	if str(options.get("role", "host")).to_lower() not in _ROLES:
		return "There is no role '%s'. The roles are %s." % [options.role, ", ".join(_ROLES)]
	return ""


static func _instantiate(plan: Plan, name: String) -> Node:
	if name not in plan.sources:
		plan.sources[name] = _source_of(name)
	var source := plan.sources[name]
	if source is PackedScene:
		return (source as PackedScene).instantiate()
	var script := source as Script
	var base := script.get_instance_base_type() if script else StringName(name)
	if ClassDB.class_exists(base) and ClassDB.is_parent_class(base, &"Node"):
		if script and script.can_instantiate():
			return script.call(&"new")
		if not script and ClassDB.can_instantiate(base):
			return ClassDB.instantiate(base)
	push_error(("GameFlow: cannot make a node of '%s'. Name a class_name or an engine class that "
			+ "extends Node, or give the res:// path of a scene or a script.") % name)
	return null


static func _source_of(name: String) -> Resource:
	for global in ProjectSettings.get_global_class_list():
		if global["class"] == name:
			return load(str(global.path))
	return load(name) if name.contains("://") and ResourceLoader.exists(name) else null


# Each name by which an asset could mean one of these nodes.
static func _classes_of(nodes: Array[Node]) -> PackedStringArray:
	var names: Dictionary[String, bool] = {}
	for node in nodes:
		var script: Script = node.get_script()
		names[node.scene_file_path] = true
		if not script and not node.scene_file_path:
			names[node.get_class()] = true
		while script:
			names[script.resource_path] = true
			names[String(script.get_global_name())] = true
			script = script.get_base_script()
	names.erase("")
	return PackedStringArray(names.keys())
