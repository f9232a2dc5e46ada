# Drives the fighter in every way, and notes the frame, the art and the live shapes after each step.
extends "res://scenario.gd"

const MOVES = ["punch", "idle", "kick", "walk"]

var root
var player


func start(scene = "fighter"):
	clear()
	root = spawn(scene)
	root.set_meta("mine", 7)
	root.get_node("head").set_meta("mine", 8)
	player = root.get_node("AnimationPlayer")
	player.callback_mode_process = MANUAL


func look(way):
	var shapes = []
	for area in root.get_children():
		for node in area.get_children():
			if node.disabled == node.visible:
				shapes.append(["drawn while off, or hidden while on", []])
			if node.disabled:
				continue
			var numbers = []
			if node is CollisionShape2D:
				numbers = [node.position.x, node.position.y, node.shape.radius]
			else:
				for corner in node.polygon:
					numbers += [corner.x, corner.y]
			shapes.append([area.name, numbers])
	var art = root.get_node("Sprite").region_rect.position
	var mine = [root.get_meta("mine"), root.get_node("head").get_meta("mine")]
	note(way, {"frame": root.get_meta("frame"), "art": [art.x, art.y], "shapes": shapes, "mine": mine})


func advance(way, mixer, count, seconds = 1.0 / 60):
	for _step in count:
		mixer.advance(seconds)
		look(way)


func on_event(event_name, _properties):
	note("folders", event_name)


func run():
	for scene in ["fighter", "stuck", "bare"]:
		start(scene)
		player.play("kick")
		advance("forward " + scene, player, 36, 0.0131)
	start()
	player.play("kick")
	player.advance(0.2)
	root = root.duplicate()
	add_child(root)
	player = root.get_node("AnimationPlayer")
	player.play("walk")
	advance("duplicate", player, 3, 0.07)
	start()
	player.play_backwards("kick")
	advance("backward", player, 36, 0.0131)
	start()
	player.play("kick")
	for step in 30:
		player.seek(fmod(step * 0.1731, 0.47), true)
		look("seeking")
	start()
	player.play("walk")
	advance("long steps", player, 20, 0.2531)
	for blend in [0.0, 0.2]:
		start()
		for move in MOVES + MOVES:
			player.play(move, blend)
			advance("blended" if blend else "aborted", player, 11)
	for fade in [0.0, 0.1]:
		start()
		var machine = AnimationNodeStateMachine.new()
		for move in MOVES:
			machine.add_node(move, clip(move))
		for index in 4:
			var transition = AnimationNodeStateMachineTransition.new()
			transition.xfade_time = fade
			machine.add_transition(MOVES[index], MOVES[(index + 1) % 4], transition)
		# Godot 3: machine.set_start_node("punch")
		var tree = tree_for(root, machine)
		tree.callback_mode_process = MANUAL  # Godot 4
		# Godot 3: tree.process_mode = MANUAL
		await ticks(1)
		tree.advance(0)
		tree.get("parameters/playback").start("punch")
		for move in MOVES:
			if move != "punch":
				tree.get("parameters/playback").travel(move)
			advance("faded tree" if fade else "tree", tree, 22)
	for animation in ["kick", "another name"]:
		start()
		root.sprite = own_sprite(animation, 0, 0)
		root.sprite.play(animation)
		for _tick in 32:
			await ticks(1)
			look("sprite " + animation)
			note("sprite %s shows" % animation, root.sprite.frame)
	root.sprite.sprite_frames.add_animation("unknown")
	root.sprite.sprite_frames.add_frame("unknown", load("res://ship.png"))
	for animation in ["unknown", "default"]:
		root.sprite.play(animation)
		await ticks(2)
		look("sprite " + animation)
	clear()
	var hero = spawn("hero_of_folders")
	root = hero.get_node("Hitbox")
	root.connect("animation_event", on_event)
	var frames = SpriteFrames.new()
	for names in [["sprint", "run"], ["rest", "idle"], ["RUN", "run"]]:
		frames.add_animation(names[0])
		frames.add_frame(names[0], load("res://folders/%s/0.png" % names[1]))
	hero.get_node("Art").sprite_frames = frames
	for animation in ["sprint", "rest", "RUN"]:
		hero.get_node("Art").play(animation)
		await ticks(2)
		note("folders", root.get_meta("frame"))
	clear()
