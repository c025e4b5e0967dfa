# SPDX-License-Identifier: MIT OR Apache-2.0
extends StreamPeerBuffer
## Bytes in Quarterstep's stream format. Each record is a tag, a length and a body.

enum Tag {
	GAME = 1,
	TEXT = 2,
	MESH = 3,
	LEVEL = 4,
	TUNE = 5,
	UNIT = 6,
	FRAME = 7,
	SECTION = 16,
	ACTOR = 17,
	POSITION = 18,
	ROTATION = 19,
	NUMBER = 20,
	VECTOR = 21,
	STATE = 22,
	PUSH = 32,
	POP = 33,
	VALUE = 34,
	VECTOR_VALUE = 35,
	TEXT_VALUE = 36,
	SUMMARY = 37,
	CAST = 38,
	LOG = 39,
	STYLE = 48,
	POINT = 49,
	LINE = 50,
	ARROW = 51,
	SPHERE = 52,
	CAPSULE = 53,
	BOX = 54,
	LABEL = 55,
	SHOW_MESH = 56,
	TUNED = 64,
	DROPPED = 65,
	SET = 128,
}

const VERSION: int = 1
## A length byte with this value is followed by the real length.
const LONG: int = 255
const MOST_LETTERS: int = 4096


static func utf8(text: String) -> PackedByteArray:
	return text.left(MOST_LETTERS).to_utf8_buffer()


func put_opening() -> void:
	put_data("QREC".to_ascii_buffer())
	put_u32(VERSION)


func put_head(tag: int, length: int) -> void:
	if length < LONG:
		put_u16(tag | length << 8)
		return
	put_u16(tag | LONG << 8)
	put_u32(length)


func put_vector(vector: Vector3) -> void:
	put_float(vector.x)
	put_float(vector.y)
	put_float(vector.z)


func put_place(place: Vector3) -> void:
	put_double(place.x)
	put_double(place.y)
	put_double(place.z)


func put_quaternion(turn: Quaternion) -> void:
	put_float(turn.x)
	put_float(turn.y)
	put_float(turn.z)
	put_float(turn.w)


func put_basis(basis: Basis) -> void:
	put_vector(basis.x)
	put_vector(basis.y)
	put_vector(basis.z)
