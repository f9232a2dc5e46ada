# Walks a box over a hill of each theme of the public tiles, which are 64 px. For Godot 4.
extends "res://scenario.gd"

const HILL = [5, 7, 8, 4]  # the atlas columns of a slope up, two full tiles and a slope down


func run():
	for theme in [1, 3, 5]:
		var layer = TileMapLayer.new()
		layer.tile_set = load("res://public.tres")
		for column in 7:
			layer.set_cell(Vector2i(column, 1), 0, Vector2i(7, theme))
		for index in HILL.size():
			layer.set_cell(Vector2i(1 + index, 0), 0, Vector2i(HILL[index], theme))
		add_child(layer)
		var walker = with_circle(CharacterBody2D.new(), 1, 32, 53.9)
		walker.get_child(0).shape = RectangleShape2D.new()
		walker.floor_snap_length = 8
		await ticks(2)
		for _tick in 110:
			await get_tree().physics_frame
			walker.velocity = Vector2(240, walker.velocity.y + 15)
			walker.move_and_slide()
			note("hill %d" % theme, [walker.position.x, walker.position.y, walker.is_on_floor(), walker.is_on_wall()])
		await ticks(1)
		clear()
