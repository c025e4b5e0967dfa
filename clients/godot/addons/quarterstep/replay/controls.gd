# SPDX-License-Identifier: MIT OR Apache-2.0
extends RefCounted
## The game's inputs: which there are, pressing them, and reading what a player presses.
##
## An input is a table with a `key`, a `kind` and a `source`. The mouse's motion has two numbers,
## and any other has one.

const Names = preload("../scene/names.gd")

## The motion in one tick that counts as 1.
const MOUSE_PIXELS: float = 100.0
const BUTTONS: Dictionary[String, int] = {
	"MOUSE_BUTTON_LEFT": MOUSE_BUTTON_LEFT,
	"MOUSE_BUTTON_RIGHT": MOUSE_BUTTON_RIGHT,
	"MOUSE_BUTTON_MIDDLE": MOUSE_BUTTON_MIDDLE,
}

var _inputs: Array
var _window: Window
var _held: PackedFloat32Array = []
## The motion that has been seen and not yet reported.
var _motion: Vector2 = Vector2.ZERO


## The game's own actions, and the built-in ones, keys and mouse buttons that its scripts name.
static func find(sources: Dictionary[String, String]) -> Array[Dictionary]:
	var everything: String = "\n".join(sources.values())
	var inputs: Array[Dictionary] = []
	var taken: Dictionary = {"at": true, "name": true, "mouse": true}
	for action: String in InputMap.get_actions():
		if action.begins_with("ui_") and not _is_quoted(action, everything):
			continue
		var input: Dictionary = _input(action, "action", action, taken)
		for event: InputEvent in InputMap.action_get_events(action):
			input["bindings"].append(_binding(event))
		inputs.append(input)

	var codes: Dictionary[int, bool] = {}
	for found: RegExMatch in RegEx.create_from_string("\\bKEY_(\\w+)").search_all(everything):
		var code: int = OS.find_keycode_from_string(found.get_string(1).replace("_", " "))
		if code != KEY_NONE and not codes.has(code):
			codes[code] = true
			inputs.append(_input(found.get_string().to_lower(), "key", code, taken))
			inputs[-1]["bindings"].append(OS.get_keycode_string(code))
	for button: String in BUTTONS:
		if everything.contains(button):
			inputs.append(_input(button.to_lower(), "button", BUTTONS[button], taken))
	if everything.contains("InputEventMouseMotion"):
		inputs.append({"key": "mouse", "kind": "motion", "source": 0, "bindings": []})
	return inputs


static func _is_quoted(action: String, text: String) -> bool:
	return text.contains('"%s"' % action) or text.contains("'%s'" % action)


static func _input(wanted: String, kind: String, source: Variant, taken: Dictionary) -> Dictionary:
	var key: String = Names.unused(Names.word(wanted, "action"), taken)
	taken[key] = true
	return {"key": key, "kind": kind, "source": source, "bindings": []}


static func _binding(event: InputEvent) -> String:
	var key: InputEventKey = event as InputEventKey
	if key != null:
		return OS.get_keycode_string(key.keycode if key.keycode else key.physical_keycode)
	var button: InputEventMouseButton = event as InputEventMouseButton
	return "Click" if button != null and button.button_index == MOUSE_BUTTON_LEFT else ""


func _init(inputs: Array, window: Window) -> void:
	_inputs = inputs
	_window = window
	_held.resize(inputs.size() + 1)


## Call it at the end of a frame. Godot then hands the events out before the next one, as it does a
## keyboard's, so polling and `_input` see them on the same tick.
func press(numbers: PackedFloat32Array) -> void:
	var was_buffered: bool = Input.use_accumulated_input
	Input.use_accumulated_input = true
	for index: int in _inputs.size():
		var input: Dictionary = _inputs[index]
		if input["kind"] == "motion":
			_move_mouse(Vector2(numbers[index], -numbers[index + 1]) * MOUSE_PIXELS)
		elif numbers[index] != _held[index]:
			_send(input, numbers[index])
	Input.use_accumulated_input = was_buffered
	_held = numbers


func begin_reading() -> void:
	_window.window_input.connect(_on_window_input)


## What the player held during this frame. A tap within one frame counts.
func read() -> PackedFloat32Array:
	var numbers: PackedFloat32Array = []
	for input: Dictionary in _inputs:
		match input["kind"]:
			"action":
				numbers.append(_strength(input["source"]))
			"key":
				var code: Key = int(input["source"]) as Key
				numbers.append(
					float(Input.is_key_pressed(code) or Input.is_physical_key_pressed(code))
				)
			"button":
				numbers.append(float(Input.is_mouse_button_pressed(int(input["source"]))))
			"motion":
				# What is too much for one tick is left for the next.
				var part: Vector2 = _motion.clampf(-MOUSE_PIXELS, MOUSE_PIXELS)
				_motion -= part
				numbers.append(part.x / MOUSE_PIXELS)
				numbers.append(-part.y / MOUSE_PIXELS)
	return numbers


static func _strength(action: String) -> float:
	if not InputMap.has_action(action):
		return 0.0
	if Input.is_action_pressed(action):
		return Input.get_action_raw_strength(action)
	return float(Input.is_action_just_pressed(action))


func _on_window_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion:
		var to_game: Transform2D = _window.get_final_transform().affine_inverse()
		_motion += to_game.basis_xform((event as InputEventMouseMotion).relative)


func _send(input: Dictionary, strength: float) -> void:
	match input["kind"]:
		"action":
			var action: InputEventAction = InputEventAction.new()
			action.action = input["source"]
			action.pressed = strength > 0.0
			action.strength = strength
			Input.parse_input_event(action)
		"key":
			var key: InputEventKey = InputEventKey.new()
			key.keycode = int(input["source"]) as Key
			key.physical_keycode = key.keycode
			key.pressed = strength > 0.0
			Input.parse_input_event(key)
		"button":
			var button: InputEventMouseButton = InputEventMouseButton.new()
			button.button_index = int(input["source"]) as MouseButton
			button.position = _window.size / 2.0
			button.pressed = strength > 0.0
			Input.parse_input_event(button)


func _move_mouse(pixels: Vector2) -> void:
	if pixels == Vector2.ZERO:
		return
	var motion: InputEventMouseMotion = InputEventMouseMotion.new()
	motion.position = _window.size / 2.0
	motion.relative = _window.get_final_transform().basis_xform(pixels)
	motion.screen_relative = pixels
	motion.button_mask = Input.get_mouse_button_mask()
	Input.parse_input_event(motion)
