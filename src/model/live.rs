//! The live link, as the open scene sees it: which run it shows, and the sliders that go back.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use quarterstep_sim::link::{Listener, Run};
use quarterstep_sim::{Error, Result, Scene};

use super::Session;
use super::task::Wake;

/// A game that is loading declares something on every frame, and each time the take starts over.
const SETTLING: Duration = Duration::from_millis(300);

pub struct Live {
    listener: Listener,
    /// The newest run that has been offered to the window.
    met: Option<PathBuf>,
    /// What the open scene knows of its run, and since when.
    outline: Option<((usize, usize, String), Instant)>,
    /// Every value that has been set. A game that starts again declares its sliders only as it
    /// comes to them, so these outlast the scene's own.
    sliders: BTreeMap<String, f64>,
}

impl Live {
    /// Each run is kept as a file in `folder`.
    pub fn start(port: u16, folder: PathBuf, wake: &Wake) -> Result<Self> {
        let unmade =
            |error: std::io::Error| Error::new(error.to_string()).in_source(folder.display());
        std::fs::create_dir_all(&folder).map_err(unmade)?;
        let file_for = move |_| {
            let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
            let mut files = (now..).map(|number| folder.join(format!("live_{number}.qrec")));
            files.find(|file| !file.exists())
        };
        let wake = wake.clone();
        let listener = Listener::start(port, file_for, move || wake())?;
        Ok(Self { listener, met: None, outline: None, sliders: BTreeMap::new() })
    }

    pub fn listener(&self) -> &Listener {
        &self.listener
    }

    /// Keeps the session and the game in step. Returns a new run that needs a scene of its own.
    pub fn follow(&mut self, session: &mut Session) -> Result<Option<Run>> {
        self.read_sliders(session.scene());
        self.listener.set(self.sliders.clone());
        let Some(run) = self.listener.run() else { return Ok(None) };
        let is_shown = session.scene().reel().is_some_and(|own| Arc::ptr_eq(own, &run.reel));

        let is_new = self.met.replace(run.file.clone()).as_ref() != Some(&run.file);
        if is_new {
            self.outline = None;
            // A game that outlived another window still has that one's values.
            for slider in run.reel.sliders().into_iter().filter(|it| !it.changes.is_empty()) {
                self.sliders.entry(slider.key.clone()).or_insert(slider.value_at(usize::MAX));
            }
            if session.scene().reel().is_none() || session.scene().plays_a_sample_recording() {
                return Ok(Some(run));
            }
        } else if !is_shown {
            return Ok(None);
        }

        let outline = run.reel.outline();
        let is_due = |(known, since): &(_, Instant)| {
            *known != outline && (since.elapsed() > SETTLING || run.reel.is_finished())
        };
        if self.outline.as_ref().is_none_or(is_due) {
            self.outline = Some((outline, Instant::now()));
            session.follow_run(&run, &self.sliders)?;
        }
        Ok(None)
    }

    fn read_sliders(&mut self, scene: &Scene) {
        // A scene that has only just been made for a run has yet to be given the values.
        let is_waiting = self.met.is_some() && self.outline.is_none();
        if scene.reel().is_none() || scene.plays_a_sample_recording() || is_waiting {
            return;
        }
        for (key, _) in scene.system().params().leaves() {
            let written = scene.written(&key);
            match written.as_f64().or(written.as_bool().map(f64::from)) {
                Some(number) => self.sliders.insert(key, number),
                None => self.sliders.remove(&key),
            };
        }
    }
}
