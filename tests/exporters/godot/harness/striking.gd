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


func on_killed(target, _zone, _target_zone):
	target.queue_free()


func on_countered(_area):
	player.play("idle")
	player.advance(0)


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


func cast(key, shooter, from, to, walls = 0):
	var hit = one.raycast(shooter, from, to, ["solid", "hurt"], walls)
	var zone = hit.zone.name if hit and hit.zone else null
	note(key, [hit.target == one, zone, hit.position.x, hit.position.y, hit.normal.x] if hit else null)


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
	await switches()
	await events()
	await rays()
	await signals()
	clear()


func switches():
	pair()
	one.scale.x = -1
	two.position.x = 66
	two.flip_h = false
	player.play("punch")
	await hear("punch mirrored by scale", 30)
	for is_dodging in [false, true]:
		pair()
		one.get_node("fist").monitoring = is_dodging
		for zone in two.get_children():
			if zone is Area2D:
				zone.monitorable = not is_dodging
		player.play("punch")
		await hear("punch switched off", 30)
	cast("ray at a dodger", one, Vector2(0, 153.5), Vector2(300, 153.5))
	pair()
	one.get_node("fist").free()
	one.get_node("hand").free()
	one.flip_h = true
	player.play("punch")
	await hear("punch switched off", 30)
	pair()
	one.connect("struck", on_killed)
	spawn("fighter", 134, 200).flip_h = true
	player.play("punch")
	await hear("punch two", 30)
	pair()
	var graph = AnimationNodeBlendTree.new()
	var shot = AnimationNodeOneShot.new()
	graph.add_node("shot", shot)
	for input in 2:
		graph.add_node("clip%d" % input, clip(["idle", "kick"][input]))
		graph.connect_node("shot", input, "clip%d" % input)
	graph.connect_node("output", 0, "shot")
	var tree = tree_for(one, graph)
	await ticks(3)
	for _swing in 2:
		tree.set("parameters/shot/request", AnimationNodeOneShot.ONE_SHOT_REQUEST_FIRE)  # Godot 4
		# Godot 3: tree.set("parameters/shot/active", true)
		await hear("kick one-shot", 40)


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
	var wall = with_circle(StaticBody2D.new(), 10, 0, 153.5)
	wall.collision_layer = 2
	await ticks(1)
	for walls in [0, 1, 2]:
		cast("ray at a wall", shooter, Vector2(-5000, 153.5), Vector2(5000, 153.5), walls)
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
	clear()
	one = spawn("fighter", 100, 200)
	player = one.get_node("AnimationPlayer")
	var probe = with_circle(Area2D.new(), 0.2, 133.6, 172.5)
	probe.connect("area_entered", on_countered)
	probe.connect("area_entered", on_entered)
	probe.connect("area_exited", on_entered)
	player.play("kick")
	await hear("aborted inside a signal", 30)
