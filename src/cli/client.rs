//! `client`: writes the source that goes into a user's game.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};

#[derive(Args)]
pub struct ClientArgs {
    /// Its language
    #[arg(ignore_case = true)]
    language: Language,
    /// The folder to write into. For Godot, the project's
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
enum Language {
    C,
    Csharp,
    Godot,
    Rust,
}

pub fn write(args: &ClientArgs, out: &mut impl Write) -> Result<()> {
    match args.language {
        Language::Godot => super::game::install(&args.out, out),
        _ => bail!("this client is not written yet"),
    }
}
