extends Node3D
## Runs until a slider has changed, and for one frame more.

var _frames: int = 0


func _ready() -> void:
	Quarterstep.connect_live()


func _process(_delta: float) -> void:
	Quarterstep.frame(_frames / 60.0)
	_frames += 1
	var speed: float = Quarterstep.tune("walk.speed", 5, 0, 10)
	Quarterstep.actor("player")
	Quarterstep.position(Vector3.ZERO)
	Quarterstep.number("speed", speed)
	if speed != 5.0 or _frames > 5000:
		get_tree().quit()
