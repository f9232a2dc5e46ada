# Two fighters, bullets and rays.
extends "res://scenario.gd"

var heard = []
var one
var two
var player


func on_struck(target, zone, target_zone):
	heard.append([target == two, zone.name, target_zone.name, zone.get_meta("properties").get("damage")])


func on_event(event_name, properties):
	heard.append([event_name, properties])


func on_entered(area):
	heard.append(area.name)


func on_shot(_area):
	one.sprite.play("kick")


func pair(scene = "fighter"):
	clear()
	one = spawn(scene, 100, 200)
	two = spawn(scene, 134, 200)
	two.flip_h = true
	two.get_node("AnimationPlayer").play("walk")
	player = one.get_node("AnimationPlayer")
	one.connect("struck", on_struck)


func hear(key, count):
	await ticks(count)
	note(key, heard)
	heard = []


func cast(key, shooter, from, to):
	var hit = one.raycast(shooter, from, to)
	note(key, [hit.target == one, hit.zone.name, hit.position.x, hit.position.y, hit.normal.x] if hit else null)


func run():
	for scene in ["fighter", "forgetful/fighter", "layered", "combo"]:
		pair(scene)
		for _swing in 2:
			player.play("punch")
			await hear("punch " + scene, 30)
	pair()
	player.play_backwards("kick")
	await hear("kick backward", 35)
	player.play("kick")
	await ticks(5)
	player.play("idle", 0.2)
	await hear("kick aborted", 35)
	pair()
	player.play("punch")
	player.advance(0.001)
	player.advance(0.3)
	await hear("punch in one step", 3)
	pair()
	one.flip_h = true
	player.play("punch")
	await hear("punch away", 30)
	pair()
	tree_for(one, clip("kick"))
	await hear("kick tree", 40)
	pair("combo")
	var tree = tree_for(one, clip("kick"))
	tree.callback_mode_process = MANUAL  # Godot 4
	# Godot 3: tree.process_mode = MANUAL
	for seconds in [0.01, 0.1, 0.21]:
		tree.advance(seconds)
	await hear("kick tree in long steps", 3)
	for by_tree in [false, true]:
		pair("combo")
		if by_tree:
			tree_for(one, clip("saw"))
		else:
			player.play("saw")
		await hear("saw", 33)
	for flip in [false, true]:
		pair()
		one.position = Vector2.ZERO
		one.sprite = own_sprite("kick", 162 if flip else 106, 169)
		one.sprite.flip_h = flip
		one.sprite.play("kick")
		await hear("kick sprite", 35)
		var origin = one.get_node("push").global_position
		note("origin on the sprite", [origin.x, origin.y, one.get_node("Sprite").visible])
	await events()
	await rays()
	await signals()
	clear()


func events():
	for way in ["player", "tree", "sprite", "blended", "aborted"]:
		clear()
		one = spawn("combo")
		one.connect("animation_event", on_event)
		if way == "tree":
			tree_for(one, clip("kick"))
		elif way == "sprite":
			one.sprite = own_sprite("kick", 0, 0)
			one.sprite.play("kick")
		elif way == "blended":
			one.get_node("AnimationPlayer").play("idle")
			await ticks(3)
			one.get_node("AnimationPlayer").play("kick", 0.2)
		else:
			one.get_node("AnimationPlayer").play("kick")
		if way == "aborted":
			await ticks(4)
			one.get_node("AnimationPlayer").play("idle", 0.3)
		await hear("events " + way, 35)


func rays():
	clear()
	one = spawn("fighter", 100, 200)
	var shooter = spawn("fighter", -300, 200)
	await ticks(2)
	cast("ray", shooter, Vector2(-5000, 153.5), Vector2(5000, 153.5))
	cast("ray", shooter, Vector2(103, 153), Vector2(104, 153))
	cast("ray", shooter, Vector2(-5000, 100), Vector2(5000, 100))
	one.flip_h = true
	cast("ray", shooter, Vector2(-5000, 153.5), Vector2(5000, 153.5))
	var hand = one.get_node("hand")
	note("flipped hand", [hand.global_position.x, hand.global_position.y, hand.global_transform.x.x])
	one.get_node("AnimationPlayer").play("punch")
	one.get_node("AnimationPlayer").seek(0.13, true)
	cast("ray", shooter, Vector2(-5000, 156.5), Vector2(5000, 156.5))
	note("flipped hand", [hand.global_position.x, hand.global_position.y, hand.global_transform.x.x])


func signals():
	for scene in ["fighter", "layered"]:
		clear()
		one = spawn(scene)
		for zone in one.get_children():
			if zone is Area2D:
				zone.connect("area_entered", on_entered)
		one.get_node("AnimationPlayer").play("walk")
		await hear("alone " + scene, 30)
		var layers = []
		for zone in ["head", "fist", "push"]:
			layers.append([one.get_node(zone).collision_layer, one.get_node(zone).collision_mask])
		note("layers " + scene, layers)
	# Godot reports an error if a shape is switched inside area_entered.
	clear()
	one = spawn("fighter")
	one.sprite = own_sprite("kick", 0, 0)
	with_circle(Area2D.new(), 2, 0, 0).connect("area_entered", on_shot)
	await ticks(4)
	note("played inside a signal", one.get_meta("frame"))
