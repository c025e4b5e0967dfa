//! The C, C# and Rust clients, each in a small game.
