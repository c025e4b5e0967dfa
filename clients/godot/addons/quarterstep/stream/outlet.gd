# SPDX-License-Identifier: MIT OR Apache-2.0
@abstract
extends RefCounted
## Somewhere that frames go. A thread of its own writes them, so the game never waits.

const Catalog = preload("catalog.gd")
const Frame = preload("frame.gd")
const Wire = preload("wire.gd")

## While this much waits to be written, new frames are dropped and counted.
const MOST_BYTES: int = 16 << 20
## What a frame costs besides its records.
const FRAME_BYTES: int = 256
const NAP_MSEC: int = 4

var _catalog: Catalog
var _thread: Thread = Thread.new()
var _lock: Mutex = Mutex.new()
var _frames: Array[Frame] = []
## For each of those, how many were dropped just before it.
var _gaps: Array[int] = []
var _bytes: int = 0
var _lost: int = 0
var _is_closing: bool = false

## These two are the thread's own: how much of the present stream it has made.
var _catalog_count: int = 0
var _has_frame: bool = false


func offer(frame: Frame) -> void:
	_lock.lock()
	if _bytes < MOST_BYTES:
		_frames.append(frame)
		_gaps.append(_lost)
		_bytes += FRAME_BYTES + frame.records.size()
		_lost = 0
	else:
		_lost += 1
	_lock.unlock()


## The thread writes what is left, and ends.
func finish() -> void:
	_lock.lock()
	_is_closing = true
	_lock.unlock()


func is_finished() -> bool:
	return not _thread.is_alive()


## Finishes, and waits for that.
func close() -> void:
	finish()
	if _thread.is_started():
		_thread.wait_to_finish()


@abstract func _run() -> void


func _should_end() -> bool:
	_lock.lock()
	var is_closing: bool = _is_closing
	_lock.unlock()
	return is_closing


## The bytes of all that has come since the last call.
func _drain() -> PackedByteArray:
	_lock.lock()
	var frames: Array[Frame] = _frames
	var gaps: Array[int] = _gaps
	_forget_frames()
	_lock.unlock()

	# The catalog is read after the frames, so it has every text that they use.
	var wire: Wire = Wire.new()
	if _catalog_count == 0:
		wire.put_opening()
	for record: PackedByteArray in _catalog.records_after(_catalog_count):
		wire.put_data(record)
		_catalog_count += 1
	for index: int in frames.size():
		frames[index].write(wire, not _has_frame, gaps[index])
		_has_frame = true
	return wire.data_array


## The next bytes begin a new stream.
func _start_again() -> void:
	_lock.lock()
	_forget_frames()
	_lost = 0
	_lock.unlock()
	_catalog_count = 0
	_has_frame = false


func _forget_frames() -> void:
	_frames = []
	_gaps = []
	_bytes = 0
