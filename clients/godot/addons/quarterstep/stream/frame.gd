# SPDX-License-Identifier: MIT OR Apache-2.0
extends RefCounted
## One finished frame. Outlets share it, so nothing changes it.

const Wire = preload("wire.gd")

var seconds: float
var records: PackedByteArray
## `TUNED` records: of the sliders that changed just before it, and of all that ever have.
var newly_tuned: PackedByteArray
var all_tuned: PackedByteArray
var dropped_records: int


## `is_first` is for the first frame of a stream, and `lost` counts those dropped just before it.
func write(wire: Wire, is_first: bool, lost: int) -> void:
	var tuned: PackedByteArray = all_tuned if is_first or lost > 0 else newly_tuned
	var has_drops: bool = lost > 0 or dropped_records > 0
	wire.put_head(Wire.Tag.FRAME, 8 + tuned.size() + records.size() + (10 if has_drops else 0))
	wire.put_double(seconds)
	if has_drops:
		wire.put_head(Wire.Tag.DROPPED, 8)
		wire.put_u32(lost)
		wire.put_u32(dropped_records)
	wire.put_data(tuned)
	wire.put_data(records)
