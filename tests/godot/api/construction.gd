extends GameSuite


func built(options := {}) -> Monster:
	var monster := flow.construct("Monster", options)
	add_child(monster)
	return monster


func names_in(node: Node):
	return node.get_children().map(func(child): return str(child.name))


func test_components_become_children_and_fields_properties():
	var monster := built()
	expect(names_in(monster), ["Health", "Timer", "shield", "Camera2D"])
	expect(monster.get_node("shield") is Sprite2D, true)
	expect([monster.health, monster.speed, monster.tint], [10, 2.0, Color.RED])
	expect([monster.position, monster.loot, monster.visible], [Vector2(3, 4.5), ["Coin", "Gem"], false])
	expect(monster.is_in_group("Enemy"), true)
	var health: Health = monster.get_node("Health")
	expect([health.health_when_ready, health.position, health.visible], [10, Vector2.ZERO, true])


func test_actors_share_no_value():
	built().loot.append("Key")
	expect(built().loot, ["Coin", "Gem"])


func test_the_role_and_what_is_there_leave_components_out():
	var monster := Monster.new()
	var own := Health.new()
	own.name = "Own"
	monster.add_child(own)
	add_child(monster)
	expect(flow.construct_into(monster, "Monster", {role = "server"}), true)
	expect(names_in(monster), ["Own", "Timer", "shield"])


func test_a_worlds_override_reaches_the_next_actor():
	flow.open_world("arena")
	expect(built({world = "arena"}).health, 10)
	flow.override_in_world("arena", "Monster", "Boss")
	expect(built({world = "arena"}).health, 500)
	expect(built().health, 10)
	flow.close_world("arena")


func test_an_actor_listens_until_it_is_freed():
	var boss := built({asset = "Boss"})
	var grunt := built()
	flow.set_state("Global", "Loading")
	await settled()
	expect([boss.events, grunt.events], [["Loading"], []])
	var events := boss.events
	flow.changed.connect(func(_event): boss.free(), CONNECT_ONE_SHOT)
	flow.set_state("Global", "Menu")
	await settled()
	expect(events, ["Loading"])


func test_what_does_not_fit_is_named_and_the_rest_is_built():
	expect(names_in(built({asset = "Misfit"})).size(), 4)
	expect_complaint("tint")
	expect_complaint("Nonesuch")
	expect(flow.construct("Monster", {asset = "Nobody"}), null)
	expect_complaint("Nobody")
	expect(flow.construct("Monster", {role = "king"}), null)
	expect_complaint("no role 'king'")
	expect(flow.construct("HUD"), null)
	expect_complaint("names no class")


class Holder extends Node:
	var path: Array[Vector2]
	var line: PackedVector2Array
	var counts: PackedInt32Array
	var scenes: Array[PackedScene]
	var tints: Dictionary[StringName, Color]
	var cell: Vector2i
	var icon: Texture2D
	var scene: PackedScene


func holder_of(fields: Dictionary) -> Holder:
	var holder := Holder.new()
	add_child(holder)
	load("res://addons/gameflow/fields.gd").apply(holder, fields, true)
	return holder


func test_the_items_of_a_list_or_map_are_converted_as_fields_are():
	var shield := "res://shield.tscn"
	var holder := holder_of({
		path = [[1, 2]], line = [[3, 4.5]], scenes = [shield], scene = shield, tints = {hot = "#ff0000"},
	})
	expect([holder.path, holder.line], [[Vector2(1, 2)], PackedVector2Array([Vector2(3, 4.5)])])
	expect([holder.scenes, holder.scene, holder.tints[&"hot"]], [[load(shield)], load(shield), Color.RED])


func test_no_value_is_bent_or_dropped_in_silence():
	var misfits := {counts = [1.5], line = ["x"], cell = [1.5, 2], tints = {hot = 3}, icon = "res://shield.tscn"}
	var holder := holder_of(misfits)
	for field in misfits:
		expect_complaint("the field %s is" % field)
	expect([holder.counts.size(), holder.line.size(), holder.cell, holder.icon], [0, 0, Vector2i.ZERO, null])
	holder_of({icon = "res://nonesuch.png"})
	expect_complaint("names no resource")


func test_null_is_not_built_into():
	expect(flow.construct_into(null, "Monster"), false)
	expect_complaint("null")
