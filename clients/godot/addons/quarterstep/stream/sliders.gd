# SPDX-License-Identifier: MIT OR Apache-2.0
extends RefCounted
## The numbers that Quarterstep can change. Any thread may call it.

enum Kind { NUMBER, WHOLE, SWITCH }

const Catalog = preload("catalog.gd")
const Wire = preload("wire.gd")

const MOST: int = 1000

## A `TUNED` record for each slider that has ever changed.
var all_tuned: PackedByteArray = []

var _catalog: Catalog
var _lock: Mutex = Mutex.new()
var _sliders: Dictionary[String, Setting] = {}
var _requested: Dictionary[String, float] = {}
var _tuned: Dictionary[String, float] = {}


class Setting:
	var key: String
	var doc: String
	var kind: Kind
	var default: float
	var least: float
	var greatest: float

	func fitted(amount: float) -> float:
		return clampf(amount if kind == Kind.NUMBER else roundf(amount), least, greatest)


func _init(catalog: Catalog) -> void:
	_catalog = catalog


## Returns its present value. Only the first call for a key declares it.
func declare(
	key: String, doc: String, kind: Kind, default: float, least: float, greatest: float
) -> float:
	_lock.lock()
	var is_sound: bool = is_finite(default + least + greatest) and least < greatest
	if not _sliders.has(key) and _sliders.size() < MOST and is_sound:
		var slider: Setting = Setting.new()
		slider.key = key
		slider.doc = doc
		slider.kind = kind
		slider.default = default
		slider.least = minf(least, default)
		slider.greatest = maxf(greatest, default)
		_add(slider)
	var present: float = _tuned.get(key, default)
	_lock.unlock()
	return present


func declared() -> Array[Setting]:
	_lock.lock()
	var all: Array[Setting] = _sliders.values()
	_lock.unlock()
	return all


## It takes effect when the next frame begins.
func request(key: String, amount: float) -> void:
	_lock.lock()
	if _sliders.has(key) and is_finite(amount):
		_requested[key] = _sliders[key].fitted(amount)
	_lock.unlock()


## It takes effect at once, even if the key is declared only later.
func force(key: String, amount: float) -> void:
	_lock.lock()
	_tuned[key] = amount
	_lock.unlock()


## Puts the requests into effect, and returns them.
func begin_frame() -> Dictionary[String, float]:
	var changes: Dictionary[String, float] = {}
	_lock.lock()
	if not _requested.is_empty():
		changes = _requested
		_requested = {}
		_tuned.merge(changes, true)
		all_tuned = as_records(_tuned)
	_lock.unlock()
	return changes


func as_records(values: Dictionary[String, float]) -> PackedByteArray:
	var wire: Wire = Wire.new()
	for key: String in values:
		wire.put_head(Wire.Tag.TUNED, 12)
		wire.put_u32(_catalog.id(key))
		wire.put_double(values[key])
	return wire.data_array


func _add(slider: Setting) -> void:
	_sliders[slider.key] = slider
	var wire: Wire = Wire.new()
	wire.put_head(Wire.Tag.TUNE, 33)
	wire.put_u32(_catalog.id(slider.key))
	wire.put_u32(_catalog.id(slider.doc))
	wire.put_u8(slider.kind)
	wire.put_double(slider.default)
	wire.put_double(slider.least)
	wire.put_double(slider.greatest)
	_catalog.add(wire)
