# SPDX-License-Identifier: MIT OR Apache-2.0
extends RefCounted
## Hands each frame to the file, to the live link, and to those that are kept for `save`.
## Any thread may call it.

const FileOutlet = preload("file_outlet.gd")
const Frame = preload("frame.gd")
const LinkOutlet = preload("link_outlet.gd")
const Outlet = preload("outlet.gd")
const Recorder = preload("recorder.gd")

const MOST_KEPT_BYTES: int = 64 << 20

var _recorder: Recorder
var _lock: Mutex = Mutex.new()
var _file: Outlet
var _link: Outlet
## They take no more frames, and may still be writing.
var _finishing: Array[Outlet] = []
var _kept: Array[Frame] = []
var _kept_bytes: int = 0
var _kept_seconds: float = 0.0


func _init(recorder: Recorder) -> void:
	_recorder = recorder


func record(path: String) -> Error:
	var file: FileAccess = FileAccess.open(path, FileAccess.WRITE)
	if file == null:
		return FileAccess.get_open_error()
	_lock.lock()
	if _file != null:
		_retire(_file)
	_file = FileOutlet.new(_recorder.catalog, file, [])
	_lock.unlock()
	return OK


func link(port: int) -> void:
	_lock.lock()
	if _link == null:
		_link = LinkOutlet.new(_recorder.catalog, _recorder.sliders, port)
	_lock.unlock()


func keep_last(seconds: float) -> void:
	_lock.lock()
	_kept_seconds = seconds
	_lock.unlock()


func save(path: String) -> Error:
	var file: FileAccess = FileAccess.open(path, FileAccess.WRITE)
	if file == null:
		return FileAccess.get_open_error()
	_lock.lock()
	_retire(FileOutlet.new(_recorder.catalog, file, _kept.duplicate()))
	_lock.unlock()
	return OK


func offer(frame: Frame) -> void:
	_lock.lock()
	if _file != null:
		_file.offer(frame)
	if _link != null:
		_link.offer(frame)
	if _kept_seconds > 0.0:
		_keep(frame)
	_lock.unlock()


## Waits until all is written.
func close() -> void:
	_lock.lock()
	for outlet: Outlet in _finishing + [_file, _link]:
		if outlet != null:
			outlet.close()
	_file = null
	_link = null
	_finishing = []
	_kept = []
	_kept_bytes = 0
	_kept_seconds = 0.0
	_lock.unlock()


func _keep(frame: Frame) -> void:
	_kept.append(frame)
	_kept_bytes += Outlet.FRAME_BYTES + frame.records.size()
	while _kept.size() > 1:
		var oldest: Frame = _kept[0]
		if frame.seconds - oldest.seconds <= _kept_seconds and _kept_bytes <= MOST_KEPT_BYTES:
			return
		_kept_bytes -= Outlet.FRAME_BYTES + oldest.records.size()
		_kept.pop_front()


func _retire(outlet: Outlet) -> void:
	outlet.finish()
	for earlier: Outlet in _finishing.duplicate():
		if earlier.is_finished():
			earlier.close()
			_finishing.erase(earlier)
	_finishing.append(outlet)
