extends Node3D
## The frames that every client records.


func _ready() -> void:
	Quarterstep.record(OS.get_cmdline_user_args()[0])
	for i: int in 120:
		Quarterstep.frame(i / 60.0)
		var speed: float = Quarterstep.tune("walk.speed", 5, 0, 10)
		Quarterstep.actor("player")
		Quarterstep.position(Vector3(0.25 * i, 1, -0.125 * i))
		Quarterstep.number("rope", 0.5 * i)
		Quarterstep.number("speed", speed)
		Quarterstep.vector("velocity", Vector3(15, 0, -7.5))
		Quarterstep.state("mode", "ground" if i < 60 else "swing")
		Quarterstep.push("Find anchor")
		Quarterstep.value("distance", i)
		Quarterstep.line(Vector3(0.25 * i, 1, 0), Vector3(0, 5, 0))
		Quarterstep.pop()
		if i == 30:
			Quarterstep.log_note("jumped")
		if i >= 40 and i < 80:
			Quarterstep.actor("drone")
			Quarterstep.position(Vector3(0, 3, 0.5 * i))
	Quarterstep.close()
	get_tree().quit()
