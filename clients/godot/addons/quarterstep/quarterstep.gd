# gdlint: disable=max-public-methods
# SPDX-License-Identifier: MIT OR Apache-2.0
extends Node
## The autoload `Quarterstep`. It records the game to a file or over the live link.
##
## It does nothing until it is asked, and nothing at all in a release build. Any thread may call it,
## except that `record`, `connect_live`, `keep_last` and `close` are for the main one.

enum Tone { USUAL, WHITE, GREY, DARK, BLUE, GREEN, YELLOW, ORANGE, RED, PINK }

const Live = preload("scene/live.gd")
const Outlets = preload("stream/outlets.gd")
const Recorder = preload("stream/recorder.gd")
const Replay = preload("replay/replay.gd")
const Section = preload("stream/section.gd")
const Sliders = preload("stream/sliders.gd")
const StandIns = preload("replay/stand_ins.gd")

const USUAL_PORT: int = 47611
const RECORD_FLAG: String = "--quarterstep-record="

## Only a replay uses it.
var stand_ins: StandIns

var _is_on: bool = false
var _recorder: Recorder
var _outlets: Outlets
## Makes a frame of each physics tick, until the game marks its own.
var _live: Live
## It is there when Quarterstep itself runs the game, and then takes all that is written.
var _replay: Replay
## Of the frame that the game has begun.
var _seconds: float = NAN


func _init() -> void:
	if OS.is_debug_build() and Replay.is_asked_for():
		_recorder = Recorder.new()
		_is_on = true
		_replay = Replay.new(_recorder)
		stand_ins = _replay.stand_ins
		add_child(_replay)


func _ready() -> void:
	var is_link_asked: bool = ProjectSettings.get_setting("quarterstep/live_link", false)
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	if is_link_asked or OS.has_environment("QUARTERSTEP_PORT") or "--quarterstep" in arguments:
		connect_live()
	for argument: String in arguments:
		if argument.begins_with(RECORD_FLAG):
			record(argument.trim_prefix(RECORD_FLAG))


func _exit_tree() -> void:
	close()


## Whether anything is being recorded. Ask before work that is done only to be drawn.
func is_on() -> bool:
	return _is_on


## Writes every frame from now on to a `.qrec` file.
func record(path: String) -> Error:
	if not _switch_on():
		return ERR_UNAVAILABLE
	var result: Error = _outlets.record(path)
	if result != OK:
		push_warning("Quarterstep cannot record to %s: %s." % [path, error_string(result)])
	return result


## Sends every frame to Quarterstep, whenever it listens.
func connect_live() -> void:
	if _switch_on():
		var port: int = OS.get_environment("QUARTERSTEP_PORT").to_int()
		_outlets.link(port if port > 0 and port < 65536 else USUAL_PORT)


## Keeps the latest frames in memory, for `save`.
func keep_last(seconds: float) -> void:
	if _switch_on():
		_outlets.keep_last(seconds)


## Writes the frames that are kept to a `.qrec` file, in the background.
func save(path: String) -> Error:
	if not _is_on or _replay != null:
		return ERR_UNAVAILABLE
	return _outlets.save(path)


## Stops recording, and waits until all is written. The end of the game does it too.
func close() -> void:
	if not _is_on or _replay != null:
		return
	if is_nan(_seconds):
		_live.stop()
	else:
		_outlets.offer(_recorder.end_frame(_seconds, []))
	_seconds = NAN
	_is_on = false
	_outlets.close()


## Begins a frame. A game that never calls it gets one for each physics tick, with its bodies and
## level. One that does gets only what it writes.
func frame(seconds: float) -> void:
	if not _is_on or _replay != null or is_nan(seconds):
		return
	if is_nan(_seconds):
		_live.stop()
		_recorder.end_frame(seconds, [])
	else:
		_outlets.offer(_recorder.end_frame(_seconds, []))
	_seconds = seconds


## Declares a slider, and returns its value.
func tune(key: String, default: float, least: float, greatest: float, doc: String = "") -> float:
	if not _is_on:
		return default
	return _recorder.sliders.declare(key, doc, Sliders.Kind.NUMBER, default, least, greatest)


## The unit of every actor's channel of this name.
func unit(channel: String, symbol: String) -> void:
	if _is_on:
		_recorder.catalog.add_unit(channel, symbol)


## Whose the channels and figures after it are.
func actor(actor_name: String) -> void:
	if _is_on and _recorder.enter():
		_recorder.section.actor(actor_name)
		_recorder.leave()


## Where the actor is: the channel `ACTOR.position`.
func position(at: Vector3) -> void:
	if _is_on and _recorder.enter():
		_recorder.section.place("", at)
		_recorder.leave()


