# SPDX-License-Identifier: MIT OR Apache-2.0
extends Node
## Records a game that marks no frames of its own: its bodies and level on each physics tick, and
## its exported variables as sliders.

const Exports = preload("exports.gd")
const Outlets = preload("../stream/outlets.gd")
const Printed = preload("printed.gd")
const Recorder = preload("../stream/recorder.gd")
const Sliders = preload("../stream/sliders.gd")
const Watcher = preload("watcher.gd")

const LAST: int = (1 << 31) - 1

var _recorder: Recorder
var _outlets: Outlets
var _watcher: Watcher
var _printed: Printed
var _is_stopped: bool = false
var _first_frame: int = Engine.get_process_frames()
var _seconds: float = 0.0
var _targets: Dictionary[String, Target] = {}


## The variable, or the part of a vector, that a slider sets.
class Target:
	var node: Node
	var property: NodePath
	var type: int
	var choices: Array

	func set_to(amount: float) -> void:
		if is_instance_valid(node):
			var chosen: Variant = amount if choices.is_empty() else choices[int(amount)]
			node.set_indexed(property, type_convert(chosen, type))


func _init(recorder: Recorder, outlets: Outlets) -> void:
	name = "Live"
	process_physics_priority = LAST
	_recorder = recorder
	_outlets = outlets
	_recorder.slider_changed.connect(_on_slider_changed)


func _physics_process(delta: float) -> void:
	# A game that marks its own frames has done so by the end of its first.
	if _is_stopped or Engine.get_process_frames() == _first_frame:
		return
	if _watcher == null:
		_watcher = Watcher.new(_recorder.catalog, {}, {})
		_watcher.scripted_nodes_named.connect(_declare_sliders)
		_watcher.follow(get_tree())
		_printed = Printed.new(_recorder)
		OS.add_logger(_printed)
	_outlets.offer(_recorder.end_frame(_seconds, _watcher.capture()))
	_printed.begin_frame()
	_seconds += delta


func _exit_tree() -> void:
	if _printed != null:
		OS.remove_logger(_printed)


## Any thread may call it.
func stop() -> void:
	_is_stopped = true
	queue_free.call_deferred()


func _declare_sliders(names: Dictionary[Node, String]) -> void:
	for node: Node in names:
		for export: Exports.Export in Exports.of(node):
			for axis: int in export.numbers.size():
				_declare(node, names[node], export, axis)


func _declare(node: Node, node_name: String, export: Exports.Export, axis: int) -> void:
	var key: String = node_name + "." + export.key
	var target: Target = Target.new()
	target.node = node
	target.property = export.property
	target.type = typeof(export.default)
	target.choices = export.choices.values()
	if export.numbers.size() > 1:
		key += "." + "xyz"[axis]
		target.property = export.property + ":" + "xyz"[axis]
		target.type = typeof(export.default[axis])
	_targets[key] = target

	var kind: Sliders.Kind = Sliders.Kind.WHOLE
	if target.type == TYPE_FLOAT:
		kind = Sliders.Kind.NUMBER
	elif target.type == TYPE_BOOL:
		kind = Sliders.Kind.SWITCH
	var doc: String = export.doc
	if not export.choices.is_empty():
		doc += " From 0: %s." % ", ".join(export.choices.keys())
	var default: float = export.numbers[axis]
	var amount: float = _recorder.sliders.declare(
		key, doc.strip_edges(), kind, default, export.least, export.greatest
	)
	# A scene that is loaded again keeps what was tuned.
	if amount != default:
		target.set_to(amount)


func _on_slider_changed(key: String, amount: float) -> void:
	if _targets.has(key) and not _is_stopped:
		_targets[key].set_to(amount)
