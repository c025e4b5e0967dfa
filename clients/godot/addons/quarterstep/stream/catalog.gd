# SPDX-License-Identifier: MIT OR Apache-2.0
extends RefCounted
## The records between frames: texts, meshes, the level and sliders. They are all kept, since every
## new file or connection needs them. Any thread may call it.

const Wire = preload("wire.gd")

const MOST_IDS: int = 1_000_000

var _lock: Mutex = Mutex.new()
var _records: Array[PackedByteArray] = []
var _ids: Dictionary[String, int] = {"": 0}
var _meshes: int = 0
var _units: Dictionary[String, String] = {}


func _init(title: String) -> void:
	var words: PackedByteArray = Wire.utf8(title)
	var wire: Wire = Wire.new()
	wire.put_head(Wire.Tag.GAME, 12 + words.size())
	for axis: int in [1, 2, 3, -3]:
		wire.put_8(axis)
	wire.put_double(1.0)
	wire.put_data(words)
	add(wire)


## The id of a text. Past the limit, a new one counts as empty.
func id(text: String) -> int:
	_lock.lock()
	var found: int = _ids.get(text, -1)
	if found < 0:
		found = _define(text)
	_lock.unlock()
	return found


## Returns its id. The front of a triangle is the side from which it winds anticlockwise.
func add_mesh(points: PackedVector3Array, corners: PackedInt32Array) -> int:
	var wire: Wire = Wire.new()
	wire.put_head(Wire.Tag.MESH, 12 + 12 * points.size() + 4 * corners.size())
	_lock.lock()
	_meshes += 1
	var mesh: int = _meshes
	wire.put_u32(mesh)
	wire.put_u32(points.size())
	@warning_ignore("integer_division")
	wire.put_u32(corners.size() / 3)
	if OS.has_feature("double"):
		for point: Vector3 in points:
			wire.put_vector(point)
	else:
		wire.put_data(points.to_byte_array())
	wire.put_data(corners.to_byte_array())
	add(wire)
	_lock.unlock()
	return mesh


func add_to_level(mesh: int, object: String, world_from_mesh: Transform3D) -> void:
	var wire: Wire = Wire.new()
	wire.put_head(Wire.Tag.LEVEL, 68)
	wire.put_u32(mesh)
	wire.put_u32(id(object))
	wire.put_basis(world_from_mesh.basis)
	wire.put_place(world_from_mesh.origin)
	add(wire)


func add_unit(channel: String, unit: String) -> void:
	_lock.lock()
	if not _units.has(channel):
		_units[channel] = unit
		var wire: Wire = Wire.new()
		wire.put_head(Wire.Tag.UNIT, 8)
		wire.put_u32(id(channel))
		wire.put_u32(id(unit))
		add(wire)
	_lock.unlock()


func add(record: Wire) -> void:
	_lock.lock()
	_records.append(record.data_array)
	_lock.unlock()


## Every record but the first `count`.
func records_after(count: int) -> Array[PackedByteArray]:
	_lock.lock()
	var later: Array[PackedByteArray] = _records.slice(count)
	_lock.unlock()
	return later


func _define(text: String) -> int:
	var next: int = _ids.size()
	if next > MOST_IDS:
		return 0
	_ids[text] = next
	var words: PackedByteArray = Wire.utf8(text)
	var wire: Wire = Wire.new()
	wire.put_head(Wire.Tag.TEXT, 4 + words.size())
	wire.put_u32(next)
	wire.put_data(words)
	add(wire)
	return next
