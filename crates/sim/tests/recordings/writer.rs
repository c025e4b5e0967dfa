//! A client that is written from `docs/stream.md` alone, and shares no code with the reader.
#![allow(dead_code, reason = "each test or benchmark that includes it uses a part")]

use std::collections::HashMap;

pub const UNREAL: ([i8; 4], f64) = ([1, 3, 2, 1], 0.01);
pub const UNITY: ([i8; 4], f64) = ([-1, 2, 3, 3], 1.0);

pub struct Writer {
    pub bytes: Vec<u8>,
    /// Where each frame ends.
    pub ends: Vec<usize>,
    frame: Vec<u8>,
    ids: HashMap<String, u32>,
}

fn record(out: &mut Vec<u8>, tag: u8, body: &[u8]) {
    out.push(tag);
    match u8::try_from(body.len()) {
        Ok(length) if length < 255 => out.push(length),
        _ => out.extend([255].into_iter().chain((body.len() as u32).to_le_bytes())),
    }
    out.extend(body);
}

pub fn floats(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

pub fn doubles(numbers: &[f64]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

pub fn wholes(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

impl Writer {
    pub fn new() -> Self {
        let bytes = b"QREC\x01\0\0\0".to_vec();
        Self {
            bytes,
            ends: Vec::new(),
            frame: Vec::new(),
            ids: HashMap::from([(String::new(), 0)]),
        }
    }

    pub fn name(&mut self, text: &str) -> Vec<u8> {
        let next = self.ids.len() as u32;
        let id = *self.ids.entry(text.to_owned()).or_insert(next);
        if id == next {
            self.between(2, &[&wholes(&[id]), text.as_bytes()]);
        }
        wholes(&[id])
    }

    /// A record between frames.
    pub fn between(&mut self, tag: u8, fields: &[&[u8]]) {
        record(&mut self.bytes, tag, &fields.concat());
    }

    /// A record of the frame.
    pub fn add(&mut self, tag: u8, fields: &[&[u8]]) {
        record(&mut self.frame, tag, &fields.concat());
    }

    /// One that begins with a name.
    pub fn named(&mut self, tag: u8, name: &str, rest: &[u8]) {
        let name = self.name(name);
        self.add(tag, &[&name, rest]);
    }

    pub fn end_frame(&mut self, seconds: f64) {
        let frame = std::mem::take(&mut self.frame);
        self.between(7, &[&doubles(&[seconds]), &frame]);
        self.ends.push(self.bytes.len());
    }

    pub fn game(&mut self, (axes, metres): ([i8; 4], f64), title: &str) {
        self.between(1, &[&axes.map(i8::cast_unsigned), &doubles(&[metres]), title.as_bytes()]);
    }

    pub fn slider(&mut self, key: &str, kind: u8, default_and_range: [f64; 3]) {
        let key = self.name(key);
        self.between(5, &[&key, &wholes(&[0]), &[kind], &doubles(&default_and_range)]);
    }

    /// A mesh of two triangles.
    pub fn quad(&mut self, id: u32, corners: [[f32; 3]; 4]) {
        let indices = wholes(&[0, 1, 2, 0, 2, 3]);
        self.between(3, &[&wholes(&[id, 4, 2]), &floats(corners.as_flattened()), &indices]);
    }

    pub fn level(&mut self, mesh: u32, object: &str, basis: [f32; 9], origin: [f64; 3]) {
        let object = self.name(object);
        self.between(4, &[&wholes(&[mesh]), &object, &floats(&basis), &doubles(&origin)]);
    }

    pub fn actor(&mut self, name: &str, position: [f64; 3]) {
        self.named(17, name, &[]);
        self.named(18, "", &doubles(&position));
    }

    pub fn number(&mut self, name: &str, number: f32) {
        self.named(20, name, &floats(&[number]));
    }

    pub fn state(&mut self, name: &str, state: &str) {
        let state = self.name(state);
        self.named(22, name, &state);
    }

    pub fn tuned(&mut self, key: &str, value: f64) {
        self.named(64, key, &doubles(&[value]));
    }

    pub fn line(&mut self, ends: [f32; 6]) {
        self.add(50, &[&floats(&ends)]);
    }
}
