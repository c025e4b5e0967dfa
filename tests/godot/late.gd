extends Node3D
## Adds its level and its player after half a second, and later moves a wall.


func _ready() -> void:
	await get_tree().create_timer(0.5).timeout
	var main: Node = load("res://probe.tscn").instantiate()
	add_child(main)
	await get_tree().create_timer(1.0).timeout
	main.get_node("Wall").position.y = 5.0
