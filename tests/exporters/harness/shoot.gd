# Puts a bullet on the sample ship's nose.
extends SceneTree

var ticks = 0


func _initialize():
	root.add_child(load("res://ship.hitbox.tscn").instance())
	var bullet = load("res://bullet.gd").new()
	var shape = CollisionShape2D.new()
	shape.shape = CircleShape2D.new()
	shape.shape.radius = 1
	bullet.add_child(shape)
	bullet.position = Vector2(0, -18)
	bullet.connect("area_entered", bullet, "_on_area_entered")
	root.add_child(bullet)


func _iteration(_delta):
	ticks += 1
	if ticks > 5:
		quit()
