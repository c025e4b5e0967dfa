# SPDX-License-Identifier: MIT OR Apache-2.0
extends "outlet.gd"
## The live link: sends frames to Quarterstep, and takes sliders' values from it.

const Sliders = preload("sliders.gd")

const RETRY_MSEC: int = 500
## How long `close` may wait for a listener that does not read.
const CLOSING_MSEC: int = 1000
const CHUNK_BYTES: int = 1 << 18
## No record from Quarterstep is nearly as long.
const MOST_RECEIVED_BYTES: int = 1 << 20

var _sliders: Sliders
var _port: int
var _peer: StreamPeerTCP
var _received: PackedByteArray
var _deadline: int = 0


func _init(catalog: Catalog, sliders: Sliders, port: int) -> void:
	_catalog = catalog
	_sliders = sliders
	_port = port
	_thread.start(_run)


func _run() -> void:
	while true:
		_peer = StreamPeerTCP.new()
		_received = []
		if _connect():
			_serve()
		_peer.disconnect_from_host()
		_start_again()
		var retry: int = Time.get_ticks_msec() + RETRY_MSEC
		while Time.get_ticks_msec() < retry:
			if _should_end():
				return
			OS.delay_msec(NAP_MSEC)


func _connect() -> bool:
	if _peer.connect_to_host("127.0.0.1", _port) != OK:
		return false
	while _status() == StreamPeerTCP.STATUS_CONNECTING and not _is_out_of_time():
		OS.delay_msec(1)
	if _status() != StreamPeerTCP.STATUS_CONNECTED:
		return false
	_peer.set_no_delay(true)
	return true


func _serve() -> void:
	var is_last: bool = false
	while not is_last:
		OS.delay_msec(NAP_MSEC)
		is_last = _should_end()
		if not _receive() or not _send(_drain()):
			return
	# A socket that is closed with bytes unread is reset, and may lose what it was sending.
	OS.delay_msec(10 * NAP_MSEC)
	_receive()


func _send(bytes: PackedByteArray) -> bool:
	var sent: int = 0
	while sent < bytes.size():
		var result: Array = _peer.put_partial_data(bytes.slice(sent, sent + CHUNK_BYTES))
		if result[0] != OK or _is_out_of_time() or not _receive():
			return false
		sent += result[1]
		if result[1] == 0:
			OS.delay_msec(NAP_MSEC)
	return true


## Returns whether the link is still up.
func _receive() -> bool:
	if _status() != StreamPeerTCP.STATUS_CONNECTED:
		return false
	var waiting: int = mini(_peer.get_available_bytes(), CHUNK_BYTES)
	if waiting > 0:
		_received.append_array(_peer.get_partial_data(waiting)[1])
	while _received.size() >= 2:
		var start: int = 6 if _received[1] == Wire.LONG else 2
		if _received.size() < start:
			break
		var end: int = start + (_received[1] if start == 2 else _received.decode_u32(2))
		if _received.size() < end:
			break
		if _received[0] == Wire.Tag.SET and end - start >= 8:
			var key: String = _received.slice(start + 8, end).get_string_from_utf8()
			_sliders.request(key, _received.decode_double(start))
		_received = _received.slice(end)
	return _received.size() < MOST_RECEIVED_BYTES


func _status() -> StreamPeerTCP.Status:
	_peer.poll()
	return _peer.get_status()


func _is_out_of_time() -> bool:
	if _deadline == 0 and _should_end():
		_deadline = Time.get_ticks_msec() + CLOSING_MSEC
	return _deadline > 0 and Time.get_ticks_msec() > _deadline
