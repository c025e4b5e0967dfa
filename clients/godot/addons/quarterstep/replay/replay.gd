# SPDX-License-Identifier: MIT OR Apache-2.0
extends Node
## Runs the game for Quarterstep, which has started this process with `--fixed-fps`. One frame is
## one tick. The process waits with its scene loaded until it is given one of three jobs:
##
## - `survey` runs a few ticks, and reports the level, the sliders and the inputs.
## - `take` sends each tick, and then waits for the next one's input.
## - `play` runs in a window at the clock's pace, and reports what the player holds.

const Actor = preload("../scene/actor.gd")
const Controls = preload("controls.gd")
const Host = preload("host.gd")
const Printed = preload("../scene/printed.gd")
const Recorder = preload("../stream/recorder.gd")
const Sources = preload("sources.gd")
const StandIns = preload("stand_ins.gd")
const Survey = preload("survey.gd")
const Watcher = preload("../scene/watcher.gd")
const Wire = preload("../stream/wire.gd")

const LAST: int = (1 << 31) - 1
## How long a survey waits for a player that the scene does not start with.
const PLAYER_SECONDS: float = 3.0
## A frame that is later than this is not made up for.
const MOST_LAG_USEC: int = 50_000

var stand_ins: StandIns = StandIns.new()

var _recorder: Recorder
var _printed: Printed
var _host: Host
var _job: Dictionary
## What the survey found out for the other jobs.
var _plan: Dictionary = {"names": {}, "pieces": {}, "inputs": []}
var _watcher: Watcher
var _survey: Survey
var _controls: Controls
var _tick: int = 0
## How many of the catalog's records have been sent, and of the job's changes made.
var _sent: int = 0
var _changed: int = 0
## The tuned values, by a node's path and then by property.
var _tuned: Dictionary[String, Dictionary] = {}
## The nodes that were tuned before they entered the tree.
var _tuned_early: Dictionary[int, bool] = {}
var _due_usec: int = 0


static func is_asked_for() -> bool:
	return OS.has_environment(Host.VARIABLE)


func _init(recorder: Recorder) -> void:
	name = "Replay"
	process_mode = PROCESS_MODE_ALWAYS
	process_priority = LAST
	_recorder = recorder
	_printed = Printed.new(recorder)
	OS.add_logger(_printed)
	_host = Host.new()
	# The scene is made before the job is known, and its variables may start as random numbers.
	seed(0)


## The scene has been made by now, and none of it has entered the tree.
func _enter_tree() -> void:
	_job = JSON.parse_string(_host.receive().get_string_from_utf8())
	if _job["job"] == "survey":
		# A broken script that the game never loads must not keep it from running.
		var load_error: String = _printed.load_error
		_plan["scripts"] = stand_ins.put_into(StandIns.needed(Sources.read()))
		_printed.load_error = load_error
	else:
		_plan = _job["plan"]
		stand_ins.put_into(_plan["scripts"])

	_watcher = Watcher.new(_recorder.catalog, _plan["names"], _plan["pieces"])
	_watcher.player_name = _job["player"]
	_watcher.sends_level = _job["job"] == "survey"
	_watcher.player_found.connect(_place_player, CONNECT_ONE_SHOT)
	_watcher.follow(get_tree())
	if _job["job"] == "survey":
		_survey = Survey.new(get_tree(), _watcher)
	_controls = Controls.new(_plan["inputs"], get_tree().root)
	if _job["job"] == "play":
		_controls.begin_reading()
		DisplayServer.window_set_vsync_mode(DisplayServer.VSYNC_DISABLED)

	Engine.physics_ticks_per_second = _job["rate"]
	_make_changes()
	get_tree().node_added.connect(_on_node_added)
	seed([_job["seed"], -1].hash())
	get_tree().root.ready.connect(_end_tick, CONNECT_ONE_SHOT)


func _process(_delta: float) -> void:
	_tick += 1
	_end_tick()


func _exit_tree() -> void:
	_host.send_record(Host.Tag.QUIT, [])
	Host.end_process()


func _end_tick() -> void:
	_printed.begin_frame()
	var seen: PackedByteArray = _watcher.capture()
	var wire: Wire = Wire.new()
	var frame: Wire = Wire.new()
	_recorder.end_frame(_tick / float(_job["rate"]), seen).write(frame, _tick == 0, 0)
	for record: PackedByteArray in _recorder.catalog.records_after(_sent):
		wire.put_data(record)
		_sent += 1
	wire.put_data(frame.data_array)
	if _job["job"] == "play" and _tick > 0:
		_host.send_record(Host.Tag.HELD, _controls.read().to_byte_array())
	_host.send(wire.data_array)

	match _job["job"]:
		"survey":
			var is_late: bool = _tick > PLAYER_SECONDS * _job["rate"]
			if is_late or (_watcher.is_settled() and _watcher.player != null):
				_report()
		"take":
			_controls.press(_host.receive().to_float32_array())
		"play":
			_wait_for_clock()
	_make_changes()
	# A random number more or less on one tick then leaves those of the others as they were.
	seed([_job["seed"], _tick].hash())


func _report() -> void:
	_plan["names"] = _watcher.names.by_path
	_plan["pieces"] = _watcher.level.pieces
	_plan["inputs"] = Controls.find(Sources.read())
	var facts: Dictionary = _survey.facts(_watcher, _recorder.sliders)
	facts["plan"] = _plan
	facts["load_error"] = _printed.load_error
	_host.send_json(Host.Tag.SURVEY, facts)
	_host.receive()


func _wait_for_clock() -> void:
	var now: int = Time.get_ticks_usec()
	_due_usec = maxi(_due_usec + roundi(1e6 / _job["rate"]), now - MOST_LAG_USEC)
	OS.delay_usec(maxi(_due_usec - now, 0))


## A value comes as a scene file would hold it, so it is the same number once it is written back.
func _make_changes() -> void:
	var changes: Array = _job["changes"]
	while _changed < changes.size() and changes[_changed]["tick"] <= _tick:
		var change: Dictionary = changes[_changed]
		_changed += 1
		var path: String = change["node"]
		var amount: Variant = str_to_var(change["value"])
		if path.is_empty():
			_recorder.sliders.force(change["property"], amount)
			continue
		_tuned.get_or_add(path, {})[change["property"]] = amount
		var node: Node = get_tree().root.get_node_or_null(path.trim_prefix("/root/"))
		if node != null:
			node.set_indexed(change["property"], amount)
			_tuned_early[node.get_instance_id()] = true


func _on_node_added(node: Node) -> void:
	if _tuned.is_empty() or node.get_script() == null or _tuned_early.has(node.get_instance_id()):
		return
	var values: Dictionary = _tuned.get(str(node.get_path()), {})
	for property: String in values:
		node.set_indexed(property, values[property])


func _place_player(player: Actor) -> void:
	var feet: Variant = _job["feet"]
	if feet != null:
		player.node.global_position += Vector3(feet[0], feet[1], feet[2]) - player.feet()
