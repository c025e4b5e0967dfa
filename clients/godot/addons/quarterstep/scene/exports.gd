# SPDX-License-Identifier: MIT OR Apache-2.0
extends RefCounted
## A node's `@export` variables, as sliders.

const Names = preload("names.gd")

const EXPORTED: int = PROPERTY_USAGE_SCRIPT_VARIABLE | PROPERTY_USAGE_EDITOR
## How deep resources within resources are followed.
const MOST_DEPTH: int = 3
## No scene file holds a larger number.
const WIDEST: float = 1e6
## A range that must be guessed reaches at least this many times the value.
const HEADROOM: float = 5.0
## Comments, then annotations on lines of their own, and then the variable's line.
const DECLARATION: String = (
	r"(?m)((?:^##.*\n)*)(?:^@(?!.*\bvar\s).*\n)*" + r"^(?:@.*[ \t])?var\s+%s\b(?:.*?##(.*))?"
)
const KINDS: Dictionary[int, String] = {
	TYPE_FLOAT: "number",
	TYPE_INT: "whole",
	TYPE_BOOL: "switch",
	TYPE_VECTOR2: "Vector2",
	TYPE_VECTOR2I: "Vector2i",
	TYPE_VECTOR3: "Vector3",
	TYPE_VECTOR3I: "Vector3i",
}


class Export:
	## Under its node's name, such as `speed` or `stats.speed`.
	var key: String
	## From its node, for `set_indexed`.
	var property: String
	## The node, or a resource of it.
	var holder: Object
	## One of `KINDS`, or `choice`.
	var kind: String
	var default: Variant
	## A vector's numbers, or the one number. A choice has its index.
	var numbers: Array[float]
	var least: float = 0.0
	var greatest: float = 1.0
	## Each choice's value, by its name.
	var choices: Dictionary
	var unit: String
	var doc: String


static func has_any(node: Node) -> bool:
	var script: Script = node.get_script()
	if script == null:
		return false
	for property: Dictionary in script.get_script_property_list():
		if property["usage"] & EXPORTED == EXPORTED:
			return true
	return false


static func of(node: Node) -> Array[Export]:
	var found: Array[Export] = []
	_gather(node, "", "", found)
	return found


static func _gather(holder: Object, key: String, path: String, found: Array[Export]) -> void:
	if holder.get_script() == null or path.count(":") > MOST_DEPTH:
		return
	var taken: Dictionary = {}
	for property: Dictionary in holder.get_property_list():
		if property["usage"] & EXPORTED != EXPORTED:
			continue
		var variable: String = property["name"]
		var word: String = Names.unused(Names.word(variable, "value"), taken)
		taken[word] = true
		var default: Variant = holder.get(variable)
		if default is Resource:
			_gather(default, key + word + ".", path + variable + ":", found)
			continue
		var export: Export = Export.new()
		export.key = key + word
		export.property = path + variable
		export.holder = holder
		export.default = default
		if _read_choices(export, property) or _read_numbers(export, property):
			export.doc = _doc(holder.get_script(), variable)
			found.append(export)


static func _read_choices(export: Export, property: Dictionary) -> bool:
	if property["hint"] != PROPERTY_HINT_ENUM:
		return false
	var next: int = 0
	for option: String in (property["hint_string"] as String).split(",", false):
		if export.default is not int:
			export.choices[option] = option
			continue
		if option.contains(":"):
			next = option.get_slice(":", 1).to_int()
		export.choices[option.get_slice(":", 0)] = next
		next += 1
	var present: Variant = export.default if export.default is int else str(export.default)
	export.kind = "choice"
	export.numbers = [export.choices.values().find(present)]
	export.greatest = export.choices.size() - 1
	return export.numbers[0] >= 0 and export.choices.size() > 1


static func _read_numbers(export: Export, property: Dictionary) -> bool:
	var type: int = typeof(export.default)
	var hint: int = property["hint"]
	# Other hints are for flags, layers and the like.
	var is_plain: bool = type != TYPE_INT or hint in [PROPERTY_HINT_NONE, PROPERTY_HINT_RANGE]
	if not KINDS.has(type) or not is_plain:
		return false
	export.kind = KINDS[type]
	export.numbers = []
	if export.kind.begins_with("Vector"):
		for axis: int in export.kind[6].to_int():
			export.numbers.append(export.default[axis])
	else:
		export.numbers.append(float(export.default))
	for number: float in export.numbers:
		if not absf(number) <= WIDEST:
			return false
	if type != TYPE_BOOL:
		_guess_range(export)
		_read_hint(export, hint, (property["hint_string"] as String).split(","))
	return true


static func _guess_range(export: Export) -> void:
	var largest: float = maxf(export.numbers.max(), -export.numbers.min())
	var reach: float = _round_up(HEADROOM * largest) if largest > 0.0 else 10.0
	var is_signed: bool = export.numbers.size() > 1 or largest == 0.0
	export.least = -reach if is_signed or export.numbers[0] < 0.0 else 0.0
	export.greatest = reach if is_signed or export.numbers[0] > 0.0 else 0.0


static func _read_hint(export: Export, hint: int, parts: PackedStringArray) -> void:
	for part: String in parts:
		if part.begins_with("suffix:"):
			export.unit = part.trim_prefix("suffix:")
	if "degrees" in parts:
		export.unit = "deg"
	if hint != PROPERTY_HINT_RANGE or parts.size() < 2:
		return
	var least: float = parts[0].to_float()
	var greatest: float = parts[1].to_float()
	if not least < greatest:
		return
	# The inspector shows such a value, and its range, in degrees.
	if "radians_as_degrees" in parts:
		export.unit = "rad"
		least = deg_to_rad(least)
		greatest = deg_to_rad(greatest)
	var span: float = greatest - least
	if "or_less" in parts:
		least = minf(export.least, least - span)
	if "or_greater" in parts:
		greatest = maxf(export.greatest, greatest + span)
	export.least = minf(maxf(least, -WIDEST), export.numbers.min())
	export.greatest = maxf(minf(greatest, WIDEST), export.numbers.max())


## To 1, 2 or 5 times a power of ten.
static func _round_up(number: float) -> float:
	var exponent: int = floori(log(number) / log(10.0))
	for factor: int in [1, 2, 5, 10]:
		var rounded: float = ("%de%d" % [factor, exponent]).to_float()
		if rounded >= number:
			return minf(rounded, WIDEST)
	return number


## Its `##` comment.
static func _doc(script: Script, variable: String) -> String:
	var declaration: RegEx = RegEx.create_from_string(DECLARATION % variable)
	while script != null:
		var found: RegExMatch = declaration.search(script.source_code)
		if found != null:
			var comment: String = found.get_string(1) + found.get_string(2)
			comment = comment.replace("##", " ").replace("\n", " ").replace("\r", " ")
			return " ".join(comment.split(" ", false))
		script = script.get_base_script()
	return ""
