# SPDX-License-Identifier: MIT OR Apache-2.0
extends RefCounted
## Sorts the static bodies into those that are the level, and those that must be drawn as actors.

const Catalog = preload("../stream/catalog.gd")
const Meshes = preload("meshes.gd")
const Names = preload("names.gd")
const Parts = preload("parts.gd")
const Section = preload("../stream/section.gd")

## How many pieces are looked at on each frame, to see if they have moved.
const CHECKS: int = 4

## The fingerprint of each piece of the level, by its node's path.
var pieces: Dictionary = {}

## Static bodies that are not sorted yet, and where each was first seen.
var _waiting: Array[Piece] = []
var _standing: Array[Piece] = []
var _next_check: int = 0


class Piece:
	var node: Node3D
	var title: String
	var pose: Transform3D

	func is_present() -> bool:
		return is_instance_valid(node) and node.is_inside_tree()


func _init(known: Dictionary) -> void:
	pieces = known.duplicate()


func add(node: Node3D) -> void:
	var piece: Piece = Piece.new()
	piece.node = node
	piece.title = Names.title(node)
	piece.pose = node.global_transform
	_waiting.append(piece)


func has_waiting() -> bool:
	return not _waiting.is_empty()


## Sends those that have stood still as the level.
func send(catalog: Catalog, meshes: Meshes) -> void:
	for piece: Piece in _waiting:
		if not piece.is_present() or not _collides(piece.node):
			continue
		if piece.node.global_transform != piece.pose or _rides(piece.node):
			continue
		pieces[str(piece.node.get_path())] = Parts.fingerprint(piece.node)
		for part: Parts.Part in Parts.of(piece.node):
			for mesh: int in meshes.ids(part.shape):
				catalog.add_to_level(mesh, piece.title, piece.pose * part.node_from_shape)


## Returns those that were waiting and are no part of the level.
func sort(out: Section) -> Array[Node]:
	var others: Array[Node] = []
	for piece: Piece in _waiting:
		if not piece.is_present() or not _collides(piece.node):
			continue
		var fingerprint: Variant = pieces.get(str(piece.node.get_path()))
		if fingerprint != null and int(fingerprint) == Parts.fingerprint(piece.node):
			piece.pose = piece.node.global_transform
			_standing.append(piece)
			continue
		if fingerprint != null:
			_warn(out, piece, "has another shape or place")
		others.append(piece.node)
	_waiting.clear()
	return others


## Returns the pieces that have begun to move.
func check(out: Section) -> Array[Node]:
	var moved: Array[Node] = []
	for count: int in mini(CHECKS, _standing.size()):
		_next_check = (_next_check + 1) % _standing.size()
		var piece: Piece = _standing[_next_check]
		if piece.is_present() and piece.node.global_transform == piece.pose:
			continue
		_standing.remove_at(_next_check)
		if piece.is_present():
			_warn(out, piece, "has moved")
			moved.append(piece.node)
		else:
			_warn(out, piece, "has gone")
	return moved


## Their scene has been replaced, which needs no warning.
func forget_standing() -> void:
	_standing.clear()


static func _warn(out: Section, piece: Piece, change: String) -> void:
	var words: String = "%s %s. The level still shows it as it was." % [piece.title, change]
	out.log_line(Section.Level.WARNING, words)


static func _collides(node: Node3D) -> bool:
	if node is PhysicsBody3D:
		if not PhysicsServer3D.body_get_space((node as PhysicsBody3D).get_rid()).is_valid():
			return false
	return node.get("collision_layer") != 0


## Whether it is carried by a body that moves.
static func _rides(node: Node) -> bool:
	var parent: Node = node.get_parent()
	while parent != null and (parent is not PhysicsBody3D or Parts.is_static(parent)):
		parent = parent.get_parent()
	return parent != null
