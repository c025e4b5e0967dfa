# SPDX-License-Identifier: MIT OR Apache-2.0
extends RefCounted
## What Quarterstep must know of a game before it can run takes of it.

const Actor = preload("../scene/actor.gd")
const Exports = preload("../scene/exports.gd")
const Sliders = preload("../stream/sliders.gd")
const Watcher = preload("../scene/watcher.gd")

var _tree: SceneTree
## Each node's exported variables as its scene gives them, before `_ready` can change them.
var _exports: Dictionary[int, Array] = {}
## The nodes that have any: their names, paths and variables.
var _nodes: Array[Dictionary] = []
var _player: Variant = null
## Which node each resource is listed under. One that is shared is one set of sliders.
var _listed_under: Dictionary[int, int] = {}
var _copies_of_scene: Dictionary[String, int] = {}


func _init(tree: SceneTree, watcher: Watcher) -> void:
	_tree = tree
	tree.node_added.connect(_on_node_added)
	for node: Node in tree.root.find_children("*", "", true, false):
		if node.is_inside_tree():
			_on_node_added(node)
	watcher.scripted_nodes_named.connect(_on_nodes_named)
	watcher.player_found.connect(_on_player_found)


func facts(watcher: Watcher, sliders: Sliders) -> Dictionary:
	var bodies: Array[String] = []
	var characters: Array[String] = []
	for actor: Actor in watcher.actors:
		bodies.append(actor.name)
		if actor.node is CharacterBody3D:
			characters.append(actor.name)
	var tunes: Array[Dictionary] = []
	for slider: Sliders.Setting in sliders.declared():
		var tune: Dictionary = {"key": slider.key, "doc": slider.doc, "kind": "number"}
		tune.merge(
			{"numbers": [slider.default], "least": slider.least, "greatest": slider.greatest}
		)
		tunes.append(tune)
	return {
		"title": ProjectSettings.get_setting("application/config/name", ""),
		"scene": _tree.current_scene.scene_file_path if _tree.current_scene else "",
		"is_3d": not _tree.root.find_children("*", "Node3D", true, false).is_empty(),
		"view": _view(watcher.player),
		"nodes": _nodes,
		"tunes": tunes,
		"player": _player,
		"bodies": bodies,
		"characters": characters,
		"copies_of_scene": _copies_of_scene,
	}


## A view from beside the game's camera: its yaw and pitch in degrees, and its distance.
func _view(player: Actor) -> Variant:
	var camera: Camera3D = _tree.root.get_camera_3d()
	if camera == null or player == null or not player.is_present():
		return null
	var back: Vector3 = camera.global_basis.z.normalized()
	var distance: float = camera.global_position.distance_to(player.node.global_position)
	if not is_finite(distance + back.length()):
		return null
	# From straight behind, a jump's arc would be a line.
	return [rad_to_deg(atan2(back.x, back.z)) + 25.0, rad_to_deg(asin(back.y)), distance]


func _on_node_added(node: Node) -> void:
	if node.get_script() != null and not _exports.has(node.get_instance_id()):
		_exports[node.get_instance_id()] = Exports.of(node)
	_copies_of_scene[node.scene_file_path] = _copies_of_scene.get(node.scene_file_path, 0) + 1


func _on_nodes_named(names: Dictionary[Node, String]) -> void:
	for node: Node in names:
		var variables: Array[Dictionary] = []
		for export: Exports.Export in _exports.get(node.get_instance_id(), []):
			var holder: int = export.holder.get_instance_id()
			if _listed_under.get_or_add(holder, node.get_instance_id()) == node.get_instance_id():
				variables.append(_described(export))
		if not variables.is_empty():
			_nodes.append(
				{"name": names[node], "path": str(node.get_path()), "variables": variables}
			)


func _on_player_found(player: Actor) -> void:
	if _player != null:
		return
	var feet: Vector3 = player.feet()
	var character: CharacterBody3D = player.node as CharacterBody3D
	_player = {
		"name": player.name,
		"feet": [feet.x, feet.y, feet.z],
		"width": minf(player.bounds.size.x, player.bounds.size.z),
		"height": player.bounds.size.y,
		"bottom": player.bounds.position.y,
		"middle": player.bounds.get_center().y,
		"walks":
		character != null and character.motion_mode == CharacterBody3D.MOTION_MODE_GROUNDED,
	}


static func _described(export: Exports.Export) -> Dictionary:
	var choices: Array[Array] = []
	for choice: String in export.choices:
		choices.append([choice, var_to_str(export.choices[choice])])
	return {
		"key": export.key,
		"property": export.property,
		"kind": export.kind,
		"numbers": export.numbers,
		"least": export.least,
		"greatest": export.greatest,
		"choices": choices,
		"unit": export.unit,
		"doc": export.doc,
		"homes": _homes(export.holder),
	}


## The places where a value of it can be saved, from the innermost scene outwards.
static func _homes(holder: Object) -> Array[Dictionary]:
	var homes: Array[Dictionary] = []
	if holder is Resource:
		var path: PackedStringArray = (holder as Resource).resource_path.split("::")
		if not path[0].is_empty():
			homes.append({"file": path[0], "resource": path[1] if path.size() > 1 else ""})
		return homes
	var node: Node = holder
	var scene: Node = node if node.scene_file_path else node.owner
	var instances: Array[Node] = []
	while scene != null:
		var editable: Array[String] = []
		for instance: Node in instances:
			editable.push_front(scene.get_path_to(instance))
		var path: String = scene.get_path_to(node)
		homes.append({"file": scene.scene_file_path, "node": path, "editable": editable})
		if scene != node:
			instances.append(scene)
		scene = scene.owner
	return homes
