# Answers the cases of tests/exporters/proof.py, and notes the pixels of textures. For Godot 4.
extends "res://scenario.gd"


func run():
	var setup = JSON.parse_string(FileAccess.get_file_as_string("res://cases.json"))
	for scene in setup.cases:
		var root = spawn(scene)
		var player = root.get_node("AnimationPlayer")
		player.callback_mode_process = MANUAL
		for case in setup.cases[scene]:
			root.position = Vector2(case.x, case.y)
			root.rotation_degrees = case.angle
			for each in player.get_animation_list():
				if player.get_animation(each).resource_name == case.animation:
					player.stop()
					player.play(each)
					player.advance(0)
					player.advance(case.ms / 1000)
			await ticks(2)
			note(scene, answer(root, case.probes, setup.sampled))
		clear()
	for scene in setup.pictures:
		var image = spawn(scene).get_node("Sprite").texture.get_meta("image")
		note(scene, [image.get_width(), image.get_height(), image.get_pixel(0, 0).r8])
		clear()


func answer(root, probes, sampled):
	var found = {"hits": [], "zones": {}, "points": {}, "art": []}
	var query = PhysicsPointQueryParameters2D.new()
	query.collide_with_areas = true
	for probe in probes:
		query.position = Vector2(probe[0], probe[1])
		var areas = get_world_2d().direct_space_state.intersect_point(query).map(func(hit): return hit.collider)
		found.hits.append(areas.map(func(area): return area.get_meta("name")))
		for area in areas.filter(func(area): return area.is_in_group(area.get_meta("kind"))):
			found.zones[area.get_meta("name")] = [area.get_meta("kind"), area.get_meta("properties")]
	for node in root.get_children().filter(func(node): return node is Marker2D and node.visible):
		var at = node.global_position
		found.points[node.get_meta("name")] = [at.x, at.y, node.global_rotation_degrees]
	var sprite = root.get_node("Sprite")
	var rect = sprite.get_rect()
	for pixel in sampled:
		var colour = sprite.texture.get_meta("image").get_pixelv(sprite.region_rect.position + Vector2(pixel[0], pixel[1]))
		var x = rect.size.x - pixel[0] - 0.5 if sprite.flip_h else pixel[0] + 0.5
		var y = rect.size.y - pixel[1] - 0.5 if sprite.flip_v else pixel[1] + 0.5
		var at = sprite.to_global(rect.position + Vector2(x, y))
		found.art.append([colour.r8 + 0.5, colour.g8 + 0.5, at.x, at.y])
	return found
