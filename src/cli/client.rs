//! `client`: writes the source that goes into a user's game.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::{Args, ValueEnum};

#[derive(Args)]
pub struct ClientArgs {
    /// Its language
    #[arg(ignore_case = true)]
    language: Language,
    /// The folder to write into. For Godot, the project's; for Rust, the new crate's
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
enum Language {
    /// One header, for C and C++, such as Unreal's
    #[value(aliases = ["cpp", "c++", "unreal"])]
    C,
    /// One file, for Unity, Mono and .NET
    #[value(aliases = ["c#", "cs", "unity"])]
    Csharp,
    /// An add-on for Godot 4
    Godot,
    /// A crate with no dependencies, such as for Bevy
    #[value(alias = "bevy")]
    Rust,
}

/// The first line of each of our files has this, in every release, so a later one may replace it.
const MARK: &str = "Quarterstep client:";

const C: &[(&str, &str)] =
    &[("quarterstep_link.h", include_str!("../../clients/c/quarterstep_link.h"))];

const CSHARP: &[(&str, &str)] =
    &[("Quarterstep.cs", include_str!("../../clients/csharp/Quarterstep.cs"))];

const RUST: &[(&str, &str)] = &[
    ("Cargo.toml", MANIFEST),
    ("src/lib.rs", include_str!("../../clients/rust/src/lib.rs")),
    ("src/book.rs", include_str!("../../clients/rust/src/book.rs")),
    ("src/control.rs", include_str!("../../clients/rust/src/control.rs")),
    ("src/outlet.rs", include_str!("../../clients/rust/src/outlet.rs")),
    ("src/pen.rs", include_str!("../../clients/rust/src/pen.rs")),
    ("src/session.rs", include_str!("../../clients/rust/src/session.rs")),
    ("src/shapes.rs", include_str!("../../clients/rust/src/shapes.rs")),
    ("src/sink.rs", include_str!("../../clients/rust/src/sink.rs")),
    ("src/steps.rs", include_str!("../../clients/rust/src/steps.rs")),
    ("src/wire.rs", include_str!("../../clients/rust/src/wire.rs")),
];

/// It is not a file beside the source, since `cargo package` leaves out a folder that has one.
const MANIFEST: &str = concat!(
    "# Quarterstep client: records a game to a file, or streams it to the app.\n",
    "[package]\n",
    "name = \"quarterstep-link\"\n",
    "version = \"",
    env!("CARGO_PKG_VERSION"),
    "\"\n",
    "edition = \"2024\"\n",
    "license = \"MIT OR Apache-2.0\"\n",
    "publish = false\n",
    "\n",
    "[features]\n",
    "# For a shipping build: every call does nothing.\n",
    "disabled = []\n",
);

pub fn write(args: &ClientArgs, out: &mut impl Write) -> Result<()> {
    let files = match args.language {
        Language::C => C,
        Language::Csharp => CSHARP,
        Language::Rust => RUST,
        Language::Godot => return super::game::install(&args.out, out),
    };

    // All are checked before any is written, so a refusal leaves the folder as it was.
    for (name, _) in files {
        let path = args.out.join(name);
        if !may_replace(&path)? {
            bail!(
                "{} is not Quarterstep's, so nothing was written; choose another --out",
                path.display()
            );
        }
    }
    for (name, text) in files {
        let path = args.out.join(name);
        let cause = || format!("cannot write {}", path.display());
        fs::create_dir_all(path.parent().unwrap_or(&args.out)).with_context(cause)?;
        fs::write(&path, text).with_context(cause)?;
        writeln!(out, "{}", path.display())?;
    }
    Ok(())
}

fn may_replace(path: &Path) -> Result<bool> {
    match fs::read(path) {
        Ok(bytes) => {
            Ok(String::from_utf8_lossy(&bytes).lines().next().unwrap_or("").contains(MARK))
        }
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(true),
        Err(error) => Err(error).with_context(|| format!("cannot write {}", path.display())),
    }
}
