@tool
# Shows one frame of an exported scene at a time: its art, shapes, markers and metadata.
# Animations key only `key`, so no way of playing them can leave these at odds with each other.
# A game may free any of these nodes, such as a wing that is shot off.
extends Node

signal stepped(is_new_swing)
signal fired(event_name, properties)

const PARTS = 3  # keys in each step: at its start, middle and end

@export var frames: Array
@export var columns: Array  # the node and property of each of a frame's values
@export var animations: Array
@export var placed: Array  # the nodes that `place` moves

# Exported so that a duplicate knows the state of the nodes that it has copied.
@export var frame := 0
@export var switched := 0  # the frame whose shapes are on
@export var placement := Transform2D.IDENTITY

var key = {}:
	set = _set_key

var _animation := -1
var _mark := 0  # step * PARTS + part
var _direction := 0
var _was_ready := false
var _tick := -1  # the last physics tick that is past its overlap signals


func _ready():
	if _was_ready:  # A pool may call request_ready().
		return
	_was_ready = true
	if frames.size() > 1:
		get_tree().physics_frame.connect(_on_physics_frame)
	var player = get_node_or_null("../AnimationPlayer")
	if player and player.has_signal("mixer_applied"):
		player.connect("mixer_applied", _catch_up.bind(player))


# Shows a frame by its index. -1 switches all shapes off.
func show_frame(index):
	if index == frame:
		return
	frame = index
	if Engine.is_in_physics_frame() and _tick != Engine.get_physics_frames():
		_switch_shapes.call_deferred()  # Shapes cannot be switched inside a signal such as area_entered.
	else:
		_switch_shapes()
	for column in columns.size() if index >= 0 else 0:
		var node = get_parent().get_node_or_null(columns[column][0])
		if node:
			_set_value(node, columns[column][1], frames[index]["values"][column])


# Moves to a part of a step, which shows that frame. Time that jumps back or turns round starts a new swing.
func enter(animation, step, part, index):
	var mark = step * PARTS + part
	if animation == _animation and mark == _mark and index == frame:
		return
	var direction = signi(mark - _mark)
	var is_new_swing = animation != _animation or direction * _direction < 0
	var is_new_step = is_new_swing or index != frame
	_direction = 0 if is_new_swing else direction
	_animation = animation
	_mark = mark
	show_frame(index)
	if is_new_step:
		stepped.emit(is_new_swing)


# Gives the events of a step. Method tracks call it.
func fire(animation, step):
	if not _is_fading_out(animation):
		for event in animations[animation].events:
			if event.step == step:
				fired.emit(event.name, event.properties)


# Mirrors or moves all that was exported, within the root.
func place(value):
	if value.is_equal_approx(placement) or is_zero_approx(value.determinant()):
		return
	var change = value * placement.affine_inverse()
	var root = get_parent()
	placement = value
	for path in placed:
		var node = root.get_node_or_null(path)
		if node:
			node.transform = change * node.transform
			_sync_area(node)
	if root is RigidBody2D and root.center_of_mass_mode == RigidBody2D.CENTER_OF_MASS_MODE_CUSTOM:
		root.center_of_mass = change * root.center_of_mass


func _on_physics_frame():
	_tick = Engine.get_physics_frames()


func _switch_shapes():
	var before = frames[switched].shapes if switched >= 0 else []
	var after = frames[frame].shapes if frame >= 0 else []
	switched = frame
	for path in before + after:
		var shape = get_parent().get_node_or_null(path)
		if shape and (path in before) != (path in after):
			shape.visible = path in after
			shape.disabled = not shape.visible
			_sync_area(shape.get_parent())


func _set_value(node, property, value):
	if property in ["position", "rotation"] and placement != Transform2D.IDENTITY:
		node.transform = placement.affine_inverse() * node.transform
		node.set(property, value)
		node.transform = placement * node.transform
	else:
		node.set(property, value)


# Lets queries find an area's shapes at once. Otherwise they miss it until the next physics step.
func _sync_area(area):
	if area is Area2D and area.is_inside_tree():
		PhysicsServer2D.area_set_transform(area.get_rid(), area.global_transform)


func _set_key(value):
	key = value
	if not is_inside_tree() or not value is Dictionary:
		return
	if value.is_empty():
		enter(-1, 0, 0, 0)
	elif not _is_fading_out(value.animation):
		var steps = animations[value.animation].steps
		for step in _skipped_steps(value.animation, value.step):
			enter(value.animation, step, 0, steps[step])
		enter(value.animation, value.step, value.part, steps[value.step])


# A blend starts with a weight of 0, at which Godot passes over the new animation's first keys.
func _catch_up(player):
	if player.current_animation == "":
		return
	var clip = player.get_animation(player.current_animation)
	var track = clip.find_track(^"HitboxFrames:key", Animation.TYPE_VALUE)
	var index = clip.track_find_key(track, player.current_animation_position) if track >= 0 else -1
	if index < 0:
		return
	var value = clip.track_get_key_value(track, index)
	if value and value.animation != _animation and value.step == 0:
		fire.call_deferred(value.animation, 0)
	_set_key(value)


# An AnimationPlayer goes on applying the keys of the animation that it blends away from.
func _is_fading_out(animation):
	var player = get_node_or_null("../AnimationPlayer")
	if player == null or player.current_animation in ["", animations[animation].name]:
		return false
	return animations.any(func(each): return each.name == player.current_animation)


# An AnimationTree applies one key a tick, so it can pass over a step that strikes.
func _skipped_steps(animation, step):
	var player = get_node_or_null("../AnimationPlayer")
	if animation != _animation or (player and player.assigned_animation == animations[animation].name):
		return []
	var count = animations[animation].steps.size()
	@warning_ignore("integer_division")
	var last = _mark / PARTS
	var ahead = posmod(step - last, count) if animations[animation].loop else step - last
	return range(1, ahead).map(func(i): return (last + i) % count) if ahead * 2 <= count else []
