# What a game could do with a scene of the first release, which had no script.
extends "res://scenario.gd"

var root
var player


func start(scene):
	clear()
	root = spawn(scene, 100, 200)
	player = root.get_node("AnimationPlayer")


func zones_at(x, y):
	var query = PhysicsPointQueryParameters2D.new()  # Godot 4
	query.position = Vector2(x, y)  # Godot 4
	query.collide_with_areas = true  # Godot 4
	var hits = get_world_2d().direct_space_state.intersect_point(query)  # Godot 4
	# Godot 3: var hits = get_world_2d().direct_space_state.intersect_point(Vector2(x, y), 32, [], 1, true, true)
	var names = []
	for hit in hits:
		names.append(hit.collider.get_meta("name"))
	return names


func show_kick():
	player.play("kick")
	player.advance(0.2)
	player.playback_active = false


func run():
	start("fighter")
	var children = []
	for node in root.get_children():
		children.append([node.name, node.has_meta("kind") and node.is_in_group(node.get_meta("kind"))])
	note("released children", children)
	root.scale.x = -1
	root.get_node("Sprite").scale = Vector2(2, 3)
	root.get_node("hand").scale = Vector2(2, 3)
	show_kick()
	await ticks(2)
	var hand = root.get_node("hand")
	note("released mirror", [zones_at(66.4, 172.5), zones_at(133.6, 172.5)])
	note("released hand", [hand.position.x, hand.position.y, hand.scale.y, root.get_node("Sprite").scale.y])
	start("fighter")
	for lost in ["head", "foot", "hand"]:
		root.get_node(lost).free()
	show_kick()
	await ticks(2)
	note("released without limbs", [root.get_meta("frame"), zones_at(133.6, 172.5)])
	clear()
	root = load("res://fighter.tscn").instantiate()
	root.set_script(load("res://scenario.gd"))
	add_child(root)
	player = root.get_node("AnimationPlayer")
	show_kick()
	note("released own script", [root.get_meta("frame"), root.get_node("foot").get_meta("properties")])
	clear()
