# SPDX-License-Identifier: MIT OR Apache-2.0
extends RefCounted
## Draws a node's collision shapes where they are now.

const Meshes = preload("meshes.gd")
const Parts = preload("parts.gd")
const Section = preload("../stream/section.gd")


static func draw(out: Section, meshes: Meshes, shape: Shape3D, pose: Transform3D) -> void:
	var scale: Vector3 = pose.basis.get_scale().abs()
	if shape is CapsuleShape3D:
		var capsule: CapsuleShape3D = shape
		var half_axis: Vector3 = pose.basis.y * (capsule.height / 2.0 - capsule.radius)
		out.capsule(pose.origin - half_axis, pose.origin + half_axis, capsule.radius * scale.x)
	elif shape is SphereShape3D:
		out.sphere(pose.origin, (shape as SphereShape3D).radius * scale.x)
	elif shape is BoxShape3D:
		out.box(pose.origin, rotation(pose.basis), (shape as BoxShape3D).size * scale / 2.0)
	elif shape is SeparationRayShape3D:
		out.line(pose.origin, pose * Vector3(0, 0, (shape as SeparationRayShape3D).length))
	else:
		for mesh: int in meshes.ids(shape):
			out.show_mesh(mesh, pose)


## Godot reports an error if it is asked for the rotation of a basis that is flat or not finite.
static func rotation(basis: Basis) -> Quaternion:
	if basis.is_finite() and absf(basis.determinant()) > 1e-12:
		return basis.get_rotation_quaternion()
	return Quaternion.IDENTITY


## Around all its shapes, in the world's axes, with the node's origin as zero.
static func bounds(node: Node3D) -> AABB:
	var all: AABB = AABB()
	var turned: Transform3D = Transform3D(node.global_basis, Vector3.ZERO)
	for part: Parts.Part in Parts.of(node):
		var own: AABB = turned * part.node_from_shape * part.shape.get_debug_mesh().get_aabb()
		all = all.merge(own) if all.has_surface() else own
	return all
