tool
# Shows one frame of an exported scene at a time: its art, shapes, markers and metadata.
# Animations key only `key`, so no way of playing them can leave these at odds with each other.
# A game may free any of these nodes, such as a wing that is shot off.
extends Node

signal stepped(is_new_swing)
signal fired(event_name, properties)

const PARTS = 3  # keys in each step: at its start, middle and end

export var frames: Array
export var columns: Array  # the node and property of each of a frame's values
export var animations: Array
export var placed: Array  # the nodes that `place` moves

# Exported so that a duplicate knows the state of the nodes that it has copied.
export var frame := 0
export var switched := 0  # the frame whose shapes are on
export var placement := Transform2D.IDENTITY

var key = {} setget _set_key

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
		get_tree().connect("physics_frame", self, "_on_physics_frame")


# Shows a frame by its index. -1 switches all shapes off.
func show_frame(index):
	if index == frame:
		return
	frame = index
	if Engine.is_in_physics_frame() and _tick != Engine.get_physics_frames():
		call_deferred("_switch_shapes")  # Shapes cannot be switched inside a signal such as area_entered.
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
	var direction = int(sign(mark - _mark))
	var is_new_swing = animation != _animation or direction * _direction < 0
	var is_new_step = is_new_swing or index != frame
	_direction = 0 if is_new_swing else direction
	_animation = animation
	_mark = mark
	show_frame(index)
	if is_new_step:
		emit_signal("stepped", is_new_swing)


# Gives the events of a step. Method tracks call it.
func fire(animation, step):
	if not _is_fading_out(animation):
		for event in animations[animation].events:
			if event.step == step:
				emit_signal("fired", event.name, event.properties)


# Mirrors or moves all that was exported, within the root.
func place(value):
	if value.is_equal_approx(placement) or is_zero_approx(value.x.cross(value.y)):
		return
	var change = value * placement.affine_inverse()
	var root = get_parent()
	placement = value
	for path in placed:
		var node = root.get_node_or_null(path)
		if node:
			node.transform = change * node.transform
			_sync_area(node)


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
	elif property.begins_with("metadata/"):
		node.set_meta(property.get_file(), value)
	else:
		node.set(property, value)


# Lets queries find an area's shapes at once. Otherwise they miss it until the next physics step.
func _sync_area(area):
	if area is Area2D and area.is_inside_tree():
		Physics2DServer.area_set_transform(area.get_rid(), area.global_transform)


func _set_key(value):
	key = value
	if not is_inside_tree() or not value is Dictionary:
		return
	if value.empty():
		enter(-1, 0, 0, 0)
	elif not _is_fading_out(value.animation):
		value = _in_order(value)
		var steps = animations[value.animation].steps
		enter(value.animation, value.step, value.part, steps[value.step])


# Playing backward, Godot applies a tick's keys in forward order, so the key at the player's position is used.
func _in_order(value):
	var player = get_node_or_null("../AnimationPlayer")
	if not player or player.get_playing_speed() >= 0 or player.current_animation != animations[value.animation].name:
		return value
	var clip = player.get_animation(player.current_animation)
	return clip.track_get_key_value(0, int(max(0, clip.track_find_key(0, player.current_animation_position))))


# An AnimationPlayer goes on applying the keys of the animation that it blends away from.
func _is_fading_out(animation):
	var player = get_node_or_null("../AnimationPlayer")
	if player == null or player.current_animation in ["", animations[animation].name]:
		return false
	for each in animations:
		if each.name == player.current_animation:
			return true
	return false
