extends Resource

@export var power: float = 2.0
