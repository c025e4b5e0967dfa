extends Node3D

@export var reach: float = 10.0
