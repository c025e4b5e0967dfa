# SPDX-License-Identifier: MIT OR Apache-2.0
extends RefCounted
## Outlines the triggers, such as goals and coins. Most stand still, so their records are kept.

const Figure = preload("figure.gd")
const Meshes = preload("meshes.gd")
const Parts = preload("parts.gd")
const Section = preload("../stream/section.gd")

var _nodes: Array[Area3D] = []
## For each of those, where it was when it was last drawn, and that drawing.
var _poses: Array[Transform3D] = []
var _drawings: Array[PackedByteArray] = []
var _all: PackedByteArray = []
var _is_stale: bool = false


func add(node: Area3D) -> void:
	if node in _nodes:
		return
	_nodes.append(node)
	_poses.append(Transform3D(Basis.IDENTITY, Vector3.INF))
	_drawings.append(PackedByteArray())
	node.tree_exiting.connect(_remove.bind(node), CONNECT_ONE_SHOT)


## `scrap` is an empty section, and is left so.
func records(scrap: Section, meshes: Meshes) -> PackedByteArray:
	for index: int in _nodes.size():
		if _nodes[index].global_transform != _poses[index]:
			_draw(index, scrap, meshes)
	if _is_stale:
		scrap.style(Section.Tone.PINK, false)
		for drawing: PackedByteArray in _drawings:
			scrap.put_data(drawing)
		_all = scrap.data_array
		scrap.clear()
		_is_stale = false
	return _all


func _draw(index: int, scrap: Section, meshes: Meshes) -> void:
	_poses[index] = _nodes[index].global_transform
	for part: Parts.Part in Parts.of(_nodes[index]):
		if part.shape is not WorldBoundaryShape3D:
			Figure.draw(scrap, meshes, part.shape, _poses[index] * part.node_from_shape)
	_drawings[index] = scrap.data_array
	scrap.clear()
	_is_stale = true


func _remove(node: Area3D) -> void:
	var index: int = _nodes.find(node)
	_nodes.remove_at(index)
	_poses.remove_at(index)
	_drawings.remove_at(index)
	_is_stale = true
