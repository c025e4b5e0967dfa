# SPDX-License-Identifier: MIT OR Apache-2.0
extends RefCounted
## Two things that a replay cannot leave to Godot. With no window the mouse is never captured, so
## most mouse look would be off. And `randomize()` would make every take different.
##
## Scripts that use them are compiled again with stand-ins. Their files and line numbers stay.

const RANDOMIZE: String = "(?m)^([ \\t]+)randomize\\(\\)"
const RANDOMIZE_GENERATOR: String = "(?m)^([ \\t]+[\\w.]+)\\.randomize\\(\\)"
const MOUSE_MODE: String = "(?<![\\w.])Input(?=\\.([gs]et_)?mouse_mode\\b)"

var mouse_mode: Input.MouseMode = Input.MOUSE_MODE_VISIBLE

## A script stays changed only while it is loaded.
var _scripts: Array[GDScript] = []


## The paths of the scripts that need them.
static func needed(sources: Dictionary[String, String]) -> Array[String]:
	var paths: Array[String] = []
	for path: String in sources:
		if path.ends_with(".gd") and _changed(sources[path], true) != sources[path]:
			paths.append(path)
	return paths


static func _changed(source: String, has_no_window: bool) -> String:
	source = RegEx.create_from_string(RANDOMIZE).sub(source, "${1}pass", true)
	source = RegEx.create_from_string(RANDOMIZE_GENERATOR).sub(source, "${1}.seed = randi()", true)
	if has_no_window:
		source = RegEx.create_from_string(MOUSE_MODE).sub(source, "Quarterstep.stand_ins", true)
	return source


## Returns the paths of those that load.
func put_into(paths: Array) -> Array[String]:
	var loaded: Array[String] = []
	for path: String in paths:
		var script: GDScript = load(path)
		if script == null or not script.can_instantiate():
			continue
		var original: String = script.source_code
		script.source_code = _changed(original, DisplayServer.get_name() == "headless")
		if script.reload(true) != OK:
			script.source_code = original
			script.reload(true)
			continue
		_scripts.append(script)
		loaded.append(path)
	return loaded


func get_mouse_mode() -> Input.MouseMode:
	return mouse_mode


func set_mouse_mode(mode: Input.MouseMode) -> void:
	mouse_mode = mode
