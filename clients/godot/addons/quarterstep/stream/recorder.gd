# SPDX-License-Identifier: MIT OR Apache-2.0
extends RefCounted
## Gathers what all threads write during a frame.

## It is emitted between two frames, on the thread that ends them.
signal slider_changed(key: String, amount: float)

const Catalog = preload("catalog.gd")
const Frame = preload("frame.gd")
const Section = preload("section.gd")
const Sliders = preload("sliders.gd")

## For one thread in one frame.
const MOST_BYTES: int = 4 << 20

var catalog: Catalog
var sliders: Sliders
## The calling thread's, between `enter` and `leave`.
var section: Section

var _lock: Mutex = Mutex.new()
var _sections: Dictionary[int, Section] = {}
var _dropped_records: int = 0
var _newly_tuned: PackedByteArray = []


func _init() -> void:
	catalog = Catalog.new(ProjectSettings.get_setting("application/config/name", ""))
	sliders = Sliders.new(catalog)


## If it returns true, write one record to `section` and then call `leave`.
func enter() -> bool:
	var thread: int = OS.get_thread_caller_id()
	_lock.lock()
	section = _sections.get(thread)
	if section == null:
		section = Section.new(catalog)
		_sections[thread] = section
	if section.get_size() < MOST_BYTES:
		return true
	_dropped_records += 1
	_lock.unlock()
	return false


func leave() -> void:
	_lock.unlock()


## Ends a frame and begins the next. `seen` is what the watcher saw, and comes first.
func end_frame(seconds: float, seen: PackedByteArray) -> Frame:
	var frame: Frame = Frame.new()
	frame.seconds = seconds
	frame.records = seen
	_lock.lock()
	for thread: int in _sections.keys():
		var own: Section = _sections[thread]
		if own.get_size() == 0:
			# Its thread may have ended.
			_sections.erase(thread)
			continue
		if not frame.records.is_empty():
			frame.records.append_array([Section.Tag.SECTION, 0])
		frame.records.append_array(own.data_array)
		own.clear()
	frame.dropped_records = _dropped_records
	_dropped_records = 0

	frame.newly_tuned = _newly_tuned
	frame.all_tuned = sliders.all_tuned
	var changes: Dictionary[String, float] = sliders.begin_frame()
	_newly_tuned = PackedByteArray() if changes.is_empty() else sliders.as_records(changes)
	_lock.unlock()

	for key: String in changes:
		slider_changed.emit(key, changes[key])
	return frame
