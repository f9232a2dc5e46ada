# The root of an exported scene: strikes, events, flipping, rays, and following an AnimatedSprite.
# A zone is an Area2D with the metadata "name", "kind" and "properties".
extends Node2D

# A hit zone touches a hurt zone of another exported scene, whose root is `target`. Once per swing.
signal struck(target, zone, target_zone)
# An animation has entered a step that has this event.
signal animation_event(event_name, properties)

const MAX_OVERLAPS = 1024
const ALL_LAYERS = 0x7FFFFFFF

# Mirrors the art, the zones and the points about the origin.
export var flip_h := false setget _set_flip_h
# Your own sprite. The zones then follow its frame, position and flips, and the exported art is hidden.
export var sprite_path: NodePath
# The layers on which `struck` looks for hurt zones.
export(int, LAYERS_2D_PHYSICS) var strike_mask := 0x7FFFFFFF

var sprite: AnimatedSprite setget _set_sprite
var _frames: Node
var _swing := 0
var _passed := []  # the swing and the hit shapes of each frame shown since the last tick
var _struck := {}  # by swing, the hit groups and targets that have been given
var _followed := []  # the sprite's animation and frame
var _followed_as := [-1, -1]  # the indices of the exported animation and frame that those show


# Returns the first zone on a line between global positions as {target, zone, position, normal}, or {}.
# `shooter` is any node in the world, and all inside it is ignored. Other bodies and tiles stop the ray, with a
# null zone, if they are on a layer of the mask `walls`.
static func raycast(shooter: Node2D, from: Vector2, to: Vector2, kinds := ["solid", "hurt"], walls := 0):
	var space := shooter.get_world_2d().direct_space_state
	for inside in space.intersect_point(from, MAX_OVERLAPS, [], ALL_LAYERS, walls != 0, true):
		if _stops_ray(inside, shooter, kinds, walls):
			return _ray_hit(inside.collider, from, Vector2.ZERO)
	var passed := []
	var hit := space.intersect_ray(from, to, passed, ALL_LAYERS, walls != 0, true)
	while hit and not _stops_ray(hit, shooter, kinds, walls):
		passed.append(hit.rid)
		hit = space.intersect_ray(from, to, passed, ALL_LAYERS, walls != 0, true)
	return _ray_hit(hit.collider, hit.position, hit.normal) if hit else {}


static func _stops_ray(hit, shooter, kinds, walls):
	var node = hit.collider
	if not node is Node or node == shooter or shooter.is_a_parent_of(node):
		return false
	if node is Area2D:
		return _is_zone(node, kinds) and node.monitorable
	return not node.has_meta("frame_properties") and (Physics2DServer.body_get_collision_layer(hit.rid) & walls) != 0


static func _ray_hit(node, at, normal):
	var zone = node if node is Area2D else null
	return {"target": zone.get_parent() if zone else node, "zone": zone, "position": at, "normal": normal}


static func _is_zone(area, kinds):
	var is_exported = area is Area2D and area.has_meta("kind") and area.get_parent().has_meta("frame_properties")
	return is_exported and area.get_meta("kind") in kinds


# Lets the hit zones strike again whom they have struck.
func new_swing():
	_swing += 1


# A script that extends this one can have its own _ready and _physics_process without calling these.
func _notification(what):
	if what == NOTIFICATION_ENTER_TREE and not _frames:
		_frames = $HitboxFrames
		_frames.connect("stepped", self, "_on_stepped")
		_frames.connect("fired", self, "_on_fired")
		set_physics_process(true)
	elif what == NOTIFICATION_READY:
		_set_sprite(get_node(sprite_path) if sprite_path else sprite)
	elif what == NOTIFICATION_PHYSICS_PROCESS:
		_follow()
		if _is_striking():
			_strike()
		else:
			_passed.clear()


func _set_flip_h(value):
	flip_h = value
	if _frames:
		_place()


func _on_fired(event_name, properties):
	emit_signal("animation_event", event_name, properties)


func _on_stepped(is_new_swing):
	if is_new_swing:
		new_swing()
	if _is_striking():
		_passed.append([_swing, _hit_shapes()])


func _is_striking():
	return is_physics_processing() and can_process() and not get_signal_connection_list("struck").empty()


func _hit_shapes():
	var found = []
	for path in _frames.frames[_frames.frame].shapes if _frames.frame >= 0 else []:
		var node = get_node_or_null(path)
		if node and _is_zone(node.get_parent(), ["hit"]) and node.get_parent().monitoring:
			found.append([node, node.get_parent().get_meta("properties")])
	return found


func _strike():
	var passed = _passed if _passed else [[_swing, _hit_shapes()]]
	_passed = []
	for swing in _struck.keys():
		if swing < passed[0][0]:
			_struck.erase(swing)
	for each in passed:
		var best = _best_pairs(each[1])
		for key in best:
			if not _struck.has(each[0]):
				_struck[each[0]] = {}
			if not _struck[each[0]].has(key):
				_struck[each[0]][key] = true
				_give(best[key])


