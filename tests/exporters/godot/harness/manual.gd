# Runs the snippets of docs/engines/godot.md, which Python has written to manual/. For Godot 4.
extends "res://scenario.gd"


func scripted(node, snippet):
	node.set_script(load("res://manual/%s.gd" % snippet))
	return node


func hero(snippet, x):
	var node = scripted(Node2D.new(), snippet)
	var fighter = load("res://combo.tscn").instantiate()
	fighter.name = "Fighter"
	node.add_child(fighter)
	node.position = Vector2(x, 200)
	return node


func run():
	spawn("fighter", 134, 200).flip_h = true
	var node = hero("struck", 100)
	add_child(node)
	await ticks(35)
	clear()
	node = hero("sprite", 0)
	var sprite = own_sprite("kick", 0, 0)
	sprite.name = "AnimatedSprite2D"
	sprite.reparent(node)
	add_child(node)
	await ticks(12)
	note("manual sprite", node.get_node("Fighter").get_meta("frame"))
	clear()
	spawn("ship", 0, 0)
	node = scripted(Node2D.new(), "bullet")
	node.position = Vector2(0, -500)
	node.rotation_degrees = 90
	await ticks(1)
	add_child(node)
	await ticks(12)
	with_circle(scripted(Area2D.new(), "area"), 1, 0, -18)
	await ticks(4)
	clear()
	var ground = TileMapLayer.new()
	ground.tile_set = load("res://ground.tres")
	ground.set_cell(Vector2i(0, 2), 0, Vector2i.ZERO)
	add_child(scripted(ground, "tile"))
	note("manual tile", ground.damage_at(Vector2(8, 40)))
	node = scripted(load("res://hero.tscn").instantiate(), "character")
	node.position = Vector2(8, 0)
	add_child(node)
	await ticks(40)
	note("manual character", [node.position.y, node.is_on_floor(), node.is_physics_processing()])
	clear()
