# SPDX-License-Identifier: MIT OR Apache-2.0
extends RefCounted
## Follows the scene tree, and writes what its bodies do on each frame.

## For nodes with a script that came with a scene, once they are ready and named.
signal scripted_nodes_named(names: Dictionary[Node, String])
## It is emitted before the player's first frame is written.
signal player_found(player: Actor)

const Actor = preload("actor.gd")
const Areas = preload("areas.gd")
const Catalog = preload("../stream/catalog.gd")
const Exports = preload("exports.gd")
const Level = preload("level.gd")
const Meshes = preload("meshes.gd")
const Names = preload("names.gd")
const Parts = preload("parts.gd")
const Player = preload("player.gd")
const Section = preload("../stream/section.gd")
const Variables = preload("variables.gd")

## How many frames a scene has to build itself. CSG needs two, and so may a script that waits.
const SETTLING: int = 10

var names: Names
var level: Level
var actors: Array[Actor] = []
var player: Actor
## The player's name. If it is empty, the player is guessed.
var player_name: String = ""
## Whether it may still send a level.
var sends_level: bool = true

var _catalog: Catalog
var _out: Section
var _meshes: Meshes
var _root: Node
var _arrivals: Dictionary[int, bool] = {}
## Frames since a scene was last added.
var _age: int = 0
var _gone: Array[Actor] = []
var _areas: Areas = Areas.new()
## The cast nodes that are under no actor.
var _loose_casts: Array[Node3D] = []
var _kinds: Dictionary[String, int] = {}
var _words: Dictionary[String, Dictionary] = {}


## `known_names` and `known_pieces` are from an earlier run of the same scene, or empty.
func _init(catalog: Catalog, known_names: Dictionary, known_pieces: Dictionary) -> void:
	_catalog = catalog
	_out = Section.new(catalog)
	_meshes = Meshes.new(catalog)
	names = Names.new(known_names)
	level = Level.new(known_pieces)
	catalog.add_unit("velocity", "m/s")


func follow(tree: SceneTree) -> void:
	_root = tree.root
	tree.node_added.connect(_on_node_added)
	for node: Node in _root.find_children("*", "", true, false):
		_on_node_added(node)


func is_settled() -> bool:
	return _age > SETTLING


## The records of one frame.
func capture() -> PackedByteArray:
	for actor: Actor in _gone:
		names.release(actor.name, actor.instance)
	_gone.clear()
	if not _arrivals.is_empty():
		_admit()
	_out.put_data(_areas.records(_out, _meshes))
	if _age >= SETTLING:
		_update_level()
	_age += 1

	for index: int in range(actors.size() - 1, -1, -1):
		if not actors[index].is_present():
			_gone.append(actors.pop_at(index))
	if not _loose_casts.is_empty():
		Actor.write_casts(_out, _meshes, _loose_casts)
	for actor: Actor in actors:
		actor.write(_out, _meshes)
	var records: PackedByteArray = _out.data_array
	_out.clear()
	return records


func _on_node_added(node: Node) -> void:
	if node is Node3D or node.get_script() != null:
		_arrivals[node.get_instance_id()] = true
	if node.get_parent() == _root and node == _root.get_tree().current_scene:
		_age = 0
		level.forget_standing()
	# A game may add its first level or its player later, under the same scene.
	if is_settled() and sends_level:
		if level.pieces.is_empty() and Parts.is_static(node):
			_age = 0
		if player == null and node is CharacterBody3D:
			_age = 0


## New nodes are looked at only now, when their `_ready` has run.
func _admit() -> void:
	var named: Array[Node] = []
	var casts: Array[Node3D] = []
	var is_spawned: bool = is_settled()
	for instance: int in _arrivals:
		var node: Node = instance_from_id(instance)
		if node == null or not node.is_inside_tree():
			continue
		if Parts.is_static(node):
			level.add(node)
		elif node is RayCast3D or node is ShapeCast3D:
			casts.append(node)
		elif node is Area3D and _body_above(node) == null:
			_areas.add(node)
		if _is_mover(node) or (not is_spawned and Exports.has_any(node)):
			named.append(node)
	_arrivals.clear()

	# A body that has only been given another parent is the same actor.
	for actor: Actor in actors:
		if actor.is_present():
			named.erase(actor.node)
	var assigned: Dictionary[Node, String] = names.assign(named, is_spawned)
	var chosen: Node = null
	if player == null or not player.is_present():
		chosen = Player.choose(assigned, player_name)
	for node: Node in named:
		if _is_mover(node):
			_add_actor(node, assigned[node], node == chosen)
	for cast: Node3D in casts:
		_add_cast(cast)
	if not is_spawned:
		scripted_nodes_named.emit(assigned)


func _update_level() -> void:
	var movers: Array[Node] = level.check(_out)
	if level.has_waiting():
		if sends_level and level.pieces.is_empty():
			level.send(_catalog, _meshes)
		movers.append_array(level.sort(_out))
	if movers.is_empty():
		return
	var unnamed: Array[Node] = []
	for node: Node in movers:
		var known: String = names.by_path.get(str(node.get_path()), "")
		if known.is_empty():
			unnamed.append(node)
		else:
			_add_actor(node, known, false)
	var assigned: Dictionary[Node, String] = names.assign(unnamed, true)
	for node: Node in unnamed:
		_add_actor(node, assigned[node], false)


static func _is_mover(node: Node) -> bool:
	return node is PhysicsBody3D and not Parts.is_static(node)


static func _body_above(node: Node) -> Node:
	var parent: Node = node.get_parent()
	while parent != null and not _is_mover(parent):
		parent = parent.get_parent()
	return parent


func _add_actor(node: Node3D, actor_name: String, is_player: bool) -> void:
	var actor: Actor = Actor.new(node, actor_name, Variables.new(_kinds, _words))
	actor.variables.add(node, actor_name, "", is_player)
	if not is_player:
		actors.append(actor)
		return
	# A player's logic is often spread over its children, as in a state machine.
	for child: Node in node.get_children():
		actor.variables.add(child, actor_name, Names.word(child.name, "Node") + ".", false)
	actor.become_player()
	actors.push_front(actor)
	player = actor
	player_name = actor_name
	player_found.emit(actor)


func _add_cast(cast: Node3D) -> void:
	var body: Node = _body_above(cast)
	var list: Array[Node3D] = _loose_casts
	for actor: Actor in actors:
		if actor.is_present() and actor.node == body:
			list = actor.casts
	if cast not in list:
		list.append(cast)
