//! One frame as a tree of steps: a stage for each actor, with all that the game recorded of it.

use quarterstep_sdk::Layer;
use quarterstep_sdk::explain::{Emphasis, Explanation, Shape, Tone};

use super::channels::{DROPPED, LOGGED_ERROR};
use super::figures::Figures;
use super::index::{Break, Index};
use super::names::{Text, shortened};
use super::player::Space;
use super::roster::OWN_POSITION;
use super::shapes;
use super::wire::{self, Fields};
use crate::declaration::shortest;
use crate::toolkit::{Note, Style, Valued};

/// Of the meshes that one frame shows.
const MOST_TRIANGLES: usize = 300_000;
/// Past this many steps, the notes say that the rest is left out.
const MOST_STEPS: usize = 10_000;

struct Explainer<'a> {
    index: &'a Index,
    space: Space,
    out: &'a mut Explanation,
    figures: Figures,
    actor: Text,
    /// The actor whose stage is open.
    staged: Text,
    /// How many of the game's own stages are open.
    depth: usize,
    tone: Option<Tone>,
    is_solid: bool,
    triangles_left: usize,
}

pub fn explain(
    index: &Index,
    frame: usize,
    mut records: Fields,
    space: Space,
    out: &mut Explanation,
) {
    match index.breaks.get(&frame) {
        Some(Break::Dropped(count)) => {
            out.step("Frames lost").id(DROPPED).summary(Tone::Red, count.to_string());
        }
        Some(Break::ClockWasSet) => {
            let clock = index.frames[frame].clock;
            out.step("The game's clock was set").summary(Tone::Orange, format!("to {clock:.3} s"));
        }
        None => {}
    }
    // A client may repeat a slider's value on every frame, so it is the index that knows the changes.
    for slider in &index.sliders.0 {
        if slider.changes.binary_search_by_key(&frame, |(from, _)| *from).is_ok() {
            let summary = format!("{} = {}", slider.key, slider.value_at(frame));
            out.step("Slider").summary(Tone::Blue, summary);
        }
    }
    let mut explainer = Explainer {
        index,
        space,
        out,
        figures: Figures::default(),
        actor: Text::default(),
        staged: Text::default(),
        depth: 0,
        tone: None,
        is_solid: false,
        triangles_left: MOST_TRIANGLES,
    };
    while let Some((tag, fields)) = records.record() {
        explainer.add(tag, fields);
    }
    explainer.end_section();
    explainer.figures.draw(index, space, out);
}

