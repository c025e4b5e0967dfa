extends SceneTree
## Prints what Godot reads from each resource of an export, as a line of JSON.

const SAMPLES: int = 20


func _init() -> void:
	for file: String in DirAccess.get_files_at("res://tuned"):
		if file.ends_with(".tres"):
			var values: Dictionary = _values_of(load("res://tuned/" + file))
			print("VALUES ", JSON.stringify([file, values], "", false, true))
	quit()


func _values_of(resource: Resource) -> Dictionary:
	var values: Dictionary = {}
	for property: Dictionary in resource.get_property_list():
		if property["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE:
			var value: Variant = resource.get(property["name"])
			values[property["name"]] = _samples_of(value) if value is Curve else value
	return values


func _samples_of(curve: Curve) -> Array[float]:
	var samples: Array[float] = []
	for step: int in SAMPLES + 1:
		samples.append(curve.sample(float(step) / SAMPLES))
	return samples
