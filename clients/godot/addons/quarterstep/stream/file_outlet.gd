# SPDX-License-Identifier: MIT OR Apache-2.0
extends "outlet.gd"
## Writes a recording.

var _file: FileAccess


## `earlier` are frames to begin with.
func _init(catalog: Catalog, file: FileAccess, earlier: Array[Frame]) -> void:
	_catalog = catalog
	_file = file
	_frames = earlier
	_gaps.resize(earlier.size())
	_thread.start(_run)


func _run() -> void:
	var is_last: bool = false
	while not is_last:
		OS.delay_msec(NAP_MSEC)
		is_last = _should_end()
		var bytes: PackedByteArray = _drain()
		if bytes.is_empty():
			continue
		if not _file.store_buffer(bytes):
			push_warning("Quarterstep cannot write the rest of %s." % _file.get_path())
			break
		# A game that crashes then loses only its last moment.
		_file.flush()
	_file.close()
