# SPDX-License-Identifier: MIT OR Apache-2.0
extends RefCounted
## The text of the game's scripts.

const OWN_FOLDER: String = "res://addons/quarterstep"


## By path. Scenes are among them, since a script may be built in, or be given an action's name.
static func read(folder: String = "res://") -> Dictionary[String, String]:
	var texts: Dictionary[String, String] = {}
	if folder == OWN_FOLDER or FileAccess.file_exists(folder.path_join(".gdignore")):
		return texts
	for file: String in DirAccess.get_files_at(folder):
		var path: String = folder.path_join(file)
		# Most of what other add-ons hold is for the editor.
		var is_used: bool = not path.begins_with("res://addons/") or ResourceLoader.has_cached(path)
		if is_used and file.get_extension() in ["gd", "cs", "tscn"]:
			texts[path] = FileAccess.get_file_as_string(path)
	var access: DirAccess = DirAccess.open(folder)
	for inner: String in DirAccess.get_directories_at(folder):
		# A link may lead in a circle.
		if not access.is_link(inner):
			texts.merge(read(folder.path_join(inner)))
	return texts
