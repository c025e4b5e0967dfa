# SPDX-License-Identifier: MIT OR Apache-2.0
extends Logger
## What the game prints, and its errors, as log lines. Godot calls it from any thread.

const Recorder = preload("../stream/recorder.gd")
const Section = preload("../stream/section.gd")

## In one frame.
const MOST_LINES: int = 50

## The first error that kept a script from loading.
var load_error: String = ""

var _recorder: Recorder
var _lines: int = 0


func _init(recorder: Recorder) -> void:
	_recorder = recorder


func begin_frame() -> void:
	_lines = 0


func _log_message(message: String, is_error: bool) -> void:
	_write(Section.Level.WARNING if is_error else Section.Level.NOTE, message.strip_edges())


func _log_error(
	function: String,
	file: String,
	line: int,
	code: String,
	rationale: String,
	_notifies_editor: bool,
	type: int,
	backtraces: Array[ScriptBacktrace]
) -> void:
	var words: String = code if rationale.is_empty() else rationale
	var place: String = "%s:%d: " % [file, line] if file.begins_with("res://") else ""
	for backtrace: ScriptBacktrace in backtraces:
		if place.is_empty() and not backtrace.is_empty():
			place = "%s:%d: " % [backtrace.get_frame_file(0), backtrace.get_frame_line(0)]
	words = place.trim_prefix("res://") + words
	if function == "GDScript::reload" and type == ERROR_TYPE_SCRIPT and load_error.is_empty():
		load_error = words

	# The engine's own errors are often only about having no window, so they are no findings.
	var is_the_games: bool = type == ERROR_TYPE_SCRIPT or function.ends_with("push_error")
	_write(Section.Level.ERROR if is_the_games else Section.Level.WARNING, words)


func _write(level: int, text: String) -> void:
	if not _recorder.enter():
		return
	_lines += 1
	if _lines <= MOST_LINES or (level == Section.Level.ERROR and _lines <= 10 * MOST_LINES):
		_recorder.section.log_line(level, text)
	_recorder.leave()