## How the actor is turned.
func rotation(turn: Quaternion) -> void:
	if _is_on and _recorder.enter():
		_recorder.section.rotation(turn)
		_recorder.leave()


## A channel that is another place, such as a rope's anchor.
func place(channel: String, at: Vector3) -> void:
	if _is_on and _recorder.enter():
		_recorder.section.place(channel, at)
		_recorder.leave()


## A channel of numbers.
func number(channel: String, amount: float) -> void:
	if _is_on and _recorder.enter():
		_recorder.section.number(channel, amount)
		_recorder.leave()


## A channel of vectors.
func vector(channel: String, amount: Vector3) -> void:
	if _is_on and _recorder.enter():
		_recorder.section.vector(channel, amount)
		_recorder.leave()


## A channel of states, which the timeline draws as a band.
func state(channel: String, word: String) -> void:
	if _is_on and _recorder.enter():
		_recorder.section.state(channel, word)
		_recorder.leave()


## Opens a stage, which holds the steps, values and shapes up to its `pop`.
func push(title: String) -> void:
	if _is_on and _recorder.enter():
		_recorder.section.push(title)
		_recorder.leave()


## Closes the innermost stage.
func pop() -> void:
	if _is_on and _recorder.enter():
		_recorder.section.pop()
		_recorder.leave()


## A value of the open stage: a number, a `Vector3`, or anything else as text.
func value(title: String, amount: Variant) -> void:
	if _is_on and _recorder.enter():
		_recorder.section.value(title, amount)
		_recorder.leave()


## How the open stage came out.
func summary(text: String, tone: Tone = Tone.USUAL) -> void:
	if _is_on and _recorder.enter():
		_recorder.section.summary(text, tone)
		_recorder.leave()


## A step for a ray, or for a sweep if it has a radius. `hit` is what `intersect_ray` returned.
func cast(title: String, from: Vector3, to: Vector3, hit: Dictionary, radius: float = 0.0) -> void:
	if _is_on and _recorder.enter():
		_recorder.section.cast(title, from, to, radius, hit, _name_of(hit.get("collider")))
		_recorder.leave()


## A log line.
func log_note(text: String) -> void:
	if _is_on and _recorder.enter():
		_recorder.section.log_line(Section.Level.NOTE, text)
		_recorder.leave()


## A log line that stands out.
func log_warning(text: String) -> void:
	if _is_on and _recorder.enter():
		_recorder.section.log_line(Section.Level.WARNING, text)
		_recorder.leave()


## A log line that is a finding.
func log_error(text: String) -> void:
	if _is_on and _recorder.enter():
		_recorder.section.log_line(Section.Level.ERROR, text)
		_recorder.leave()


## For the shapes after it. A solid sphere, capsule or box is part of the actor's figure.
func style(tone: Tone, is_solid: bool = false) -> void:
	if _is_on and _recorder.enter():
		_recorder.section.style(tone, is_solid)
		_recorder.leave()


func point(at: Vector3) -> void:
	if _is_on and _recorder.enter():
		_recorder.section.point(at)
		_recorder.leave()


func line(from: Vector3, to: Vector3) -> void:
	if _is_on and _recorder.enter():
		_recorder.section.line(from, to)
		_recorder.leave()


func arrow(from: Vector3, along: Vector3) -> void:
	if _is_on and _recorder.enter():
		_recorder.section.arrow(from, along)
		_recorder.leave()


func sphere(centre: Vector3, radius: float) -> void:
	if _is_on and _recorder.enter():
		_recorder.section.sphere(centre, radius)
		_recorder.leave()


## `a` and `b` are the ends of its axis.
func capsule(a: Vector3, b: Vector3, radius: float) -> void:
	if _is_on and _recorder.enter():
		_recorder.section.capsule(a, b, radius)
		_recorder.leave()


func box(centre: Vector3, turn: Quaternion, half_size: Vector3) -> void:
	if _is_on and _recorder.enter():
		_recorder.section.box(centre, turn, half_size)
		_recorder.leave()


## Words at a place.
func label(at: Vector3, text: String) -> void:
	if _is_on and _recorder.enter():
		_recorder.section.label(at, text)
		_recorder.leave()


## Returns whether the game may choose where its frames go.
func _switch_on() -> bool:
	if not OS.is_debug_build() or _replay != null:
		return false
	if not _is_on:
		_recorder = Recorder.new()
		_outlets = Outlets.new(_recorder)
		_live = Live.new(_recorder, _outlets)
		add_child(_live)
		_is_on = true
	return true


static func _name_of(collider: Variant) -> String:
	if is_instance_valid(collider) and collider is Node:
		return collider.name
	return ""
