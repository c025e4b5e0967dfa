# SPDX-License-Identifier: MIT OR Apache-2.0
extends RefCounted
## The collision shapes of a body, an area, a GridMap or a CSG tree.


class Part:
	var shape: Shape3D
	var node_from_shape: Transform3D

	func _init(own_shape: Shape3D, transform: Transform3D) -> void:
		shape = own_shape
		node_from_shape = transform


## Whether it is meant to stand still. Some that are, move all the same.
static func is_static(node: Node) -> bool:
	if node is CSGShape3D:
		return (node as CSGShape3D).is_root_shape() and (node as CSGShape3D).use_collision
	return node is GridMap or (node is StaticBody3D and node is not AnimatableBody3D)


static func of(node: Node3D) -> Array[Part]:
	var parts: Array[Part] = []
	if node is CollisionObject3D:
		_add_shapes(node as CollisionObject3D, parts)
	elif node is GridMap:
		_add_cells(node as GridMap, parts)
	elif node is CSGShape3D:
		var baked: Shape3D = (node as CSGShape3D).bake_collision_shape()
		if baked != null:
			parts.append(Part.new(baked, Transform3D.IDENTITY))
	return parts


## It differs if the geometry does, and is the same in every run of the game.
static func fingerprint(node: Node3D) -> int:
	var facts: Array = [node.global_transform]
	if node is GridMap:
		facts.append(node.get("data"))
	elif node is CSGShape3D:
		facts.append((node as CSGShape3D).get_aabb())
	else:
		for part: Part in of(node):
			facts.append(part.node_from_shape)
			facts.append(PhysicsServer3D.shape_get_data(part.shape.get_rid()))
	return facts.hash()


static func _add_shapes(body: CollisionObject3D, parts: Array[Part]) -> void:
	for holder: int in body.get_shape_owners():
		if body.is_shape_owner_disabled(holder):
			continue
		var transform: Transform3D = body.shape_owner_get_transform(holder)
		for index: int in body.shape_owner_get_shape_count(holder):
			parts.append(Part.new(body.shape_owner_get_shape(holder, index), transform))


static func _add_cells(grid: GridMap, parts: Array[Part]) -> void:
	if grid.mesh_library == null:
		return
	var shapes_of_item: Dictionary[int, Array] = {}
	for item: int in grid.mesh_library.get_item_list():
		shapes_of_item[item] = grid.mesh_library.get_item_shapes(item)
	for cell: Vector3i in grid.get_used_cells():
		var basis: Basis = grid.get_cell_item_basis(cell) * grid.cell_scale
		var grid_from_cell: Transform3D = Transform3D(basis, grid.map_to_local(cell))
		# Each shape is followed by its transform.
		var listed: Array = shapes_of_item.get(grid.get_cell_item(cell), [])
		for index: int in range(0, listed.size(), 2):
			if listed[index] != null:
				parts.append(Part.new(listed[index], grid_from_cell * listed[index + 1]))
