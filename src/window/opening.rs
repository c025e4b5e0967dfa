//! A scene that is being opened on another thread.

use quarterstep_sim::{Document, Loading, Result};

use crate::model::{Caught, Linked, Session, Shared, Source, Task, Wake};
use crate::samples;

pub struct Opening {
    pub source: Source,
    pub loading: Loading,
    task: Task<Session>,
}

impl Opening {
    pub fn start(source: Source, wake: &Wake) -> Self {
        let loading = Loading::default();
        let wanted = source.clone();
        let watched = loading.clone();
        let own_wake = wake.clone();
        let task = Task::spawn(wake, move |_| open(wanted, &watched, own_wake));
        Self { source, loading, task }
    }

    pub fn collect(&mut self) -> Option<Result<Session>> {
        self.task.collect()
    }
}

fn open(source: Source, loading: &Loading, wake: Wake) -> Result<Session> {
    match source {
        Source::New(system) => {
            Session::open(Document::starter(quarterstep_sim::system(system)?)?, Some(0), wake)
        }
        Source::Sample(index) => Session::open(samples::all()[index].open()?, None, wake),
        Source::File(path) => Session::open(Document::open_watched(&path, loading)?, None, wake),
        Source::Live(Linked(run, on)) => {
            Session::open(Document::of_run(&run, on.as_deref())?, None, wake)
        }
        Source::Rig(Shared(scene), system) => {
            let scene = scene.of_its_rig(quarterstep_sim::system(system)?)?;
            Session::open(Document::of(&scene.into()), Some(0), wake)
        }
        Source::Draft(path) => Session::recover(Document::recover(&path)?, wake),
        Source::Catch(Caught(scene, finding)) => {
            let mut session = Session::open(Document::of(&scene), None, wake)?;
            session.wait_for_take()?;
            let index = session.take().findings().iter().position(|it| *it == finding);
            session.go_to_finding(index.unwrap_or(0));
            session.wait_for_take()?;
            Ok(session)
        }
    }
}
