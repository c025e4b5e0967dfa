# SPDX-License-Identifier: MIT OR Apache-2.0
extends RefCounted
## Guesses which body the player controls.


## `wanted` is a name that the user gave, or empty. Returns null if there is no such body.
static func choose(names: Dictionary[Node, String], wanted: String) -> Node:
	var best: Node = null
	var best_score: int = 0
	for node: Node in names:
		if node is not PhysicsBody3D:
			continue
		var score: int = _score(node) if wanted.is_empty() else int(names[node] == wanted)
		if score > best_score:
			best = node
			best_score = score
	return best


static func _score(body: Node) -> int:
	if body is not CharacterBody3D and body is not RigidBody3D:
		return 0
	var score: int = 1 if body is CharacterBody3D else 0
	var known_as: String = (
		"%s %s %s" % [body.name, body.get_groups(), body.scene_file_path.get_file()]
	)
	if known_as.containsn("player"):
		score += 4
	if not body.find_children("*", "Camera3D", true, false).is_empty():
		score += 2
	for node: Node in [body] + body.find_children("*", "", true, false):
		var script: Script = node.get_script()
		if script != null and script.source_code.contains("Input."):
			return score + 4
	return score
