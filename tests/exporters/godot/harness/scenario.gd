# What the scripts that main.gd runs have in common. Python judges their notes.
extends Node2D

const MANUAL = 2


func note(key, value):
	print("NOTE ", JSON.stringify([key, value]))


func ticks(count):
	for _tick in count:
		await get_tree().physics_frame
	await get_tree().process_frame


func spawn(scene, x = 0, y = 0):
	var root = load("res://%s.tscn" % scene).instantiate()
	root.position = Vector2(x, y)
	add_child(root)
	return root


func clear():
	for child in get_children():
		child.free()


func with_circle(object, radius, x, y):
	var node = CollisionShape2D.new()
	node.shape = CircleShape2D.new()
	node.shape.radius = radius
	object.add_child(node)
	object.position = Vector2(x, y)
	add_child(object)
	return object


func tree_for(root, graph):
	var tree = AnimationTree.new()
	tree.tree_root = graph
	tree.anim_player = NodePath("../AnimationPlayer")
	root.add_child(tree)
	tree.active = true
	return tree


func clip(animation):
	var node = AnimationNodeAnimation.new()
	node.animation = animation
	return node


# A sprite with the fighter's kick, as a user makes it from the sheet.
func own_sprite(animation, x, y):
	var sprite = AnimatedSprite2D.new()
	sprite.sprite_frames = SpriteFrames.new()
	sprite.sprite_frames.add_animation(animation)
	sprite.sprite_frames.set_animation_speed(animation, 12)
	sprite.sprite_frames.set_animation_loop(animation, false)
	for step in 7:
		var texture = AtlasTexture.new()
		texture.atlas = load("res://fighter.png")
		texture.region = Rect2(72 * step, 192, 72, 64) if step < 6 else Rect2(0, 0, 72, 64)
		sprite.sprite_frames.add_frame(animation if step < 6 else "default", texture)
	sprite.position = Vector2(x, y)
	add_child(sprite)
	return sprite
