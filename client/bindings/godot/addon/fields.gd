extends RefCounted
## Sets a node's properties from an asset's fields, whose values are only what YAML has.

const _VECTOR_SIZES: Dictionary[int, int] = {
	TYPE_VECTOR2: 2, TYPE_VECTOR2I: 2, TYPE_VECTOR3: 3, TYPE_VECTOR3I: 3,
	TYPE_VECTOR4: 4, TYPE_VECTOR4I: 4,
}
const _PACKED_ITEMS: Dictionary[int, int] = {
	TYPE_PACKED_BYTE_ARRAY: TYPE_INT, TYPE_PACKED_INT32_ARRAY: TYPE_INT, TYPE_PACKED_INT64_ARRAY: TYPE_INT,
	TYPE_PACKED_FLOAT32_ARRAY: TYPE_FLOAT, TYPE_PACKED_FLOAT64_ARRAY: TYPE_FLOAT,
	TYPE_PACKED_STRING_ARRAY: TYPE_STRING, TYPE_PACKED_COLOR_ARRAY: TYPE_COLOR,
	TYPE_PACKED_VECTOR2_ARRAY: TYPE_VECTOR2, TYPE_PACKED_VECTOR3_ARRAY: TYPE_VECTOR3,
	TYPE_PACKED_VECTOR4_ARRAY: TYPE_VECTOR4,
}


## Without [param has_engine_ones], only what the node's script declares is set.
static func apply(node: Node, fields: Dictionary, has_engine_ones: bool) -> void:
	for name: String in fields:
		var is_own := not ClassDB.class_get_property_getter(node.get_class(), name)
		if fields[name] == null or name not in node or not (is_own or has_engine_ones):
			continue
		var old: Variant = node.get(name)
		# `in` also finds methods and signals.
		if old is Callable or old is Signal:
			continue
		var value: Variant = _like(old, fields[name])
		if value != null:
			node.set(name, value)
		# A property that holds null may still have a class, and then refuses others in silence.
		var may_refuse := value is Object or old == null
		if value == null or (may_refuse and is_same(node.get(name), old) and not is_same(value, old)):
			push_warning("GameFlow: the field %s is %s, which %s." % [
				name, var_to_str(fields[name]), _fault_of(fields[name], node)])


static func _fault_of(value: Variant, node: Node) -> String:
	if _is_path(value) and not ResourceLoader.exists(str(value)):
		return "names no resource"
	return "does not fit that property of %s" % node


static func _is_path(value: Variant) -> bool:
	return value is String and str(value).begins_with("res://")


# The value in the type that the property has now, or null if it does not fit.
static func _like(old: Variant, value: Variant) -> Variant:
	var type := typeof(old)
	if type == TYPE_NIL or type == TYPE_OBJECT:
		if _is_path(value) and ResourceLoader.exists(str(value)):
			return load(str(value))
		return value if type == TYPE_NIL else null
	if value is Array:
		var list: Array = value
		return _from_list(old, list)
	if value is Dictionary and old is Dictionary:
		var like_old: Dictionary = old
		var given: Dictionary = value
		return _from_map(like_old, given)
	if value is String:
		return _from_text(type, str(value))
	if value is float and type == TYPE_INT:
		return type_convert(value, type) if type_convert(value, type) == value else null
	if typeof(value) == type or (value is int and type == TYPE_FLOAT):
		return type_convert(value, type)
	return null


static func _from_text(type: int, text: String) -> Variant:
	if type == TYPE_COLOR and Color.from_string(text, Color.RED) == Color.from_string(text, Color.BLUE):
		return Color.from_string(text, Color.RED)
	return type_convert(text, type) if type in [TYPE_STRING, TYPE_STRING_NAME, TYPE_NODE_PATH] else null


static func _from_list(old: Variant, list: Array) -> Variant:
	var type := typeof(old)
	if old is Array:
		var like_old: Array = old
		var items: Variant = _each_as(like_old.get_typed_builtin(), list)
		if items == null:
			return null
		var fitting: Array = items
		var typed := like_old.duplicate()
		typed.clear()
		typed.assign(fitting)
		if typed.size() != list.size():
			return null
		return typed
	if type in _PACKED_ITEMS:
		var items: Variant = _each_as(_PACKED_ITEMS[type], list)
		return null if items == null else type_convert(items, type)
	if list.size() != _VECTOR_SIZES.get(type):
		return null
	var vector: Variant = old
	var numbers: Variant = _each_as(typeof(vector[0]), list)
	if numbers == null:
		return null
	for axis in list.size():
		vector[axis] = numbers[axis]
	return vector


static func _from_map(old: Dictionary, given: Dictionary) -> Variant:
	var keys: Variant = _each_as(old.get_typed_key_builtin(), given.keys())
	var values: Variant = _each_as(old.get_typed_value_builtin(), given.values())
	if keys == null or values == null:
		return null
	var map := old.duplicate()
	map.clear()
	for i in given.size():
		if not map.set(keys[i], values[i]):
			return null
	return map


# A copy with each item in that type, or null if one does not fit. TYPE_NIL is any type.
static func _each_as(type: int, list: Array) -> Variant:
	if type == TYPE_NIL:
		return list.duplicate(true)
	var items := list.map(func(item: Variant) -> Variant: return _like(type_convert(null, type), item))
	if null in items:
		return null
	return items
