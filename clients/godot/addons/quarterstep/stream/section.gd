# gdlint: disable=max-public-methods
# SPDX-License-Identifier: MIT OR Apache-2.0
extends "wire.gd"
## What one thread writes during one frame.

enum Tone { USUAL, WHITE, GREY, DARK, BLUE, GREEN, YELLOW, ORANGE, RED, PINK }
enum Level { NOTE, WARNING, ERROR }

const Catalog = preload("catalog.gd")

var _catalog: Catalog
## The catalog's ids again, which can be read with no lock.
var _ids: Dictionary[String, int] = {}


func _init(catalog: Catalog) -> void:
	_catalog = catalog


func actor(actor_name: String) -> void:
	put_head(Tag.ACTOR, 4)
	_put_name(actor_name)


func place(channel: String, at: Vector3) -> void:
	put_head(Tag.POSITION, 28)
	_put_name(channel)
	put_place(at)


func rotation(turn: Quaternion) -> void:
	put_head(Tag.ROTATION, 16)
	put_quaternion(turn)


func number(channel: String, amount: float) -> void:
	put_head(Tag.NUMBER, 8)
	_put_name(channel)
	put_float(amount)


func vector(channel: String, amount: Vector3) -> void:
	put_head(Tag.VECTOR, 16)
	_put_name(channel)
	put_vector(amount)


func state(channel: String, word: String) -> void:
	put_head(Tag.STATE, 8)
	_put_name(channel)
	_put_name(word)


func push(title: String) -> void:
	put_head(Tag.PUSH, 4)
	_put_name(title)


func pop() -> void:
	put_head(Tag.POP, 0)


func value(title: String, amount: Variant) -> void:
	match typeof(amount):
		TYPE_FLOAT, TYPE_INT:
			put_head(Tag.VALUE, 8)
			_put_name(title)
			put_float(amount)
		TYPE_VECTOR3, TYPE_VECTOR3I:
			put_head(Tag.VECTOR_VALUE, 16)
			_put_name(title)
			put_vector(amount)
		_:
			var words: PackedByteArray = utf8(str(amount))
			put_head(Tag.TEXT_VALUE, 4 + words.size())
			_put_name(title)
			put_data(words)


func summary(text: String, tone: int) -> void:
	_put_words(Tag.SUMMARY, tone, text)


func log_line(level: int, text: String) -> void:
	_put_words(Tag.LOG, level, text)


## `hit` is empty for a miss. Otherwise it has `position` and `normal`.
func cast(
	title: String, from: Vector3, to: Vector3, radius: float, hit: Dictionary, object: String
) -> void:
	put_head(Tag.CAST, 61)
	_put_name(title)
	_put_name(object)
	put_vector(from)
	put_vector(to)
	put_float(radius)
	put_u8(0 if hit.is_empty() else 1)
	put_vector(hit.get("position", to))
	put_vector(hit.get("normal", Vector3.ZERO))


func style(tone: int, is_solid: bool) -> void:
	put_head(Tag.STYLE, 2)
	put_u8(tone)
	put_u8(int(is_solid))


func point(at: Vector3) -> void:
	put_head(Tag.POINT, 12)
	put_vector(at)


func line(from: Vector3, to: Vector3) -> void:
	put_head(Tag.LINE, 24)
	put_vector(from)
	put_vector(to)


func arrow(from: Vector3, along: Vector3) -> void:
	put_head(Tag.ARROW, 24)
	put_vector(from)
	put_vector(along)


func sphere(centre: Vector3, radius: float) -> void:
	put_head(Tag.SPHERE, 16)
	put_vector(centre)
	put_float(radius)


func capsule(a: Vector3, b: Vector3, radius: float) -> void:
	put_head(Tag.CAPSULE, 28)
	put_vector(a)
	put_vector(b)
	put_float(radius)


func box(centre: Vector3, turn: Quaternion, half_size: Vector3) -> void:
	put_head(Tag.BOX, 40)
	put_vector(centre)
	put_quaternion(turn)
	put_vector(half_size)


func label(at: Vector3, text: String) -> void:
	var words: PackedByteArray = utf8(text)
	put_head(Tag.LABEL, 12 + words.size())
	put_vector(at)
	put_data(words)


func show_mesh(mesh: int, world_from_mesh: Transform3D) -> void:
	put_head(Tag.SHOW_MESH, 52)
	put_u32(mesh)
	put_basis(world_from_mesh.basis)
	put_vector(world_from_mesh.origin)


func _put_name(text: String) -> void:
	var id: int = _ids.get(text, -1)
	if id < 0:
		id = _catalog.id(text)
		if id > 0:
			_ids[text] = id
	put_u32(id)


func _put_words(tag: int, first: int, text: String) -> void:
	var words: PackedByteArray = utf8(text)
	put_head(tag, 1 + words.size())
	put_u8(first)
	put_data(words)
