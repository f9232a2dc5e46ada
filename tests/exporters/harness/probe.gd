# Answers cases.json with point queries on one instance of the scene, which goes through all animations.
extends SceneTree

var setup
var ship
var answers = []
var ticks = 0


func _initialize():
	Engine.iterations_per_second = 1000
	var file = File.new()
	file.open("res://cases.json", File.READ)
	setup = parse_json(file.get_as_text())
	var scene = load("res://scenes/ship.tscn")
	if scene:
		ship = scene.instance()
		root.add_child(ship)


func _iteration(_delta):
	if ship == null or ticks > 4 * setup.cases.size():
		quit()
		return true
	if answers.size() == setup.cases.size():
		var file = File.new()
		file.open("res://answers.json", File.WRITE)
		file.store_string(to_json(answers))
		file.close()
		quit()
		return true
	var case = setup.cases[ticks / 4]
	if ticks % 4 == 0:
		show(case)
	elif ticks % 4 == 3:
		answers.append(answer(case))
	ticks += 1
	return false


func show(case):
	ship.position = Vector2(case.x, case.y)
	ship.rotation_degrees = case.angle
	var player = ship.get_node_or_null("AnimationPlayer")
	if player:
		player.playback_process_mode = AnimationPlayer.ANIMATION_PROCESS_MANUAL
		for name in player.get_animation_list():
			if player.get_animation(name).resource_name == case.animation:
				player.stop()
				player.play(name)
				for _step in range(case.ms):
					player.advance(0.001)
				player.advance(0.0001)


func answer(case):
	var found = {"hits": [], "zones": {}, "points": {}, "frame": ship.get_meta("frame")}
	for probe in case.probes:
		var names = []
		var at = Vector2(probe[0], probe[1])
		for hit in root.world_2d.direct_space_state.intersect_point(at, 32, [], 2147483647, false, true):
			var area = hit.collider
			names.append(area.get_meta("name"))
			if area.is_in_group(area.get_meta("kind")):
				found.zones[area.get_meta("name")] = [area.get_meta("kind"), area.get_meta("properties")]
		found.hits.append(names)
	for node in ship.get_children():
		if node is Position2D and node.visible:
			var at = node.global_position
			found.points[node.get_meta("name")] = [at.x, at.y, node.global_rotation_degrees]
		if node is Sprite:
			found.image = node.texture.resource_path
			found.art = []
			for pixel in setup.sampled:
				var on_sheet = node.region_rect.position + Vector2(pixel[0], pixel[1])
				var within = Vector2(pixel[0] + 0.5, pixel[1] + 0.5)
				if node.flip_h:
					within.x = node.get_rect().size.x - within.x
				if node.flip_v:
					within.y = node.get_rect().size.y - within.y
				var at = node.to_global(node.get_rect().position + within)
				found.art.append([on_sheet.x, on_sheet.y, at.x, at.y])
	return found
