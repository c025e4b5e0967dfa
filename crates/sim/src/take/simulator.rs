use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::time::{Duration, Instant};

use super::{Stride, Take};
use crate::system::{catch_panic, our_bug};
use crate::{Error, Result, Scene};

/// How long a run may go on towards the playhead after a newer edit has arrived. Without this,
/// a slider that moves on every frame would cancel every run, and nothing would be shown.
const GRACE: Duration = Duration::from_millis(200);
/// How often a long run shows its progress.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

struct Job {
    scene: Arc<Scene>,
    playhead: usize,
}

struct Report {
    scene: Arc<Scene>,
    result: Result<Take>,
    /// The take cannot tell, since a live recording may have grown in the meantime.
    is_last: bool,
}

/// Simulates on a thread of its own. A newer request cancels an older one, and keeps the part of its
/// take that comes before the first tick that could differ.
pub struct Simulator {
    jobs: Sender<Job>,
    results: Receiver<Report>,
    awaited: Option<Arc<Scene>>,
}

impl Simulator {
    /// `wake` is called from the thread whenever [`Self::poll`] has something new.
    pub fn new(wake: impl Fn() + Send + 'static) -> Self {
        let ((jobs, inbox), (outbox, results)) = (channel(), channel());
        std::thread::spawn(move || {
            work(&inbox, &|scene, result, is_last| {
                if outbox.send(Report { scene: scene.clone(), result, is_last }).is_ok() {
                    wake();
                }
            });
        });
        Self { jobs, results, awaited: None }
    }

    /// Starts a take. Parts of it are handed over as soon as they reach `playhead`.
    pub fn request(&mut self, scene: &Arc<Scene>, playhead: usize) {
        let sent = self.jobs.send(Job { scene: scene.clone(), playhead });
        self.awaited = sent.is_ok().then(|| scene.clone());
    }

    /// The newest take or error since the last call. The take may not have reached its end yet.
    pub fn poll(&mut self) -> Option<Result<Take>> {
        let newest = self.results.try_iter().last()?;
        Some(self.accept(newest))
    }

    /// Blocks until there is a take or an error. Returns `None` if nothing is awaited.
    pub fn wait(&mut self) -> Option<Result<Take>> {
        self.awaited.as_ref()?;
        let next = self.results.recv().ok()?;
        Some(self.accept(next))
    }

    fn accept(&mut self, Report { scene, result, is_last }: Report) -> Result<Take> {
        if is_last {
            self.awaited.take_if(|awaited| Arc::ptr_eq(awaited, &scene));
        }
        result
    }

    /// Whether the last request is still unanswered, or answered only in part.
    pub fn is_busy(&self) -> bool {
        self.awaited.is_some()
    }
}

type Publish<'a> = &'a dyn Fn(&Arc<Scene>, Result<Take>, bool);

fn work(inbox: &Receiver<Job>, publish: Publish) {
    let mut next = None;
    let mut latest = None;
    while let Some(job) = next.take().or_else(|| inbox.recv().ok()) {
        let job = inbox.try_iter().last().unwrap_or(job);
        let result = catch_panic(|| {
            let mut take = Take::begin(&job.scene)?;
            if let Some(latest) = latest.take() {
                take.resume_from(&latest);
            }
            next = run(latest.insert(take), job.playhead, inbox, publish);
            Ok(())
        });
        if result.is_err() {
            latest = None;
        }
        let crashed = |cause: String| Err(Error::new(our_bug("Simulating", &cause)));
        if let Err(error) = result.unwrap_or_else(crashed) {
            publish(&job.scene, Err(error), true);
        }
    }
}

/// Simulates to the end or until it is no longer wanted. Returns any newer job.
fn run(take: &mut Take, playhead: usize, inbox: &Receiver<Job>, publish: Publish) -> Option<Job> {
    let scene = take.scene().clone();
    let started = Instant::now();
    let mut shown = started;
    let mut stride = Stride::new();
    let mut newer = None;
    while !take.is_finished() {
        stride.advance(take);
        match inbox.try_recv() {
            Ok(job) => newer = Some(job),
            Err(TryRecvError::Disconnected) => return None,
            Err(TryRecvError::Empty) => {}
        }
        let reached_playhead = take.ticks() >= playhead.min(scene.ticks());
        if newer.is_some() && !reached_playhead && started.elapsed() > GRACE {
            return newer;
        }
        if !take.is_finished() && reached_playhead && shown.elapsed() > PROGRESS_INTERVAL {
            publish(&scene, Ok(take.clone()), false);
            if newer.is_some() {
                return newer;
            }
            shown = Instant::now();
        }
    }
    publish(&scene, Ok(take.clone()), true);
    newer
}
