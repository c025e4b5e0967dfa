//! Embeds every file of `sample_scenes/`, so that adding a sample is adding a file, and on Windows the icon.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=sample_scenes");
    println!("cargo::rerun-if-changed=thumbnails");
    let folder = |variable| env::var_os(variable).map(PathBuf::from).unwrap_or_default();
    if env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "windows") {
        println!("cargo::rerun-if-changed=icon");
        let mut resources = winresource::WindowsResource::new();
        // A program with no icon is better than none.
        if let Err(error) = resources.set_icon("icon/icon.ico").compile() {
            println!("cargo::warning=the program gets no icon: {error}");
        }
    }
    let entries = fs::read_dir(folder("CARGO_MANIFEST_DIR").join("sample_scenes"))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    let with_extension =
        |wanted| paths.iter().filter(move |path| path.extension().is_some_and(|it| it == wanted));

    let script = |path: &PathBuf| {
        format!("({:?}, include_str!({path:?})),", path.file_name().unwrap_or_default())
    };
    let scripts: String = with_extension("luau").map(script).collect();
    fs::write(folder("OUT_DIR").join("scripts.rs"), format!("&[{scripts}]"))?;

    let recording = |path: &PathBuf| {
        format!("({:?}, include_bytes!({path:?})),", path.file_name().unwrap_or_default())
    };
    let recordings: String = with_extension("qrec").map(recording).collect();
    fs::write(folder("OUT_DIR").join("recordings.rs"), format!("&[{recordings}]"))?;

    let sample = |path: &Path| {
        let name = path.file_stem().unwrap_or_default();
        let picture =
            folder("CARGO_MANIFEST_DIR").join("thumbnails").join(name).with_extension("png");
        let thumbnail =
            if picture.is_file() { format!("include_bytes!({picture:?})") } else { "&[]".into() };
        format!(
            "Sample {{ name: {name:?}, text: include_str!({path:?}), thumbnail: {thumbnail} }},"
        )
    };
    let samples: String = with_extension("toml").map(|path| sample(path)).collect();
    fs::write(folder("OUT_DIR").join("samples.rs"), format!("&[{samples}]"))
}
