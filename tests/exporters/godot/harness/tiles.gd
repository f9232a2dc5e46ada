# Walks a character up a slope and jumps it through a platform, on 16 px tiles. For Godot 4.
extends "res://scenario.gd"

const LEVEL = ["        ppp ", "            ", "    /#######", "############"]
const NAMES = {"#": "full", "/": "slope", "p": "platform"}


func tiles_of(tile_set):
	var tiles = {}
	for index in tile_set.get_source_count():
		var source = tile_set.get_source(tile_set.get_source_id(index))
		for tile in source.get_tiles_count():
			var cell = source.get_tile_id(tile)
			var data = source.get_tile_data(cell, 0)
			var colour = source.texture.get_meta("image").get_pixelv(source.get_tile_texture_region(cell).position)
			tiles[data.get_custom_data("hitbox_frame")] = [tile_set.get_source_id(index), cell, data, colour.r8]
	return tiles


func level(file):
	var layer = TileMapLayer.new()
	layer.tile_set = load("res://%s.tres" % file)
	var tiles = tiles_of(layer.tile_set)
	for row in LEVEL.size():
		for column in LEVEL[row].length():
			if LEVEL[row][column] in NAMES:
				var tile = tiles[NAMES[LEVEL[row][column]]]
				layer.set_cell(Vector2i(column, row), tile[0], tile[1])
	add_child(layer)
	return layer


func run():
	for file in ["ground", "loose", "two_way", "inverted"]:
		var layer = level(file)
		var walker = with_circle(CharacterBody2D.new(), 4, 8, 43.9)
		walker.floor_snap_length = 4
		await ticks(2)
		for tick in 200:
			await get_tree().physics_frame
			walker.velocity.x = 80 if tick < 140 and walker.position.x < 150 else 0
			walker.velocity.y = -300 if tick == 140 else walker.velocity.y + 15
			walker.move_and_slide()
			note("walk " + file, [walker.position.x, walker.position.y, walker.is_on_floor()])
		var tiles = tiles_of(layer.tile_set)
		for tile in tiles:
			var values = ["damage", "sound", "hitbox_zones"].map(tiles[tile][2].get_custom_data)
			note("tiles " + file, [tile, tiles[tile][0], tiles[tile][1].x, tiles[tile][1].y, tiles[tile][3], values])
		for index in layer.tile_set.get_physics_layers_count():
			var surface = layer.tile_set.get_physics_layer_physics_material(index)
			var bits = layer.tile_set.get_physics_layer_collision_layer(index)
			note("physics " + file, [bits, surface.friction if surface else null])
		await ticks(1)
		clear()
