//! The files of a new mechanic, which are kept in the folder `kit`.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Luau,
    C,
    Cpp,
    Rust,
}

impl Language {
    pub const ALL: [Self; 4] = [Self::Luau, Self::C, Self::Cpp, Self::Rust];

    /// As the command line spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Luau => "luau",
            Self::C => "c",
            Self::Cpp => "cpp",
            Self::Rust => "rust",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Luau => "Luau",
            Self::C => "C",
            Self::Cpp => "C++",
            Self::Rust => "Rust",
        }
    }
}

const HEADER: &str = include_str!("../kit/c/quarterstep.h");
const EDITOR_SETTINGS: &str = r#"{
  "luau-lsp.platform.type": "standard",
  "luau-lsp.types.definitionFiles": { "quarterstep": "quarterstep.d.luau" }
}
"#;

/// Each file's name and text, the scene first. `name` must be a [system's](crate::system_name), and
/// so needs no escaping.
pub fn starter(language: Language, name: &str) -> Vec<(String, String)> {
    let library = format!("{DLL_PREFIX}{name}{DLL_SUFFIX}");
    let own = |extension: &str| format!("{name}.{extension}");
    let cargo_manifest = format!(
        "[package]\nname = \"{name}\"\nedition = \"2024\"\n\n[lib]\ncrate-type = [\"cdylib\"]\n\n\
         [profile.dev]\nopt-level = 1\n\n# It is no part of a workspace that it may be inside.\n[workspace]\n"
    );
    let (system, build, files) = match language {
        Language::Luau => {
            let files = vec![
                (own("luau"), include_str!("../kit/luau/runner.luau")),
                ("quarterstep.d.luau".to_owned(), include_str!("../kit/luau/quarterstep.d.luau")),
                (".vscode/settings.json".to_owned(), EDITOR_SETTINGS),
            ];
            (own("luau"), String::new(), files)
        }
        Language::C => {
            let source = (own("c"), include_str!("../kit/c/runner.c"));
            let build = compile("cc", "-std=c99", &source.0, &library);
            (library, build, vec![source, ("quarterstep.h".to_owned(), HEADER)])
        }
        Language::Cpp => {
            let source = (own("cpp"), include_str!("../kit/c/runner.cpp"));
            let build = compile("c++", "-std=c++17", &source.0, &library);
            (library, build, vec![source, ("quarterstep.h".to_owned(), HEADER)])
        }
        Language::Rust => {
            let files = [
                ("Cargo.toml", cargo_manifest.as_str()),
                ("src/lib.rs", include_str!("../kit/rust/lib.rs")),
                ("src/quarterstep/mod.rs", include_str!("../kit/rust/quarterstep/mod.rs")),
                ("src/quarterstep/abi.rs", include_str!("../kit/rust/quarterstep/abi.rs")),
            ];
            let command = ["cargo", "build", "--quiet", "--target-dir", "target"];
            let build = build_table(&command, &["src", "Cargo.toml"]);
            let files = files.map(|(name, text)| (name.to_owned(), text)).to_vec();
            (format!("target/debug/{library}"), build, files)
        }
    };
    let scene = include_str!("../kit/scene.toml").replace("[view]", &format!("{build}[view]"));
    let scene = ("scene.toml".to_owned(), format!("format = 1\nsystem = \"{system}\"\n{scene}"));
    [scene]
        .into_iter()
        .chain(files.into_iter().map(|(name, text)| (name, text.to_owned())))
        .collect()
}

/// With debug information, and without fused multiply-add, which would change a take's last digits.
fn compile(compiler: &str, standard: &str, source: &str, library: &str) -> String {
    if cfg!(target_env = "msvc") {
        let output = format!("/Fe{library}");
        return build_table(
            &["cl", "/nologo", "/LD", "/Zi", "/EHsc", "/std:c++17", source, &output],
            &["."],
        );
    }
    let flags = [standard, "-shared", "-fPIC", "-g", "-Og", "-ffp-contract=off"];
    build_table(&[&[compiler], &flags[..], &[source, "-o", library, "-lm"]].concat(), &["."])
}

fn build_table(command: &[&str], sources: &[&str]) -> String {
    format!("[build]\ncommand = {command:?}\nsources = {sources:?}\n\n")
}
