//! Quarterstep client: the records between frames, and the sliders that they declare.
// SPDX-License-Identifier: MIT OR Apache-2.0

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, MutexGuard};

use crate::Placement;
use crate::wire::{self, NAME_BYTES, Tag, cut, hold};

const MOST_NAMES: usize = 65536;
const MOST_SLIDERS: usize = 1000;
const MOST_MESHES: u32 = 1_000_000;
const MESH_BYTES: usize = 60_000_000;
/// Of all meshes and their placements.
const LEVEL_BYTES: usize = 256 << 20;

static BOOK: LazyLock<Mutex<Book>> = LazyLock::new(Mutex::default);
static GAME: Mutex<Game> =
    Mutex::new(Game { axes: [1, 2, 3, -3], metres: 1.0, title: String::new() });

struct Game {
    axes: [i8; 4],
    metres: f64,
    title: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SliderKind {
    Number,
    Whole,
    Switch,
}

pub struct Slider {
    pub key: u32,
    pub initial: f64,
    pub value: f64,
    kind: SliderKind,
    least: f64,
    greatest: f64,
    /// The app's value, which waits for the next frame.
    wanted: Option<f64>,
    moved: bool,
}

/// What is known of a name.
#[derive(Clone, Default)]
struct Uses {
    slider: Option<usize>,
    doc: u32,
    has_unit: bool,
}

#[derive(Default)]
pub struct Book {
    pub records: Vec<u8>,
    pub sliders: Vec<Slider>,
    pub meshes: u32,
    /// Records that had no lane to be counted in.
    pub lost: u32,
    ids: HashMap<Box<str>, u32>,
    uses: Vec<Uses>,
    level_bytes: usize,
    game_told: bool,
}

pub fn lock() -> MutexGuard<'static, Book> {
    hold(&BOOK)
}

pub fn set_title(title: &str) {
    hold(&GAME).title = cut(title, NAME_BYTES).to_owned();
}

pub fn set_axes(axes: [i8; 4], metres: f64) -> bool {
    let [x, y, z, _] = axes.map(i8::abs);
    if x == y || y == z || z == x || !metres.is_finite() || metres <= 0.0 {
        return false;
    }
    let mut game = hold(&GAME);
    game.axes = axes;
    game.metres = metres;
    true
}

/// Gives its id, or 0.
pub fn add_mesh(points: &[[f32; 3]], triangles: &[u32]) -> u32 {
    let length = 12 + size_of_val(points) + size_of_val(triangles);
    let triangle_count = triangles.len() / 3;
    let sound = length <= MESH_BYTES
        && triangle_count > 0
        && triangles.len() == 3 * triangle_count
        && points.as_flattened().iter().all(|value| value.is_finite())
        && triangles.iter().all(|&index| (index as usize) < points.len());

    let book = &mut *lock();
    if !sound || book.meshes == MOST_MESHES || book.level_bytes + length > LEVEL_BYTES {
        book.lose();
        return 0;
    }
    book.level_bytes += length;
    book.meshes += 1;
    wire::head(&mut book.records, Tag::Mesh, length);
    for count in [book.meshes, points.len() as u32, triangle_count as u32] {
        book.records.extend_from_slice(&count.to_le_bytes());
    }
    wire::floats(&mut book.records, points.as_flattened());
    book.records.extend(triangles.iter().flat_map(|index| index.to_le_bytes()));
    book.meshes
}

/// 0.1f32 arrives as 0.10000000149, which nobody wants to read in a preset.
fn as_typed(value: f64) -> f64 {
    (value as f32).to_string().parse().unwrap_or(value)
}

impl Book {
    pub fn lose(&mut self) {
        self.lost = self.lost.saturating_add(1);
    }

    /// Finds or makes a name's id, unless there is no room.
    pub fn intern(&mut self, name: &str) -> Option<u32> {
        if name.is_empty() {
            return Some(0);
        }
        let name = cut(name, NAME_BYTES);
        if let Some(&id) = self.ids.get(name) {
            return Some(id);
        }
        if self.ids.len() == MOST_NAMES {
            return None;
        }
        let id = self.ids.len() as u32 + 1;
        self.ids.insert(name.into(), id);
        wire::record(&mut self.records, Tag::Text, &[&id.to_le_bytes(), name.as_bytes()]);
        Some(id)
    }

