# SPDX-License-Identifier: MIT OR Apache-2.0
extends RefCounted
## Gives nodes the names by which a scene file knows them: ASCII words, and no two the same.

## A scene file has keys of these names itself.
const RESERVED: String = """about at bookmark build change detect duration expect format input level
name params seed setup start system tick_rate title tune variant view"""

## By a node's path. A node that comes back, as when its scene is reloaded, has the same name.
var by_path: Dictionary = {}

## Who holds each name: an instance id, or 0 while that node is away.
var _holders: Dictionary[String, int] = {}
## The names of nodes that were spawned, which others may have once they are free.
var _lent: Dictionary[String, bool] = {}


## A letter, and then letters, digits and underscores.
static func word(text: String, otherwise: String) -> String:
	var letters: String = ""
	for letter: String in text:
		letters += letter if ("a" + letter).is_valid_ascii_identifier() else " "
	var joined: String = "_".join(letters.split(" ", false)).lstrip("_")
	if joined.is_empty():
		return otherwise
	return joined if joined.is_valid_ascii_identifier() else otherwise + "_" + joined


## `wanted`, or the first of `wanted_2`, `wanted_3` and so on that is not a key of `taken`.
static func unused(wanted: String, taken: Dictionary) -> String:
	var chosen: String = wanted
	var count: int = 1
	while taken.has(chosen):
		count += 1
		chosen = "%s_%d" % [wanted, count]
	return chosen


## For people: what a step or the level calls an object.
static func title(object: Object) -> String:
	var node: Node = object as Node
	if node == null:
		return ""
	var own: String = _own_name(node)
	# A name such as StaticBody3D says nothing.
	if own.begins_with(node.get_class()) and node.get_parent() != node.owner:
		return _own_name(node.get_parent()) + "/" + own
	return own


## Godot makes up a name with @ in it for a node whose own is taken.
static func _own_name(node: Node) -> String:
	if not node.name.begins_with("@"):
		return node.name
	if node.scene_file_path.is_empty():
		return node.get_class()
	return node.scene_file_path.get_file().get_basename().to_pascal_case()


func _init(known: Dictionary) -> void:
	by_path = known.duplicate()
	for reserved: String in (
		RESERVED.replace("\n", " ").split(" ") + PackedStringArray(known.values())
	):
		_holders[reserved] = 0


## Names nodes that have come together. Those that share a name get their parents' in front.
func assign(nodes: Array[Node], are_spawned: bool) -> Dictionary[Node, String]:
	var counts: Dictionary[String, int] = {}
	for node: Node in nodes:
		var own: String = word(_own_name(node), "Node")
		counts[own] = counts.get(own, 0) + 1

	var assigned: Dictionary[Node, String] = {}
	for node: Node in nodes:
		var path: String = node.get_path()
		var chosen: String = by_path.get(path, "")
		if chosen.is_empty() or _is_held(chosen):
			chosen = word(_own_name(node), "Node")
			if counts[chosen] > 1 and not are_spawned and not node.name.begins_with("@"):
				var group: Node = node.get_parent()
				if node.owner != null and node.owner != node.get_tree().current_scene:
					group = node.owner
				chosen = word(_own_name(group), "Node") + "_" + chosen
			chosen = unused(chosen, _holders)
			if are_spawned:
				_lent[chosen] = true
			else:
				by_path[path] = chosen
		_holders[chosen] = node.get_instance_id()
		assigned[node] = chosen
	return assigned


## Call it a frame after the node has gone, so that its channels have a gap before another's values.
func release(given: String, instance: int) -> void:
	if _holders.get(given) != instance:
		return
	_holders[given] = 0
	if _lent.erase(given):
		_holders.erase(given)


func _is_held(given: String) -> bool:
	var holder: Node = instance_from_id(_holders.get(given, 0))
	return holder != null and holder.is_inside_tree()
