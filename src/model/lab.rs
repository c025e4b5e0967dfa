//! The lab's work that takes many takes, and what came of it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use quarterstep_sim::lab::{Axis, Catch, Hunt, Influence, Sweep, Tune, Tuned, sensitivity};
use quarterstep_sim::{Document, Error, Result, Scene, Variant};

use super::session::Session;
use super::task::{Task, Wake};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Page {
    #[default]
    Findings,
    Checks,
    Compare,
    Sweep,
    Rank,
    Tune,
    Hunt,
}

#[derive(Clone, Debug, PartialEq)]
pub enum LabAction {
    Sweep {
        axes: Vec<SweepAxis>,
        metric: String,
    },
    Rank {
        metric: String,
    },
    Tune {
        minimise: Option<String>,
        seed: u64,
    },
    Hunt {
        runs: usize,
        seconds: f64,
        seed: u64,
    },
    /// Stops this page's task.
    Stop(Page),
    /// Takes the scene with this index out of those that tuning must pass too.
    LeaveOut(usize),
    /// Writes a copy of the scene that tests this take, and pins these metrics.
    KeepTest(PathBuf, Vec<String>),
    /// Writes a scene for each catch into this folder.
    KeepCatches(PathBuf),
}

#[derive(Clone, Debug, PartialEq)]
pub struct SweepAxis {
    pub key: String,
    /// For a number: its least and greatest values, and how many to try. Otherwise every choice is.
    pub steps: Option<([f64; 2], usize)>,
}

pub struct Ranking {
    pub metric: String,
    /// The metric's value with no parameter nudged.
    pub value: f64,
    pub influences: Vec<Influence>,
}

#[derive(Default)]
pub struct Lab {
    /// Its cells fill in while `sweeping` runs.
    pub sweep: Option<Arc<Sweep>>,
    pub sweeping: Task<()>,
    pub ranking: Task<Ranking>,
    pub tuning: Task<Tuned>,
    /// Other scenes whose checks tuning must pass too.
    pub other_scenes: Vec<PathBuf>,
    pub hunting: Task<Vec<Catch>>,
    /// The metric that a sweep, a ranking or a tuning was last run on.
    pub last_metric: Option<String>,
    /// Where the last test went.
    pub kept_test: Option<Result<PathBuf>>,
    /// How many catches were last written.
    pub kept_catches: Option<Result<usize>>,
}

impl Lab {
    /// Only a hunt outlives its scene, so that its catches can be opened one after another.
    pub fn leave_scene(&mut self) {
        let hunting = std::mem::take(&mut self.hunting);
        *self = Self { hunting, kept_catches: self.kept_catches.take(), ..Self::default() };
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.sweeping.is_running()
            || self.ranking.is_running()
            || self.tuning.is_running()
            || self.hunting.is_running()
    }

    /// Collects what has finished. Tuned values then play as a ghost.
    pub fn poll(&mut self, session: &mut Session) {
        self.sweeping.poll();
        self.ranking.poll();
        self.hunting.poll();
        if self.tuning.poll()
            && let Some(tuned) = self.tuning.answer()
        {
            let name = if tuned.passed { "Tuned" } else { "Closest" };
            session.ghosts.try_out(vec![Variant::new(name, tuned.assignments())]);
        }
    }

    pub fn act(&mut self, action: LabAction, session: &Session, wake: &Wake) {
        let scene = session.scene().clone();
        if let LabAction::Sweep { metric, .. }
        | LabAction::Rank { metric }
        | LabAction::Tune { minimise: Some(metric), .. } = &action
        {
            self.last_metric = Some(metric.clone());
        }
        match action {
            LabAction::Sweep { axes, metric } => match plan_sweep(&scene, &axes, metric) {
                Ok(sweep) => {
                    self.sweep = Some(sweep.clone());
                    self.sweeping = Task::spawn(wake, move |progress| sweep.run(progress));
                }
                Err(error) => self.sweeping = Task::failed(error),
            },
            LabAction::Rank { metric } => {
                self.ranking = Task::spawn(wake, move |progress| {
                    let (value, influences) = sensitivity(&scene, &metric, progress)?;
                    Ok(Ranking { metric, value, influences })
                });
            }
            LabAction::Tune { minimise, seed } => {
                let others = self.other_scenes.clone();
                self.tuning = Task::spawn(wake, move |progress| {
                    let mut scenes = vec![scene];
                    for path in others {
                        scenes.push(Document::open(&path)?.scene().clone());
                    }
                    let mut tune = Tune::new(scenes);
                    tune.minimise = minimise;
                    tune.seed = seed;
                    tune.margin = Tune::USUAL_MARGIN;
                    tune.run(progress)
                });
            }
            LabAction::Hunt { runs, seconds, seed } => {
                let mut hunt = Hunt::new(&scene, runs);
                hunt.seconds = seconds;
                hunt.seed = seed;
                self.kept_catches = None;
                self.hunting = Task::spawn(wake, move |progress| hunt.run(progress));
            }
            LabAction::Stop(page) => self.stop(page),
            LabAction::LeaveOut(index) => _ = self.other_scenes.remove(index),
            LabAction::KeepTest(path, metrics) => {
                self.kept_test = Some(save_as_test(session, path, &metrics));
            }
            LabAction::KeepCatches(folder) => {
                let catches = self.hunting.answer();
                self.kept_catches = catches.map(|catches| save_catches(catches, &folder));
            }
        }
    }

    fn stop(&mut self, page: Page) {
        match page {
            Page::Sweep => self.sweeping.stop(),
            Page::Rank => self.ranking.stop(),
            Page::Tune => self.tuning.stop(),
            Page::Hunt => self.hunting.stop(),
            Page::Findings | Page::Checks | Page::Compare => {}
        }
    }
}

fn plan_sweep(scene: &Arc<Scene>, axes: &[SweepAxis], metric: String) -> Result<Arc<Sweep>> {
    let axis = |axis: &SweepAxis| match axis.steps {
        Some((ends, count)) => Axis::between(scene, &axis.key, ends, count),
        None => Axis::choices(scene, &axis.key),
    };
    let axes = axes.iter().map(axis).collect::<Result<_>>()?;
    Ok(Arc::new(Sweep::new(scene, axes, vec![metric])?))
}

/// It never replaces a file. Returns the file's full path.
fn save_as_test(session: &Session, path: PathBuf, metrics: &[String]) -> Result<PathBuf> {
    if path.symlink_metadata().is_ok() {
        let error = Error::new("there is such a file already; choose another name");
        return Err(error.in_source(path.display()));
    }
    let test = session.scene().with(session.take().as_test_of(metrics)?)?;
    Document::of(&test).save_as(&path)?;
    Ok(std::path::absolute(&path).unwrap_or(path))
}

fn save_catches(catches: &[Catch], folder: &Path) -> Result<usize> {
    for catch in catches {
        catch.save_in(folder)?;
    }
    Ok(catches.len())
}