    fn uses(&mut self, id: u32) -> &mut Uses {
        self.uses.resize(self.ids.len() + 1, Uses::default());
        &mut self.uses[id as usize]
    }

    /// Put off until the first level or frame, so that the axes can be set before or after opening.
    pub fn tell_game(&mut self) {
        if self.game_told {
            return;
        }
        let game = hold(&GAME);
        let axes = game.axes.map(|axis| axis as u8);
        let parts = [&axes[..], &game.metres.to_le_bytes(), game.title.as_bytes()];
        wire::record(&mut self.records, Tag::Game, &parts);
        self.game_told = true;
    }

    pub fn has_mesh(&self, mesh: u32) -> bool {
        (1..=self.meshes).contains(&mesh)
    }

    pub fn add_level(&mut self, mesh: u32, object: &str, placement: Placement) {
        let length = 68;
        let sound = placement.as_flattened().iter().all(|value| value.is_finite());
        if !sound || !self.has_mesh(mesh) || self.level_bytes + length > LEVEL_BYTES {
            self.lose();
            return;
        }
        self.level_bytes += length;
        self.tell_game();
        // It is still worth having without its name.
        let name = self.intern(object).unwrap_or(0);
        wire::head(&mut self.records, Tag::Level, length);
        self.records.extend_from_slice(&mesh.to_le_bytes());
        self.records.extend_from_slice(&name.to_le_bytes());
        wire::floats(&mut self.records, placement[..3].as_flattened());
        wire::doubles(&mut self.records, &placement[3].map(f64::from));
    }

    pub fn add_unit(&mut self, channel: &str, unit: &str) {
        let Some(channel) = self.intern(channel) else { return };
        let Some(unit) = self.intern(unit) else { return };
        if !self.uses(channel).has_unit {
            self.uses(channel).has_unit = true;
            let parts = [&channel.to_le_bytes()[..], &unit.to_le_bytes()];
            wire::record(&mut self.records, Tag::Unit, &parts);
        }
    }

    pub fn describe(&mut self, key: &str, doc: &str) {
        let Some(key) = self.intern(key) else { return };
        self.uses(key).doc = self.intern(doc).unwrap_or(0);
    }

    pub fn tune(&mut self, key: &str, kind: SliderKind, initial: f64, range: [f64; 2]) -> f64 {
        let Some(key @ 1..) = self.intern(key) else { return initial };
        let Some(index) = self.uses(key).slider else {
            self.declare(key, kind, initial, range);
            return initial;
        };
        let slider = &self.sliders[index];
        if slider.moved { slider.value } else { initial }
    }

    fn declare(&mut self, key: u32, kind: SliderKind, mut initial: f64, mut range: [f64; 2]) {
        if self.sliders.len() == MOST_SLIDERS || !initial.is_finite() {
            return;
        }

        // A range that is endless, backwards or without the default is mended.
        if !range[0].is_finite() {
            range[0] = f32::MIN.into();
        }
        if !range[1].is_finite() {
            range[1] = f32::MAX.into();
        }
        if kind == SliderKind::Number {
            initial = as_typed(initial);
            range = range.map(as_typed);
        }
        let least = initial.min(range[0]).min(range[1]);
        let greatest = initial.max(range[0]).max(range[1]);

        let doc = self.uses(key).doc;
        wire::head(&mut self.records, Tag::Tune, 33);
        self.records.extend_from_slice(&key.to_le_bytes());
        self.records.extend_from_slice(&doc.to_le_bytes());
        self.records.push(kind as u8);
        wire::doubles(&mut self.records, &[initial, least, greatest]);

        self.uses(key).slider = Some(self.sliders.len());
        let value = initial;
        self.sliders.push(Slider {
            key,
            initial,
            value,
            kind,
            least,
            greatest,
            wanted: None,
            moved: false,
        });
    }

    /// The app's `SET`.
    pub fn ask(&mut self, key: &str, mut value: f64) {
        let Some(&key) = self.ids.get(key) else { return };
        let Some(index) = self.uses(key).slider else { return };
        let slider = &mut self.sliders[index];
        if slider.kind != SliderKind::Number {
            value = value.round();
        }
        if value.is_finite() {
            slider.wanted = Some(value.clamp(slider.least, slider.greatest));
        }
    }

    pub fn move_sliders(&mut self) {
        for slider in &mut self.sliders {
            if let Some(value) = slider.wanted.take() {
                slider.value = value;
                slider.moved = true;
            }
        }
    }
}
