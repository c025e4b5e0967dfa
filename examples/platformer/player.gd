extends CharacterBody3D
## Runs and jumps. It knows nothing of Quarterstep.

## How fast it runs.
@export_range(0.0, 12.0, 0.1, "suffix:m/s") var speed: float = 5.0
## How quickly it gets up to speed, and stops.
@export_range(1.0, 100.0, 0.5, "suffix:m/s^2") var acceleration: float = 40.0
## How fast it leaves the ground. More goes higher and further.
@export_range(0.0, 16.0, 0.1, "suffix:m/s") var jump_speed: float = 6.0
## More makes a shorter, heavier jump.
@export_range(1.0, 60.0, 0.5, "suffix:m/s^2") var gravity: float = 20.0
## For how long after it leaves an edge it can still jump.
@export_range(0.0, 0.5, 0.01, "suffix:s") var coyote_time: float = 0.1

var air_time: float = 0.0
var jumps: int = 0


func _physics_process(delta: float) -> void:
	var stick: Vector2 = Input.get_vector("move_left", "move_right", "move_forward", "move_back")
	var run: Vector2 = Vector2(velocity.x, velocity.z)
	run = run.move_toward(stick * speed, acceleration * delta)
	velocity = Vector3(run.x, velocity.y - gravity * delta, run.y)

	air_time = 0.0 if is_on_floor() else air_time + delta
	if Input.is_action_just_pressed("jump") and air_time <= coyote_time and velocity.y <= 0.0:
		velocity.y = jump_speed
		jumps += 1
	move_and_slide()
