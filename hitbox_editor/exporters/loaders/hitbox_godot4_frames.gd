@tool
# Shows one frame of an exported scene at a time: its art, shapes, markers and metadata.
# Animations key only `key`, so no way of playing them can leave these at odds with each other.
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
@export var placement := Transform2D.IDENTITY

var key = {}:
	set = _set_key

var _animation := -1
var _mark := 0  # step * PARTS + part
var _direction := 0


func _ready():
	var player = get_node_or_null("../AnimationPlayer")
	if player and player.has_signal("mixer_applied"):
		player.connect("mixer_applied", _catch_up.bind(player))


# Shows a frame by its index. -1 switches all shapes off.
func show_frame(index):
	if index == frame:
		return
	var root = get_parent()
	var before = frames[frame].shapes if frame >= 0 else []
	var after = frames[index].shapes if index >= 0 else []
	frame = index
	for path in before:
		if path not in after:
			root.get_node(path).disabled = true
	for path in after:
		if path not in before:
			var shape = root.get_node(path)
			shape.disabled = false
			sync_area(shape.get_parent())
	for column in columns.size() if index >= 0 else 0:
		var property = columns[column][1]
		var value = frames[index]["values"][column]
		root.get_node(columns[column][0]).set(property, placement * value if property == "transform" else value)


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
		var node = root.get_node(path)
		node.transform = change * node.transform
		sync_area(node)
	if root is RigidBody2D and root.center_of_mass_mode == RigidBody2D.CENTER_OF_MASS_MODE_CUSTOM:
		root.center_of_mass = change * root.center_of_mass


# Lets queries find an area's shapes at once. Otherwise they miss it until the next physics step.
func sync_area(area):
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
	if animation != _animation or get_node("../AnimationPlayer").assigned_animation == animations[animation].name:
		return []
	var count = animations[animation].steps.size()
	@warning_ignore("integer_division")
	var last = _mark / PARTS
	var ahead = posmod(step - last, count) if animations[animation].loop else step - last
	return range(1, ahead).map(func(i): return (last + i) % count) if ahead * 2 <= count else []
