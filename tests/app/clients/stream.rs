//! A strict reader of the stream, from its page in the manual, and a stand-in for the app.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};

use super::game::{PATIENCE, wait_until};

pub const TEXT: u8 = 2;
pub const TUNE: u8 = 5;
pub const FRAME: u8 = 7;
pub const SECTION: u8 = 16;
pub const ACTOR: u8 = 17;
pub const NUMBER: u8 = 20;
pub const PUSH: u8 = 32;
pub const POP: u8 = 33;
pub const VALUE: u8 = 34;
pub const LOG: u8 = 39;
pub const STYLE: u8 = 48;
pub const POINT: u8 = 49;
pub const LINE: u8 = 50;
pub const TUNED: u8 = 64;
pub const DROPPED: u8 = 65;
const SET: u8 = 128;

#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub tag: u8,
    pub body: &'a [u8],
}

impl Record<'_> {
    pub fn u32(self, at: usize) -> u32 {
        u32::from_le_bytes(*self.body[at..].first_chunk().unwrap())
    }

    pub fn f32(self, at: usize) -> f32 {
        f32::from_bits(self.u32(at))
    }

    pub fn f64(self, at: usize) -> f64 {
        f64::from_le_bytes(*self.body[at..].first_chunk().unwrap())
    }
}

fn take_record<'a>(bytes: &mut &'a [u8]) -> Option<Record<'a>> {
    let (tag, length, rest) = match **bytes {
        [tag, 255, a, b, c, d, ref rest @ ..] => (tag, u32::from_le_bytes([a, b, c, d]), rest),
        [tag, length @ ..=254, ref rest @ ..] => (tag, length.into(), rest),
        _ => return None,
    };
    let (body, rest) = rest.split_at_checked(length as usize)?;
    *bytes = rest;
    Some(Record { tag, body })
}

pub struct Frame<'a> {
    pub seconds: f64,
    pub records: Vec<Record<'a>>,
}

impl<'a> Frame<'a> {
    pub fn all(&self, tag: u8) -> impl Iterator<Item = Record<'a>> {
        self.records.iter().copied().filter(move |record| record.tag == tag)
    }

    /// The games' `frames` write `count` first, and `speed` second.
    pub fn count(&self) -> u32 {
        self.all(NUMBER).next().unwrap().f32(4) as u32
    }

    pub fn speed(&self) -> f32 {
        self.all(NUMBER).nth(1).unwrap().f32(4)
    }

    pub fn lost_frames(&self) -> u32 {
        self.all(DROPPED).map(|record| record.u32(0)).sum()
    }

    pub fn lost_records(&self) -> u32 {
        self.all(DROPPED).map(|record| record.u32(4)).sum()
    }

    pub fn tuned(&self) -> Vec<f64> {
        self.all(TUNED).map(|record| record.f64(4)).collect()
    }
}

pub struct Stream<'a> {
    /// By id.
    pub texts: Vec<&'a str>,
    pub sliders: Vec<Record<'a>>,
    pub frames: Vec<Frame<'a>>,
    torn: usize,
}

impl<'a> Stream<'a> {
    pub fn whole(bytes: &'a [u8]) -> Self {
        assert_eq!(&bytes[..8], b"QREC\x01\0\0\0");
        let stream = Self::so_far(bytes);
        assert_eq!(stream.torn, 0, "bytes after the last record");
        stream
    }

    pub fn so_far(bytes: &'a [u8]) -> Self {
        let mut stream = Self { texts: vec![""], sliders: Vec::new(), frames: Vec::new(), torn: 0 };
        let mut rest = bytes.get(8..).unwrap_or_default();
        while let Some(record) = take_record(&mut rest) {
            match record.tag {
                TEXT => {
                    assert_eq!(record.u32(0) as usize, stream.texts.len());
                    stream.texts.push(str::from_utf8(&record.body[4..]).unwrap());
                }
                TUNE => stream.sliders.push(record),
                FRAME => stream.add_frame(record),
                tag => assert!((1..FRAME).contains(&tag), "tag {tag} between frames"),
            }
        }
        stream.torn = rest.len();
        stream
    }

    fn add_frame(&mut self, frame: Record<'a>) {
        let mut rest = &frame.body[8..];
        let records: Vec<_> = std::iter::from_fn(|| take_record(&mut rest)).collect();
        assert_eq!(rest.len(), 0, "bytes after a frame's last record");
        for record in &records {
            if [ACTOR, NUMBER, PUSH, VALUE, TUNED].contains(&record.tag) {
                assert!((record.u32(0) as usize) < self.texts.len(), "a name before its text");
            }
        }
        self.frames.push(Frame { seconds: frame.f64(0), records });
    }

    /// The name that a record starts with.
    pub fn name(&self, record: Record) -> &'a str {
        self.texts[record.u32(0) as usize]
    }

    pub fn counts(&self) -> Vec<u32> {
        self.frames.iter().map(Frame::count).collect()
    }
}

pub fn listener() -> (TcpListener, u16) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    (listener, port)
}

/// The app's end of a link.
pub struct App {
    socket: TcpStream,
    received: Vec<u8>,
}

impl App {
    pub fn accept(listener: &TcpListener) -> Self {
        listener.set_nonblocking(true).unwrap();
        let mut accepted = None;
        wait_until("the game to connect", || {
            accepted = listener.accept().ok();
            accepted.is_some()
        });
        let socket = accepted.unwrap().0;
        socket.set_nonblocking(false).unwrap();
        socket.set_nodelay(true).unwrap();
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        Self { socket, received: Vec::new() }
    }

    pub fn send(&mut self, bytes: &[u8]) {
        self.socket.write_all(bytes).unwrap();
    }

    pub fn set(&mut self, key: &str, value: f64) {
        self.send(&set_record(key, value));
    }

    pub fn read_until(&mut self, enough: impl Fn(&Stream) -> bool) {
        let mut piece = vec![0; 1 << 20];
        while !enough(&Stream::so_far(&self.received)) {
            let count = self.socket.read(&mut piece).unwrap();
            assert_ne!(count, 0, "the game hung up");
            self.received.extend_from_slice(&piece[..count]);
        }
    }

    /// All that the game sent, once it has hung up.
    pub fn read_all(mut self) -> Vec<u8> {
        self.socket.read_to_end(&mut self.received).unwrap();
        self.received
    }
}

pub fn set_record(key: &str, value: f64) -> Vec<u8> {
    [&[SET, 8 + key.len() as u8][..], &value.to_le_bytes(), key.as_bytes()].concat()
}
