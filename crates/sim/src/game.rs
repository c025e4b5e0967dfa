//! Playing a Godot game in its own window, and writing tuned values back into it.
