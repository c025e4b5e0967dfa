//! A designer's copy: a folder with this program and some packs, which it presents when it starts.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs, io};

use quarterstep_sim::output::{Destination, is_pack};
use quarterstep_sim::{Error, Result, Scene, write_atomically};

/// The folder of packs, beside the program.
const PACKS: &str = "to show";

const READ_ME: &str = "Double-click the program in this folder. It needs nothing installed.\r\n\r\n\
    Move the sliders on the right, or press Drive to take the controls.\r\n\
    \"Send my values\" gives you a small file, or some text, to send back.\r\n";

/// In the order that they are shown.
fn packs_in(copy: &Path) -> Vec<PathBuf> {
    let entries = copy.join(PACKS).read_dir().into_iter().flatten().flatten();
    let mut packs: Vec<_> = entries.map(|entry| entry.path()).filter(|it| is_pack(it)).collect();
    packs.sort();
    packs
}

/// None, unless this program is in a designer's copy.
pub fn own_packs() -> Vec<PathBuf> {
    let program = env::current_exe().unwrap_or_default();
    program.parent().map_or(Vec::new(), packs_in)
}

/// A pack's file name, less the number that orders it.
pub fn title_of(pack: &Path) -> String {
    let stem = pack.file_stem().unwrap_or_default().to_string_lossy();
    stem.trim_start_matches(|letter: char| letter.is_ascii_digit()).trim().to_owned()
}

/// The scene's title, as far as every system allows it in a file's name.
fn name_for(scene: &Scene) -> String {
    let is_plain = |letter: &char| letter.is_alphanumeric() || " ,-_'".contains(*letter);
    let title = scene.title().replace(':', " -");
    title.chars().filter(is_plain).take(48).collect::<String>().trim().to_owned()
}

/// Makes a copy in `folder`. If that is one already, the scenes are added to it, and each takes the
/// place of any with its title. Returns the program.
pub fn write(folder: &Path, scenes: &[Arc<Scene>]) -> Result<PathBuf> {
    let failed =
        |error: io::Error| Error::new(format!("cannot pack: {error}")).in_source(folder.display());
    Destination::check_folder(folder)?;
    let is_empty = folder.read_dir().map_or(true, |mut entries| entries.next().is_none());
    if !is_empty && !folder.join(PACKS).is_dir() {
        return Err(failed(io::Error::other("the folder holds other things; name a new one")));
    }
    fs::create_dir_all(folder.join(PACKS)).map_err(failed)?;

    let mut earlier = packs_in(folder);
    for scene in scenes {
        let name = name_for(scene);
        let path = match earlier.iter().position(|pack| title_of(pack) == name) {
            Some(index) => earlier.remove(index),
            None => {
                folder.join(PACKS).join(format!("{:02} {name}.qstep", packs_in(folder).len() + 1))
            }
        };
        scene.pack(&path)?;
    }

    // It is copied under another name first, so that a failure leaves no half of a program.
    let program = folder.join("Quarterstep").with_extension(env::consts::EXE_EXTENSION);
    let partial = program.with_extension("partial");
    fs::copy(env::current_exe().map_err(failed)?, &partial).map_err(failed)?;
    fs::rename(&partial, &program).map_err(failed)?;
    write_atomically(&folder.join("Read me.txt"), READ_ME.as_bytes()).map_err(failed)?;
    Ok(program)
}