# Returns the pair of zones with the highest priority for each hit group and target.
func _best_pairs(hit_shapes):
	var best = {}
	for each in hit_shapes:
		if not is_instance_valid(each[0]) or not each[0].is_inside_tree():
			continue
		var zone = each[0].get_parent()
		for other in _overlapping(each[0]):
			if _is_zone(other, ["hurt"]) and other.monitorable and other.get_parent() != self:
				var key = "%s %d" % [to_json(each[1].get("hit_group")), other.get_parent().get_instance_id()]
				var priority = _priority(each[1]) + _priority(other.get_meta("properties"))
				var rank = Vector3(priority, -zone.get_index(), -other.get_index())
				if not best.has(key) or rank > best[key].rank:
					best[key] = {"rank": rank, "zone": zone, "properties": each[1], "other": other}
	return best


func _priority(properties):
	var value = properties.get("priority", 0)
	return float(value) if value is int or value is float else 0.0


func _overlapping(node):
	var query := Physics2DShapeQueryParameters.new()
	var shape
	if node is CollisionPolygon2D:
		var convex := ConvexPolygonShape2D.new()
		convex.points = node.polygon
		shape = convex
	else:
		shape = node.shape
	query.set_shape(shape)
	query.transform = node.global_transform
	query.collision_layer = strike_mask
	query.collide_with_areas = true
	query.collide_with_bodies = false
	var areas = []
	for hit in get_world_2d().direct_space_state.intersect_shape(query, MAX_OVERLAPS):
		areas.append(hit.collider)
	return areas


# The frame that struck may have passed, so the zone has that frame's properties while the signal runs.
func _give(pair):
	if not is_instance_valid(pair.zone) or not is_instance_valid(pair.other):
		return
	var shown = [_frames.frame, pair.zone.get_meta("properties")]
	pair.zone.set_meta("properties", pair.properties)
	emit_signal("struck", pair.other.get_parent(), pair.zone, pair.other)
	if _frames.frame == shown[0] and is_instance_valid(pair.zone):
		pair.zone.set_meta("properties", shown[1])


func _set_sprite(value):
	if is_instance_valid(sprite) and sprite.is_connected("frame_changed", self, "_follow"):
		sprite.disconnect("frame_changed", self, "_follow")
	var had_sprite = not _followed.empty()
	sprite = value
	_followed = []
	if not _frames:
		return
	if has_node("Sprite") and (sprite or had_sprite):
		$Sprite.visible = not sprite
	if sprite:
		sprite.connect("frame_changed", self, "_follow")
	_place()
	_follow()


func _follow():
	if not is_instance_valid(sprite) or not sprite.frames or not is_inside_tree():
		return
	var shown = [sprite.animation, sprite.frame]
	if shown != _followed:
		if _followed and _followed[0] != sprite.animation:
			new_swing()
		_followed = shown
		_followed_as = _look_up(sprite.animation, sprite.frame)
		if _followed_as[0] >= 0:
			_frames.call_deferred("fire", _followed_as[0], sprite.frame)
	_frames.enter(_followed_as[0], sprite.frame, 0, _followed_as[1])
	_place()


# Finds a sprite's frame by its picture, or else by the name of its animation and its position in that.
func _look_up(animation_name, step):
	var picture = _picture(sprite.frames.get_frame(animation_name, step))
	var found = [-1, -1]
	for animation in _frames.animations.size():
		var each = _frames.animations[animation]
		if each.source_name.nocasecmp_to(animation_name) == 0 and step < each.steps.size():
			if found[0] < 0 or each.source_name == animation_name:
				found = [animation, each.steps[step]]
	if found[1] < 0 or not picture.ends_with(_frames.frames[found[1]].picture):
		for index in _frames.frames.size():
			if picture.ends_with(_frames.frames[index].picture):
				return [-1, index]
	if found[1] < 0:
		push_warning("%s has no zones for frame %d of the animation '%s'" % [name, step, animation_name])
	return found


func _picture(texture):
	if texture is AtlasTexture and texture.atlas:
		var corner = texture.region.position
		return "%s %d %d" % [texture.atlas.resource_path, corner.x, corner.y]
	return "%s 0 0" % texture.resource_path if texture else ""


func _place():
	if not is_instance_valid(sprite) or not sprite.is_inside_tree() or not is_inside_tree():
		_frames.place(Transform2D.FLIP_X if flip_h else Transform2D.IDENTITY)
	elif _frames.frame >= 0:
		# A sprite flips about the middle of its picture.
		var frame = _frames.frames[_frames.frame]
		var flips = Vector2(-1 if sprite.flip_h else 1, -1 if sprite.flip_v else 1)
		var middle = sprite.offset + (Vector2.ZERO if sprite.centered else frame.size / 2)
		var origin = middle + (frame.origin - frame.size / 2) * flips
		var on_sprite = Transform2D(Vector2(flips.x, 0), Vector2(0, flips.y), origin)
		_frames.place(global_transform.affine_inverse() * sprite.global_transform * on_sprite)