impl Explainer<'_> {
    fn end_section(&mut self) {
        while self.out.stage().is_some() {
            self.out.close();
        }
        self.actor = Text::default();
        self.staged = Text::default();
        self.depth = 0;
        self.tone = None;
        self.is_solid = false;
    }

    /// A stage of the game's own may hold several actors, so theirs are only at the top.
    fn stage_actor(&mut self) {
        if self.depth > 0 || self.staged == self.actor {
            return;
        }
        self.out.close();
        self.staged = self.actor;
        if self.actor != Text::default() && self.has_room() {
            let label = &**self.index.texts.letters(self.actor);
            self.out.open(label).id(self.index.roster.actor_name(self.actor));
        }
    }

    fn has_room(&self) -> bool {
        self.out.steps.len() < MOST_STEPS
    }

    fn note(&mut self, note: Note) {
        self.stage_actor();
        note.add_to(self.out);
    }

    fn add(&mut self, tag: u8, mut fields: Fields) {
        let texts = &self.index.texts;
        match tag {
            wire::SECTION => self.end_section(),
            wire::ACTOR => self.actor = texts.find(fields.u32()).unwrap_or_default(),
            wire::ROTATION => {
                self.figures.of(self.actor).rotation =
                    Some(self.space.axes.rotation(fields.quat()));
            }
            wire::POSITION..=wire::STATE | wire::VALUE..=wire::TEXT_VALUE => {
                self.add_value(tag, fields)
            }
            wire::PUSH => {
                self.note(Note::Open(texts.of(fields.u32()).to_owned()));
                self.depth += 1;
            }
            wire::POP if self.depth > 0 => {
                self.out.close();
                self.depth -= 1;
            }
            wire::SUMMARY => {
                let tone = shapes::tone(fields.u8()).unwrap_or(Tone::White);
                self.note(Note::Summary(fields.text().into_owned(), tone));
            }
            wire::CAST if self.has_room() => {
                self.stage_actor();
                shapes::add_cast(self.index, fields, self.space, self.out);
            }
            wire::LOG if self.has_room() => self.add_log(fields),
            // There is no room, and a note says so.
            wire::CAST | wire::LOG => self.note(Note::Close),
            wire::STYLE => {
                self.tone = shapes::tone(fields.u8());
                self.is_solid = fields.u8() != 0;
            }
            wire::POINT..=wire::LABEL => {
                for shape in shapes::of(tag, fields, self.is_solid, self.space) {
                    self.add_shape(shape);
                }
            }
            wire::SHOW_MESH => self.add_mesh(fields),
            _ => {}
        }
    }

    /// A channel is shown as a value too.
    fn add_value(&mut self, tag: u8, mut fields: Fields) {
        let texts = &self.index.texts;
        let text = texts.find(fields.u32()).unwrap_or_default();
        let mut name = &**texts.letters(text);
        let value = match tag {
            wire::POSITION => {
                let place = self.space.place(fields.wide_vec());
                if name.is_empty() || name == OWN_POSITION {
                    name = OWN_POSITION;
                    self.figures.of(self.actor).position = Some(place);
                } else {
                    self.figures.landmarks.push((text, place));
                }
                Valued::Vector((self.space.origin + place.as_dvec3()).as_vec3())
            }
            wire::VECTOR | wire::VECTOR_VALUE => Valued::Vector(self.space.direction(fields.vec())),
            wire::NUMBER | wire::VALUE => Valued::Number(shortest(fields.f32())),
            wire::STATE => Valued::Text(texts.of(fields.u32()).to_owned()),
            _ => Valued::Text(fields.text().into_owned()),
        };
        let unit = self.index.units.get(&text).map_or("", |unit| texts.letters(*unit));
        self.stage_actor();

        // An actor's first state says how it is doing, even while its stage is folded.
        if let (wire::STATE, Valued::Text(state)) = (tag, &value)
            && self.depth == 0
            && let Some(stage) = self.out.stage().map(|stage| stage.index())
            && self.out.steps[stage].summary.is_empty()
        {
            self.out.amend(stage).summary(Tone::White, state);
        }
        self.note(Note::Value(name.to_owned(), value, unit.to_owned()));
    }

    fn add_log(&mut self, mut fields: Fields) {
        self.stage_actor();
        let level = fields.u8();
        let text = fields.text();
        let text = shortened(&text);
        let (label, id, tone) = match level {
            wire::ERROR => ("Error", LOGGED_ERROR, Tone::Red),
            wire::WARNING => ("Warning", "", Tone::Orange),
            _ => ("Log", "", Tone::White),
        };
        self.out.step(label).id(id).summary(tone, text).text("text", text);
    }

    fn add_shape(&mut self, shape: Shape) {
        let marks_before = self.out.marks.len();
        self.note(Note::Shape(shape, Style { tone: self.tone, ..Style::default() }));

        // A figure belongs to no step, so that it stays while the steps before it are looked at.
        if let Some(mark) = self.out.marks.get_mut(marks_before)
            && mark.layer == Layer::FIGURE.name
        {
            mark.step = None;
            self.figures.of(self.actor).include(&mark.shape);
        }
    }

    fn add_mesh(&mut self, fields: Fields) {
        if self.triangles_left == 0 {
            return;
        }
        let triangles = shapes::mesh(self.index, fields, self.space, self.triangles_left);
        self.triangles_left -= triangles.len().max(1);
        if self.triangles_left == 0 {
            let cause = format!("a frame shows {MOST_TRIANGLES} triangles");
            self.out.step("The rest of the meshes are left out").summary(Tone::Orange, cause);
        }
        let shape = Shape::Mesh(triangles);
        let layer = if self.is_solid { Layer::FIGURE } else { Layer::SHAPES };
        if self.is_solid {
            self.figures.of(self.actor).include(&shape);
        }
        self.out.draw(layer.name, self.tone.unwrap_or(layer.tone), Emphasis::Normal, shape);
    }
}
