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
