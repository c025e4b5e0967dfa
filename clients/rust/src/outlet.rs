//! Quarterstep client: the threads that empty a sink into a file or a socket.
// SPDX-License-Identifier: MIT OR Apache-2.0

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpStream};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::thread::sleep;
use std::time::Duration;

use crate::book;
use crate::session::{self, TO_FILE, TO_LINK};
use crate::wire::{NAME_BYTES, OPENING, Tag};

/// Polling spares the game a system call in every frame.
const NAP: Duration = Duration::from_millis(2);
/// How long closing waits, in all, for an app that is behind.
const PATIENCE: Duration = Duration::from_secs(2);
const PIECE_BYTES: usize = 64 << 10;

/// Tells the thread of the file, or of the link, to send what it holds and end.
pub static STOPPING: [AtomicBool; 2] = [AtomicBool::new(false), AtomicBool::new(false)];

pub trait Outlet {
    fn send(&mut self, bytes: &[u8]) -> io::Result<()>;

    fn hear(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Outlet for File {
    fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.write_all(bytes)
    }
}

/// Sends the book from `sent` to as far as it goes now, holding its lock for a piece at a time.
pub fn send_book(
    outlet: &mut impl Outlet,
    sent: &mut usize,
    piece: &mut Vec<u8>,
) -> io::Result<()> {
    let end = book::lock().records.len();
    while *sent < end {
        let next = end.min(*sent + PIECE_BYTES);
        piece.clear();
        piece.extend_from_slice(&book::lock().records[*sent..next]);
        outlet.send(piece)?;
        *sent = next;
    }
    Ok(())
}

/// Sends one stream, until the sink is stopped.
fn stream(to: usize, outlet: &mut impl Outlet) -> io::Result<()> {
    outlet.send(OPENING)?;
    let mut book_sent = 0;
    let mut piece = Vec::new();
    loop {
        // The frames are counted first, so the book that goes ahead of them has all they name.
        let stopping = STOPPING[to].load(SeqCst);
        let mut left = session::lock().sinks[to].waiting();
        let idle = left < 16 << 10;
        send_book(outlet, &mut book_sent, &mut piece)?;

        while left > 0 {
            session::lock().sinks[to].take(left.min(PIECE_BYTES), &mut piece);
            outlet.send(&piece)?;
            session::lock().sinks[to].gone += piece.len() as u64;
            left -= piece.len();
        }

        if stopping {
            return Ok(());
        }
        outlet.hear()?;
        if idle {
            sleep(NAP);
        }
    }
}

pub fn run_file(mut file: File) {
    let outcome = stream(TO_FILE, &mut file);
    let sink = &mut session::lock().sinks[TO_FILE];
    sink.failure = outcome.err().map(|error| error.kind());
    sink.accept(false);
}

pub fn run_link(port: u16) {
    // Frames are taken during the first try, so an app that is already there gets them all.
    let mut first = true;
    while first || !STOPPING[TO_LINK].load(SeqCst) {
        if let Ok(mut link) = Link::dial(port) {
            if !first {
                session::lock().sinks[TO_LINK].accept(true);
            }
            if stream(TO_LINK, &mut link).is_ok() {
                link.hang_up();
            }
        }
        session::lock().sinks[TO_LINK].accept(false);
        first = false;
        for _ in 0..20 {
            if !STOPPING[TO_LINK].load(SeqCst) {
                sleep(Duration::from_millis(25));
            }
        }
    }
}

struct Link {
    peer: TcpStream,
    inbox: Vec<u8>,
    /// What is still to come of a record that we have no use for.
    skip: u64,
    waited: Duration,
}

fn must_wait(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}

impl Link {
    fn dial(port: u16) -> io::Result<Self> {
        let address = SocketAddr::from((Ipv4Addr::LOCALHOST, port));
        let peer = TcpStream::connect_timeout(&address, Duration::from_millis(200))?;
        // With no listener, the system may pick the app's port for our end and join us to ourselves.
        if peer.local_addr()?.port() == port {
            return Err(ErrorKind::ConnectionRefused.into());
        }
        peer.set_nodelay(true)?;
        peer.set_nonblocking(true)?;
        Ok(Self { peer, inbox: Vec::new(), skip: 0, waited: Duration::ZERO })
    }

    /// Closing with a `SET` unread would reset the connection, and lose the frames still on their
    /// way.
    fn hang_up(&mut self) {
        let _ = self.peer.shutdown(Shutdown::Write);
        for _ in 0..25 {
            if self.hear().is_err() {
                return;
            }
            sleep(Duration::from_millis(10));
        }
    }

    /// Acts on the whole records in the inbox, and keeps the rest.
    fn read_inbox(&mut self) {
        loop {
            let skipped = self.skip.min(self.inbox.len() as u64);
            self.skip -= skipped;
            self.inbox.drain(..skipped as usize);

            let (tag, head, length) = match self.inbox[..] {
                [tag, 255, a, b, c, d, ..] => (tag, 6, u32::from_le_bytes([a, b, c, d])),
                [tag, length @ ..=254, ..] => (tag, 2, u32::from(length)),
                _ => return,
            };
            if tag == Tag::Set as u8 && length as usize <= 8 + NAME_BYTES {
                let Some(body) = self.inbox.get(head..head + length as usize) else { return };
                if let Some((value, key)) = body.split_first_chunk() {
                    book::lock().ask(&String::from_utf8_lossy(key), f64::from_le_bytes(*value));
                }
            }
            self.skip = head as u64 + u64::from(length);
        }
    }
}

impl Outlet for Link {
    fn send(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            match self.peer.write(bytes) {
                Ok(0) => return Err(ErrorKind::WriteZero.into()),
                Ok(sent) => bytes = &bytes[sent..],
                Err(error) if must_wait(&error) && self.waited < PATIENCE => {
                    self.hear()?;
                    sleep(NAP);
                    if STOPPING[TO_LINK].load(SeqCst) {
                        self.waited += NAP;
                    }
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Takes what the app has sent, and fails if it has gone.
    fn hear(&mut self) -> io::Result<()> {
        let mut bytes = [0; 512];
        for _ in 0..256 {
            match self.peer.read(&mut bytes) {
                Ok(0) => return Err(ErrorKind::UnexpectedEof.into()),
                Ok(count) => self.inbox.extend_from_slice(&bytes[..count]),
                Err(error) if must_wait(&error) => break,
                Err(error) => return Err(error),
            }
            self.read_inbox();
        }
        Ok(())
    }
}
