extends Node3D
## Builds every kind of static shape, and on each tick records one of Godot's own ray casts at them.

var _places: Array[Vector3] = []
var _tick: int = 0


func _ready() -> void:
	var tilted: Basis = Basis.from_euler(Vector3(0.2, 0.7, -0.1))
	var hull: ConvexPolygonShape3D = ConvexPolygonShape3D.new()
	hull.points = [
		Vector3(-1.5, 0, -1), Vector3(1.5, 0, -1), Vector3(0, 0, 2), Vector3.UP, Vector3.UP / 2
	]
	var heights: HeightMapShape3D = HeightMapShape3D.new()
	heights.map_width = 4
	heights.map_depth = 3
	heights.map_data = [0, 0.9, 0, 0.2, 0.7, 0, 1.1, 0, 0, 0.5, 0, 0.8]
	var prism: PrismMesh = PrismMesh.new()
	prism.size = Vector3(2, 1, 2)
	prism.left_to_right = 0.2
	var trimesh: Shape3D = prism.create_trimesh_shape()
	for shape: Shape3D in [
		BoxShape3D.new(),
		SphereShape3D.new(),
		CapsuleShape3D.new(),
		CylinderShape3D.new(),
		hull,
		heights,
		trimesh
	]:
		_add_body(shape, Basis.IDENTITY)
		_add_body(shape, tilted * 1.5)
	_add_body(BoxShape3D.new(), Basis.from_scale(Vector3(-2, 1, 3)))
	_add_body(trimesh, Basis.from_scale(Vector3(-1, 1, 1)))
	_add_body(WorldBoundaryShape3D.new(), Basis.IDENTITY).position.y = -3
	_add_body(BoxShape3D.new(), tilted).get_child(0).disabled = true
	_add_grid(trimesh, hull)
	_add_csg(tilted)


func _physics_process(_delta: float) -> void:
	_tick += 1
	if _tick < 5:
		return
	var aim: Vector3 = _places[_tick % _places.size()]
	aim += Vector3(randf_range(-0.9, 0.9), 0, randf_range(-0.9, 0.9))
	var from: Vector3 = aim + Vector3(randf_range(-1, 1), 6, randf_range(-1, 1))
	var to: Vector3 = from + 2 * (aim - from)
	var ray: PhysicsRayQueryParameters3D = PhysicsRayQueryParameters3D.create(from, to)
	var hit: Dictionary = get_world_3d().direct_space_state.intersect_ray(ray)
	Quarterstep.place("from", from)
	Quarterstep.place("hit", hit["position"])
	Quarterstep.state("object", hit["collider"].name)


func _place(node: Node3D, turn: Basis) -> void:
	_places.append(Vector3(8 * (_places.size() % 5), 0, 8 * floori(_places.size() / 5.0)))
	node.transform = Transform3D(turn, _places[-1])
	node.name = "Piece%d" % _places.size()
	add_child(node)


func _add_body(shape: Shape3D, turn: Basis) -> Node3D:
	var body: StaticBody3D = StaticBody3D.new()
	var holder: CollisionShape3D = CollisionShape3D.new()
	holder.shape = shape
	holder.position = Vector3(0.1, 0.2, 0)
	body.add_child(holder)
	_place(body, turn)
	return body


func _add_grid(first: Shape3D, second: Shape3D) -> void:
	var grid: GridMap = GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	for item: int in 2:
		grid.mesh_library.create_item(item)
		var offset: Transform3D = Transform3D(Basis.IDENTITY, Vector3(0, 0.3, 0.2))
		grid.mesh_library.set_item_shapes(item, [[first, second][item], offset])
	grid.cell_size = Vector3(1, 2, 1)
	grid.cell_scale = 0.5
	grid.cell_center_y = false
	for index: int in 4:
		var cell: Vector3i = Vector3i(-(index % 2), 0, -floori(index / 2.0))
		grid.set_cell_item(cell, index % 2, [0, 10, 16, 22][index])
	_place(grid, Basis(Vector3.UP, 0.4))


func _add_csg(turn: Basis) -> void:
	var block: CSGBox3D = CSGBox3D.new()
	block.size = Vector3(2, 1, 2)
	block.use_collision = true
	var hole: CSGCylinder3D = CSGCylinder3D.new()
	hole.operation = CSGShape3D.OPERATION_SUBTRACTION
	block.add_child(hole)
	_place(block, turn)
	_place(CSGBox3D.new(), turn)
