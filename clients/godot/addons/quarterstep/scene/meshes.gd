# SPDX-License-Identifier: MIT OR Apache-2.0
extends RefCounted
## Makes triangles of each kind of shape, and sends each shape once.

const Catalog = preload("../stream/catalog.gd")

## Around a sphere, a capsule or a cylinder.
const SIDES: int = 32
## In one mesh, which keeps its record within the stream's limit.
const MOST_TRIANGLES: int = 500_000
## How far a world boundary is drawn each way, in metres.
const BOUNDARY_REACH: float = 100.0

var _catalog: Catalog
## By a hash of a shape's data, since a spawned body often has a copy of its own.
var _ids_of_data: Dictionary[int, PackedInt32Array] = {}
var _ids_of_shape: Dictionary[int, PackedInt32Array] = {}


func _init(catalog: Catalog) -> void:
	_catalog = catalog


func ids(shape: Shape3D) -> PackedInt32Array:
	var instance: int = shape.get_instance_id()
	if not _ids_of_shape.has(instance):
		var data: int = [shape.get_class(), PhysicsServer3D.shape_get_data(shape.get_rid())].hash()
		if not _ids_of_data.has(data):
			_ids_of_data[data] = _add(shape)
		_ids_of_shape[instance] = _ids_of_data[data]
		shape.changed.connect(_forget.bind(instance), CONNECT_ONE_SHOT)
	return _ids_of_shape[instance]


func _forget(instance: int) -> void:
	_ids_of_shape.erase(instance)


func _add(shape: Shape3D) -> PackedInt32Array:
	if shape is ConcavePolygonShape3D:
		return _add_faces((shape as ConcavePolygonShape3D).get_faces())
	if shape is HeightMapShape3D:
		return _add_heights(shape as HeightMapShape3D)
	if shape is WorldBoundaryShape3D:
		return _add_plane((shape as WorldBoundaryShape3D).plane)
	var arrays: Array = _convex_arrays(shape)
	if arrays.is_empty():
		return []
	var points: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
	var corners: Variant = arrays[Mesh.ARRAY_INDEX]
	return _add_convex(points, corners if corners != null else range(points.size()))


## As `Mesh.surface_get_arrays` gives them. A separation ray has none.
static func _convex_arrays(shape: Shape3D) -> Array:
	if shape is BoxShape3D:
		var box: BoxMesh = BoxMesh.new()
		box.size = (shape as BoxShape3D).size
		return box.get_mesh_arrays()
	if shape is SphereShape3D:
		var sphere: SphereMesh = SphereMesh.new()
		sphere.radius = (shape as SphereShape3D).radius
		sphere.height = 2.0 * sphere.radius
		sphere.radial_segments = SIDES
		sphere.rings = 15
		return sphere.get_mesh_arrays()
	if shape is CapsuleShape3D:
		var capsule: CapsuleMesh = CapsuleMesh.new()
		capsule.radius = (shape as CapsuleShape3D).radius
		capsule.height = (shape as CapsuleShape3D).height
		capsule.radial_segments = SIDES
		capsule.rings = 7
		return capsule.get_mesh_arrays()
	if shape is CylinderShape3D:
		var cylinder: CylinderMesh = CylinderMesh.new()
		cylinder.top_radius = (shape as CylinderShape3D).radius
		cylinder.bottom_radius = cylinder.top_radius
		cylinder.height = (shape as CylinderShape3D).height
		cylinder.radial_segments = SIDES
		cylinder.rings = 0
		return cylinder.get_mesh_arrays()

	# Godot gives the hull of a cloud of points only as the filling of its debug drawing.
	if shape is ConvexPolygonShape3D:
		var hull: ConvexPolygonShape3D = ConvexPolygonShape3D.new()
		hull.points = (shape as ConvexPolygonShape3D).points
		var drawn: ArrayMesh = hull.get_debug_mesh()
		for surface: int in drawn.get_surface_count():
			if drawn.surface_get_primitive_type(surface) == Mesh.PRIMITIVE_TRIANGLES:
				return drawn.surface_get_arrays(surface)
	return []


## Turns each triangle to face away from the middle.
func _add_convex(points: PackedVector3Array, corners: PackedInt32Array) -> PackedInt32Array:
	var middle: Vector3 = Vector3.ZERO
	for point: Vector3 in points:
		middle += point / points.size()
	var wound: PackedInt32Array = []
	for first: int in range(0, corners.size() - 2, 3):
		var a: Vector3 = points[corners[first]]
		var front: Vector3 = (points[corners[first + 1]] - a).cross(points[corners[first + 2]] - a)
		if front.dot(a - middle) >= 0.0:
			wound.append_array([corners[first], corners[first + 1], corners[first + 2]])
		else:
			wound.append_array([corners[first], corners[first + 2], corners[first + 1]])
	return [_catalog.add_mesh(points, wound)]


## Godot's triangles wind clockwise, so reversing the list turns them all our way.
func _add_faces(faces: PackedVector3Array) -> PackedInt32Array:
	var added: PackedInt32Array = []
	for first: int in range(0, faces.size(), 3 * MOST_TRIANGLES):
		var points: PackedVector3Array = faces.slice(first, first + 3 * MOST_TRIANGLES)
		added.append(_catalog.add_mesh(points, range(points.size() - 1, -1, -1)))
	return added


func _add_heights(map: HeightMapShape3D) -> PackedInt32Array:
	var added: PackedInt32Array = []
	@warning_ignore("integer_division")
	var rows: int = maxi(1, MOST_TRIANGLES / (2 * map.map_width))
	for first: int in range(0, map.map_depth - 1, rows):
		added.append(_add_rows(map, first, mini(first + rows, map.map_depth - 1)))
	return added


func _add_rows(map: HeightMapShape3D, first: int, last: int) -> int:
	var width: int = map.map_width
	var heights: PackedFloat32Array = map.map_data.slice(first * width, (last + 1) * width)
	var corner: Vector3 = Vector3(1 - width, 0, 1 - map.map_depth) / 2.0
	var points: PackedVector3Array = []
	var corners: PackedInt32Array = []
	for z: int in range(first, last + 1):
		for x: int in width:
			var here: int = points.size()
			var height: float = heights[here]
			points.append(corner + Vector3(x, height if is_finite(height) else 0.0, z))
			if z == last or x == width - 1:
				continue
			# A height that is not a number makes a hole.
			var diagonal: float = heights[here + 1] + heights[here + width]
			if is_finite(diagonal + height):
				corners.append_array([here, here + width, here + 1])
			if is_finite(diagonal + heights[here + width + 1]):
				corners.append_array([here + 1, here + width, here + width + 1])
	return _catalog.add_mesh(points, corners)


func _add_plane(plane: Plane) -> PackedInt32Array:
	var unit: Plane = plane.normalized()
	var aside: Vector3 = Vector3.RIGHT if absf(unit.normal.x) < 0.9 else Vector3.BACK
	var across: Vector3 = unit.normal.cross(aside).normalized() * BOUNDARY_REACH
	var along: Vector3 = unit.normal.cross(across)
	var points: PackedVector3Array = []
	for offset: Vector3 in [across + along, along - across, -across - along, across - along]:
		points.append(unit.get_center() + offset)
	return [_catalog.add_mesh(points, [0, 1, 2, 0, 2, 3])]
