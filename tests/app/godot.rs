//! The Godot add-on, and a game as a system, in real Godot.
