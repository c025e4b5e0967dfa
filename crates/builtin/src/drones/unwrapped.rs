//! The 2D view of the maps: the sphere of directions by bearing and elevation.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2, vec3};
use quarterstep_mechanics::drones::{Maps, Slot};
use quarterstep_mechanics::math::facing;

use super::layers::MAPS;
use quarterstep_sdk::explain::{Diagram, Glyph, Key, Map, Page, Readout, Tone};

const SIZE: Vec2 = vec2(272.0, 124.0);
const COLUMNS: u16 = 136;
const ROWS: u16 = 62;

/// A stage that leaves one number in each slot.
pub(super) struct Stage {
    pub tab: &'static str,
    pub step: usize,
    /// What the number is.
    pub meaning: &'static str,
    pub value: fn(&Slot) -> Option<f32>,
}

pub(super) struct Sphere<'a> {
    pub maps: &'a Maps,
    pub directions: &'a [Vec3],
    pub to_goal: Option<Vec3>,
    /// How far each direction's ray is drawn.
    pub reach: f32,
    pub first_step: usize,
}

impl Sphere<'_> {
    pub fn diagram(&self, stages: &[Stage]) -> Diagram {
        let Self { maps, directions, .. } = *self;
        let frame = facing(Vec3::Y, self.to_goal.unwrap_or(Vec3::NEG_Z));
        let at = |direction: Vec3| {
            let seen = frame.conjugate() * direction;
            let elevation = libm::atan2f(seen.y, seen.with_y(0.0).length());
            vec2(0.5 + libm::atan2f(seen.x, -seen.z) / TAU, 0.5 - elevation / PI) * SIZE
        };
        let nearest_slot = |pixel: u16| {
            let across = (f32::from(pixel % COLUMNS) + 0.5) / f32::from(COLUMNS) - 0.5;
            let up = 0.5 - (f32::from(pixel / COLUMNS) + 0.5) / f32::from(ROWS);
            let ((sin, cos), (rise, ring)) = (libm::sincosf(across * TAU), libm::sincosf(up * PI));
            let direction = frame * vec3(sin * ring, rise, -cos * ring);
            let closeness = directions.iter().map(|slot| slot.dot(direction)).zip(0..);
            closeness.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, slot)| slot)
        };
        let goal = self.to_goal.map(|goal| Glyph::Marker(at(goal), "goal", Tone::White));
        let page = |(index, stage): (usize, &Stage)| {
            let mut glyphs: Vec<_> = goal.iter().cloned().collect();
            if index + 1 == stages.len() && maps.best.is_some() {
                glyphs.push(Glyph::Marker(at(maps.heading), "heading", Tone::Yellow));
            }
            let tone = |slot| (stage.value)(slot).map_or(Tone::Dark, Tone::Scale);
            let least = if maps.slots.iter().any(|slot| (stage.value)(slot).is_none()) {
                "dark: masked    "
            } else {
                ""
            };
            let mut page = Page::new(
                stage.tab,
                stage.step,
                maps.slots.iter().map(tone).collect(),
                Key::Scale(format!("{least}{} 0", stage.meaning), "1".into()),
            );
            page.glyphs = glyphs;
            page
        };
        let readout = |name, value: fn(&Slot) -> f32| {
            Readout::new(name, "", maps.slots.iter().map(value).collect())
        };
        let mut map = Map::new(
            COLUMNS.into(),
            (0..COLUMNS * ROWS).map(nearest_slot).collect(),
            maps.center,
            directions.iter().map(|direction| maps.center + direction * self.reach).collect(),
        );
        map.readouts = vec![
            readout("interest", |slot| slot.interest),
            readout("danger", |slot| slot.danger),
            readout("score", |slot| slot.score.unwrap_or(f32::NAN)),
        ];
        map.first_step = Some(self.first_step);
        map.pages = stages.iter().enumerate().map(page).collect();
        let title = format!("{} directions, unwrapped round the goal", directions.len());
        let mut diagram = Diagram::new(title, MAPS, SIZE, Vec::new());
        diagram.map = Some(map);
        diagram
    }
}
