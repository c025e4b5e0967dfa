# SPDX-License-Identifier: MIT OR Apache-2.0
extends RefCounted
## The socket to the Quarterstep that started this process. Every call waits.

## Records that only a replay sends, among those of its stream.
enum Tag { HELLO = 200, SURVEY = 201, HELD = 202, QUIT = 203 }

const Wire = preload("../stream/wire.gd")

## It holds a port on this machine and a password.
const VARIABLE: String = "QUARTERSTEP_REPLAY"
## Of the messages in this folder.
const VERSION: int = 1

var _peer: StreamPeerTCP = StreamPeerTCP.new()
var _lifeline: Thread = Thread.new()


## Ends the process at once. The game's own way out may be slow, or refused.
static func end_process() -> void:
	OS.kill(OS.get_process_id())


func _init() -> void:
	var address: PackedStringArray = OS.get_environment(VARIABLE).split(":")
	OS.unset_environment(VARIABLE)
	_lifeline.start(_end_with_quarterstep)
	_peer.connect_to_host("127.0.0.1", address[0].to_int())
	while _peer.poll() == OK and _peer.get_status() == StreamPeerTCP.STATUS_CONNECTING:
		OS.delay_usec(200)
	_peer.set_no_delay(true)
	send_json(Tag.HELLO, {"version": VERSION, "password": address[-1]})


func send(bytes: PackedByteArray) -> void:
	if _peer.put_data(bytes) != OK:
		end_process()


func send_record(tag: Tag, body: PackedByteArray) -> void:
	var wire: Wire = Wire.new()
	wire.put_head(tag, body.size())
	wire.put_data(body)
	send(wire.data_array)


func send_json(tag: Tag, facts: Dictionary) -> void:
	send_record(tag, JSON.stringify(facts, "", false, true).to_utf8_buffer())


## Each message comes after its length.
func receive() -> PackedByteArray:
	var length: int = _read(4).decode_u32(0)
	return _read(length) if length > 0 else PackedByteArray()


func _read(count: int) -> PackedByteArray:
	var result: Array = _peer.get_data(count)
	if result[0] != OK:
		end_process()
	return result[1]


## Nothing is written to the standard input, and it closes when Quarterstep ends. So even a game
## that hangs is not left behind.
static func _end_with_quarterstep() -> void:
	OS.read_buffer_from_stdin(1)
	end_process()
