//! The worker: a process that holds the level and a user's library, and may crash without harm.
//!
//! It is the same program as the app, started again. It takes over before `main`, so that any program
//! which links this crate can run libraries, be it a user's own or a test.
#![expect(unsafe_code, reason = "it calls a C library, and is called by it")]

#[path = "../../kit/rust/quarterstep/abi.rs"]
mod abi;
mod api;
mod describe;
mod jobs;
mod outbox;
mod system;

use std::io::BufReader;
use std::path::Path;
use std::sync::mpsc::{Receiver, channel};

use quarterstep_mechanics::collision::Mesh;
use quarterstep_sdk::{Error, Result};

use crate::protocol::{self, Reply, Request, WORKER_VARIABLE};
use describe::Mechanic;
use outbox::Outbox;

ctor::declarative::ctor! {
    #[ctor(unsafe)]
    fn serve_if_asked() {
        if let Some(library) = std::env::var_os(WORKER_VARIABLE) {
            // SAFETY: there is no other thread before `main`.
            unsafe { std::env::remove_var(WORKER_VARIABLE) };
            serve(library.as_ref());
        }
    }
}

fn serve(library: &Path) -> ! {
    let Ok((requests, replies)) = system::take_pipes() else { system::exit() };
    let mut outbox = Outbox::new(replies);
    let error = match work(library, &listen(requests), &mut outbox) {
        Ok(()) => system::exit(),
        Err(error) => error,
    };
    outbox.fail(&error)
}

/// The pipe closes when the app ends, however that happens. A thread of its own notices it, even
/// while the library is stuck in a loop.
fn listen(requests: std::fs::File) -> Receiver<Vec<u8>> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        let mut requests = BufReader::new(requests);
        loop {
            let mut bytes = Vec::new();
            if protocol::read(&mut requests, &mut bytes, usize::MAX).is_err() {
                system::exit();
            }
            _ = sender.send(bytes);
        }
    });
    receiver
}

fn work(library: &Path, requests: &Receiver<Vec<u8>>, outbox: &mut Outbox) -> Result<()> {
    let mechanic = Mechanic::load(library)?;
    let declaration = Box::new(mechanic.declaration.clone());
    outbox.add(&Reply::Declared(declaration, mechanic.own.state_size, mechanic.own.state_version));
    outbox.end();

    let mut meshes = vec![Mesh::new([])];
    for bytes in requests {
        match postcard::from_bytes(&bytes).map_err(|error| Error::new(error.to_string()))? {
            Request::Level(triangles) => {
                meshes = triangles.into_iter().map(Mesh::new).collect();
                outbox.end();
            }
            Request::Job(job) => jobs::run(&mechanic, &meshes, &job, outbox)?,
        }
    }
    Ok(())
}
