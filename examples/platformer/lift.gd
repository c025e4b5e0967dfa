extends AnimatableBody3D
## Goes up and down.

## How high it goes.
@export_range(0.0, 5.0, 0.1, "suffix:m") var rise: float = 2.0
## How long it takes to go up and come back.
@export_range(1.0, 20.0, 0.1, "suffix:s") var period: float = 5.0

var _time: float = 0.0

@onready var _lowest: float = position.y


func _physics_process(delta: float) -> void:
	_time += delta
	position.y = _lowest + rise * (1.0 - cos(TAU * _time / period)) / 2.0
