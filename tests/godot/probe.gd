extends CharacterBody3D
## Shows what a game is given, and misbehaves when it is told to.

enum Fault { NONE, CLOCK, CRASH, QUIT, HANG, ERROR }
enum Mood { CALM, ANGRY }

const Stats = preload("stats.gd")

@export var fault: Fault = Fault.NONE
## How fast it goes.
@export_range(0.0, 4.0, 0.1, "suffix:m/s") var speed: float = 1.0
@export var lives: int = 3
@export var is_heavy: bool = false
@export var wind: Vector3 = Vector3(0.1, 0, 0)
@export var size: Vector2 = Vector2(1, 2)
@export_enum("Walk", "Run") var gait: String = "Walk"
@export var stats: Stats

var ticks: int = 0
var mood: Mood = Mood.CALM
var nearest: float = INF
var random: float = 0.0
var clock: float = 0.0
var is_just_pressed: bool = false
var is_just_pressed_in_process: bool = false
var strength: float = 0.0
var events: int = 0
var is_key_down: bool = false
var look: Vector2 = Vector2.ZERO
var power: float = 0.0
var speed_at_ready: float = 0.0


func _ready() -> void:
	randomize()
	random = randf()
	Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	speed_at_ready = speed


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("go on"):
		events += 1
		mood = Mood.ANGRY
	if event is InputEventMouseMotion and Input.get_mouse_mode() == Input.MOUSE_MODE_CAPTURED:
		look += event.relative


func _process(_delta: float) -> void:
	is_just_pressed_in_process = Input.is_action_just_pressed("go on")


func _physics_process(_delta: float) -> void:
	ticks += 1
	print("QREC \u0007\u00c8 on tick ", ticks)
	random += randf()
	power = stats.power
	is_just_pressed = Input.is_action_just_pressed("go on")
	strength = Input.get_action_strength("go on")
	is_key_down = Input.is_physical_key_pressed(KEY_SHIFT)
	velocity = Vector3(speed, 0, 0)
	move_and_slide()
	if ticks == 20:
		var ball: RigidBody3D = RigidBody3D.new()
		ball.name = "Ball"
		get_parent().add_child(ball)
	if ticks == 25:
		get_node("../Ball").queue_free()
	if ticks == 30:
		_misbehave()


func _misbehave() -> void:
	match fault:
		Fault.CLOCK:
			clock = Time.get_ticks_usec()
		Fault.CRASH:
			OS.crash("on purpose")
		Fault.QUIT:
			get_tree().quit()
		Fault.HANG:
			FileAccess.open("res://hanging", FileAccess.WRITE).close()
			while true:
				OS.delay_msec(10)
		Fault.ERROR:
			get_node_or_null("Nothing").queue_free()
