# SPDX-License-Identifier: MIT OR Apache-2.0
@tool
extends EditorPlugin
## Adds the autoload, for an add-on that was copied in by hand.


func _enable_plugin() -> void:
	if not ProjectSettings.has_setting("autoload/Quarterstep"):
		add_autoload_singleton("Quarterstep", "res://addons/quarterstep/quarterstep.gd")


func _disable_plugin() -> void:
	remove_autoload_singleton("Quarterstep")
