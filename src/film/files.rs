//! Where a film is written: one file, or a numbered picture for each frame.

use std::path::{Path, PathBuf};

use anyhow::Result;
use quarterstep_sim::output::{Content, Destination};

use crate::model::order::{Format, Order, Part};

pub struct FilmFiles {
    path: PathBuf,
    is_numbered: bool,
    inputs: Vec<PathBuf>,
}

impl FilmFiles {
    /// Checks them before any frame is drawn. None may replace one of the `inputs`.
    pub fn new(path: &Path, order: &Order, inputs: Vec<PathBuf>) -> Result<Self> {
        let is_numbered = order.format == Format::Png && order.part != Part::Playhead;
        let files = Self { path: path.to_owned(), is_numbered, inputs };
        files.destination(1, 1)?;
        if is_numbered {
            // The count of frames is not known yet, so any file that may be one is checked.
            let folder = Path::new(".").join(path).with_file_name("");
            for entry in folder.read_dir().into_iter().flatten().flatten() {
                if files.is_a_frame(&entry.file_name().to_string_lossy()) {
                    Destination::new(&entry.path(), Content::Other, &files.inputs)?;
                }
            }
        }
        Ok(files)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn stem(&self) -> String {
        format!("{}_", self.path.file_stem().unwrap_or_default().to_string_lossy())
    }

    fn is_a_frame(&self, name: &str) -> bool {
        let number = name.strip_prefix(&self.stem()).and_then(|rest| rest.strip_suffix(".png"));
        number.is_some_and(|number| number.parse::<usize>().is_ok())
    }

    /// The file for one of `count` frames, numbered from 1.
    pub fn destination(&self, frame: usize, count: usize) -> Result<Destination> {
        let mut path = self.path.clone();
        if self.is_numbered {
            let digits = count.to_string().len();
            path.set_file_name(format!("{}{frame:0digits$}.png", self.stem()));
        }
        Ok(Destination::new(&path, Content::Other, &self.inputs)?)
    }
}
