# SPDX-License-Identifier: MIT OR Apache-2.0
extends RefCounted
## A body that moves, or may: its channels, its figure and its steps.

const Casts = preload("casts.gd")
const Figure = preload("figure.gd")
const Meshes = preload("meshes.gd")
const Parts = preload("parts.gd")
const Section = preload("../stream/section.gd")
const Variables = preload("variables.gd")

## A body with no more shapes than this has them listed on every frame, since a crouch changes them.
const FEW_PARTS: int = 16
## One with more than this, such as a chunk of voxels, is drawn as an outline.
const MOST_PARTS: int = 128

var node: Node3D
var instance: int
var name: String
var variables: Variables
## The RayCast3D and ShapeCast3D nodes under it.
var casts: Array[Node3D] = []
## Its shapes when it was first seen, around its origin.
var bounds: AABB

var _is_player: bool = false
var _last_middle: Vector3 = Vector3.INF
var _parts: Array[Parts.Part] = []
## Around their origins.
var _spread: AABB


func _init(own_node: Node3D, own_name: String, own_variables: Variables) -> void:
	node = own_node
	instance = node.get_instance_id()
	name = own_name
	variables = own_variables


func is_present() -> bool:
	return is_instance_valid(node) and node.is_inside_tree()


func become_player() -> void:
	_is_player = true
	bounds = Figure.bounds(node)


## The point under its origin that is as low as its shapes.
func feet() -> Vector3:
	return node.global_position + Vector3.UP * bounds.position.y


func write(out: Section, meshes: Meshes) -> void:
	var pose: Transform3D = node.global_transform
	out.actor(name)
	out.place("", pose.origin)
	out.rotation(Figure.rotation(pose.basis))
	var character: CharacterBody3D = node as CharacterBody3D
	if character != null:
		out.vector("velocity", character.velocity)
		out.state("contact", _contact(character))
	elif node is RigidBody3D:
		out.vector("velocity", (node as RigidBody3D).linear_velocity)
	if _is_player:
		out.number("passed_through", float(_has_passed_through(pose.origin + bounds.get_center())))
	variables.write(out)

	var middle: Vector3 = pose * _draw(out, meshes, pose)
	if character != null and character.can_process():
		Casts.write_slides(out, character, middle)
	if not casts.is_empty():
		write_casts(out, meshes, casts)


## It also drops those that have gone.
static func write_casts(out: Section, meshes: Meshes, nodes: Array[Node3D]) -> void:
	for index: int in range(nodes.size() - 1, -1, -1):
		if not is_instance_valid(nodes[index]) or not nodes[index].is_inside_tree():
			nodes.remove_at(index)
	out.style(Section.Tone.USUAL, false)
	for cast: Node3D in nodes:
		if cast is RayCast3D and (cast as RayCast3D).enabled:
			Casts.write_ray(out, cast as RayCast3D)
		elif cast is ShapeCast3D and (cast as ShapeCast3D).enabled:
			Casts.write_sweep(out, meshes, cast as ShapeCast3D)
			out.style(Section.Tone.USUAL, false)


static func _contact(body: CharacterBody3D) -> String:
	if body.is_on_floor():
		return "floor"
	if body.is_on_wall():
		return "wall"
	return "ceiling" if body.is_on_ceiling() else "air"


func _tone() -> int:
	if _is_player:
		return Section.Tone.USUAL
	if node is CharacterBody3D:
		return Section.Tone.ORANGE
	return Section.Tone.YELLOW if node is RigidBody3D else Section.Tone.BLUE


## Returns the middle of its shapes, in its own space.
func _draw(out: Section, meshes: Meshes, pose: Transform3D) -> Vector3:
	if _parts.size() <= FEW_PARTS and (_parts.is_empty() or node is CollisionObject3D):
		_parts = Parts.of(node)
		_spread = AABB()
		if not _parts.is_empty():
			_spread.position = _parts[0].node_from_shape.origin
		for part: Parts.Part in _parts:
			_spread = _spread.expand(part.node_from_shape.origin)

	var is_drawn_whole: bool = _parts.size() <= MOST_PARTS
	out.style(_tone(), is_drawn_whole)
	if is_drawn_whole:
		for part: Parts.Part in _parts:
			Figure.draw(out, meshes, part.shape, pose * part.node_from_shape)
	else:
		var half_size: Vector3 = _spread.size * pose.basis.get_scale().abs() / 2.0
		out.box(pose * _spread.get_center(), Figure.rotation(pose.basis), half_size)
	return _spread.get_center()


## Only Godot knows which surfaces should stop it, with its layers and its one-sided faces.
func _has_passed_through(middle: Vector3) -> bool:
	var from: Vector3 = _last_middle
	_last_middle = middle
	var body: PhysicsBody3D = node as PhysicsBody3D
	if body == null or not (from + middle).is_finite() or from == middle:
		return false
	# A step far longer than its speed allows is the game putting it somewhere.
	var velocity: Variant = body.get("velocity" if body is CharacterBody3D else "linear_velocity")
	var speed: float = (velocity as Vector3).length() if velocity is Vector3 else 0.0
	if from.distance_to(middle) > 1.0 + 2.0 * speed / Engine.physics_ticks_per_second:
		return false
	if ProjectSettings.get_setting("physics/3d/run_on_separate_thread"):
		if not Engine.is_in_physics_frame():
			return false
	var ray: PhysicsRayQueryParameters3D = PhysicsRayQueryParameters3D.create(
		from, middle, body.collision_mask, [body.get_rid()]
	)
	ray.hit_back_faces = false
	return not body.get_world_3d().direct_space_state.intersect_ray(ray).is_empty()
