# Drops and pushes things against exported bodies.
extends "res://scenario.gd"


func drop(ball, x, y):
	ball.position = Vector2(x, y)
	for _step in 60:
		var hit = ball.move_and_collide(Vector2(0, -y / 30.0))  # Godot 4
		# Godot 3: var hit = ball.move_and_collide(Vector2(0, -y / 30.0), false)
		if hit:
			return hit.get_collider_shape().get_meta("name")
	return null


func run():
	for body in ["none", "static", "character", "rigid"]:
		clear()
		var slab = spawn("slab_" + body)
		var ball = with_circle(CharacterBody2D.new(), 2, 0, 0)
		if body == "rigid":
			slab.gravity_scale = 0
		await ticks(1)
		for start in [[0, -60], [0, 60], [30, -60], [30, 60], [-30, -60]]:
			note("stops " + body, drop(ball, start[0], start[1]))
		slab.flip_h = true
		await ticks(2)
		note("stops " + body, drop(ball, -30, -60))
		if body in ["static", "rigid"]:
			note("material", [slab.physics_material_override.friction, slab.physics_material_override.bounce])
		if body == "rigid":
			note("mass", slab.mass)
			note("centre of mass", slab.center_of_mass.x)  # Godot 4
	clear()
	spawn("slab_static", 0, 40)
	var falling = spawn("slab_rigid", 0, 0)
	await ticks(150)
	note("rests at", falling.position.y)
	clear()
