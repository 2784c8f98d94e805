extends RefCounted
## Sets a node's properties from an asset's fields, whose values are only what YAML has.

const _VECTOR_SIZES: Dictionary[int, int] = {
	TYPE_VECTOR2: 2, TYPE_VECTOR2I: 2, TYPE_VECTOR3: 3, TYPE_VECTOR3I: 3,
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
		if value == null:
			push_warning("GameFlow: the field %s is %s, which does not fit that %s property of %s." % [
				name, var_to_str(fields[name]), type_string(typeof(old)), node])
		else:
			node.set(name, value)


# The value in the type that the property has now, or null if it does not fit.
static func _like(old: Variant, value: Variant) -> Variant:
	var type := typeof(old)
	if type == TYPE_NIL or type == TYPE_OBJECT:
		var is_path: bool = value is String and str(value).begins_with("res://")
		if is_path and ResourceLoader.exists(str(value)):
			return load(str(value))
		return value if type == TYPE_NIL else null
	if value is Array:
		var list: Array = value
		return _from_list(old, list)
	if value is Dictionary and old is Dictionary:
		var like_old: Dictionary = old
		var given: Dictionary = value
		var map := like_old.duplicate()
		map.assign(given.duplicate(true))
		return map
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
		var items := like_old.duplicate()
		items.assign(list.duplicate(true))
		return items
	if type in _VECTOR_SIZES:
		var are_numbers := list.all(func(item: Variant) -> bool: return item is int or item is float)
		if not are_numbers or list.size() != _VECTOR_SIZES[type]:
			return null
		var vector: Variant = old
		for axis in list.size():
			vector[axis] = list[axis]
		return vector
	return type_convert(list, type) if type >= TYPE_PACKED_BYTE_ARRAY else null
