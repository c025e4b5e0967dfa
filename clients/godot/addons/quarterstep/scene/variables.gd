# SPDX-License-Identifier: MIT OR Apache-2.0
extends RefCounted
## A script's plain variables, as channels of an actor.

const Section = preload("../stream/section.gd")

const MOST_VARIABLES: int = 48
## A text with more values than this is no state.
const MOST_WORDS: int = 64
## The channels that a body has of its own.
const TAKEN: PackedStringArray = ["position", "velocity", "contact", "feet", "passed_through"]

var _variables: Array[Variable] = []
## By channel, and shared by all actors. A channel keeps the kind of its first value.
var _kinds: Dictionary[String, int]
var _words: Dictionary[String, Dictionary]


class Variable:
	var node: Node
	var property: StringName
	var channel: String
	var whole_name: String
	## The names of an enum's values.
	var choices: Dictionary
	## The type that it had when it was last written.
	var type: int = -1


func _init(kinds: Dictionary[String, int], words: Dictionary[String, Dictionary]) -> void:
	_kinds = kinds
	_words = words


func add(node: Node, actor: String, prefix: String, with_exported: bool) -> void:
	if node.get_script() == null:
		return
	for property: Dictionary in node.get_property_list():
		var usage: int = property["usage"]
		if not usage & PROPERTY_USAGE_SCRIPT_VARIABLE or _variables.size() >= MOST_VARIABLES:
			continue
		var channel: String = prefix + property["name"]
		if channel in TAKEN or (usage & PROPERTY_USAGE_EDITOR and not with_exported):
			continue
		if not _can_plot(property) or _has_getter(node, property["name"]):
			continue
		var variable: Variable = Variable.new()
		variable.node = node
		variable.property = property["name"]
		variable.channel = channel
		variable.whole_name = actor + "." + channel
		variable.choices = _choices(node.get_script(), property)
		_variables.append(variable)


func write(out: Section) -> void:
	for variable: Variable in _variables:
		if not is_instance_valid(variable.node):
			continue
		var amount: Variant = variable.node.get(variable.property)
		var type: int = typeof(amount)
		if type != variable.type and not _accept(variable, type):
			continue
		# INF is a common start for a variable, and would end the take.
		if type == TYPE_FLOAT:
			if absf(amount) < 1e38:
				out.number(variable.channel, amount)
		elif type == TYPE_BOOL or (type == TYPE_INT and variable.choices.is_empty()):
			out.number(variable.channel, float(amount))
		elif type == TYPE_VECTOR3:
			if (amount as Vector3).is_finite():
				out.vector(variable.channel, amount)
		elif type == TYPE_VECTOR2:
			if (amount as Vector2).is_finite():
				out.vector(variable.channel, Vector3(amount.x, amount.y, 0.0))
		else:
			_write_word(out, variable, amount)


## A node counts only as the present state of a state machine.
static func _can_plot(property: Dictionary) -> bool:
	if property["type"] == TYPE_OBJECT:
		return (property["name"] as String).to_lower().ends_with("state")
	return property["type"] == TYPE_NIL or _kind_of(property["type"]) != TYPE_NIL


## A getter is the game's code, and calling it could change the game.
static func _has_getter(node: Node, property: String) -> bool:
	return node.has_method("@%s_getter" % property)


static func _kind_of(type: int) -> int:
	match type:
		TYPE_FLOAT, TYPE_INT, TYPE_BOOL:
			return TYPE_FLOAT
		TYPE_VECTOR2, TYPE_VECTOR3:
			return TYPE_VECTOR3
		TYPE_STRING, TYPE_STRING_NAME, TYPE_OBJECT:
			return TYPE_STRING
	return TYPE_NIL


static func _choices(script: Script, property: Dictionary) -> Dictionary:
	var enum_name: String = (property["class_name"] as String).get_extension()
	while script != null and property["usage"] & PROPERTY_USAGE_CLASS_IS_ENUM:
		var constant: Variant = script.get_script_constant_map().get(enum_name)
		if constant is Dictionary:
			return constant
		script = script.get_base_script()
	return {}


func _accept(variable: Variable, type: int) -> bool:
	var kind: int = _kind_of(type) if variable.choices.is_empty() else TYPE_STRING
	if type == TYPE_OBJECT and not variable.channel.to_lower().ends_with("state"):
		return false
	if kind == TYPE_NIL or _kinds.get_or_add(variable.whole_name, kind) != kind:
		return false
	variable.type = type
	return true


func _write_word(out: Section, variable: Variable, amount: Variant) -> void:
	var word: String = ""
	if variable.type == TYPE_INT:
		var choice: Variant = variable.choices.find_key(amount)
		word = str(amount if choice == null else choice)
	elif variable.type != TYPE_OBJECT:
		word = amount
	elif is_instance_valid(amount) and amount is Node:
		word = amount.name
	var seen: Dictionary = _words.get_or_add(variable.whole_name, {})
	if not word.is_empty() and (seen.has(word) or seen.size() < MOST_WORDS):
		seen[word] = true
		out.state(variable.channel, word)
