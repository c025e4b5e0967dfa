//! The box in 3D, and its grid in 2D.

use glam::{IVec2, Quat, Vec2, Vec3, vec2, vec3};
use quarterstep_mechanics::math::turn_about;
use quarterstep_mechanics::puzzle_box::{EMPTY, Params, WALL};

use super::{GRID, MOVES, PuzzleBox, verdict};
use quarterstep_sdk::Layer;
use quarterstep_sdk::explain::Emphasis::{Normal, Strong};
use quarterstep_sdk::explain::{Diagram, Dither, Explanation, Glyph, Shape, Shot, Subject, Tone};

/// In metres: the side of a cell, the floor of the box, and a piece's height.
const CELL: f32 = 0.25;
const DECK: f32 = 0.08;
const HEIGHT: f32 = 0.12;
const WOOD: Tone = Tone::Paint([128, 92, 62]);

impl PuzzleBox {
    /// The top of a cell, which may be between whole ones.
    fn place(&self, cell: Vec2) -> Vec3 {
        let offset = (cell + 0.5 - 0.5 * self.state.puzzle.grid.size().as_vec2()) * CELL;
        self.base + vec3(offset.x, DECK + HEIGHT, offset.y)
    }

    pub(super) fn middle(&self, piece: i32) -> Vec3 {
        let cells = self.state.puzzle.grid.cells_of(piece);
        let mean = cells.iter().sum::<IVec2>().as_vec2() / cells.len().max(1) as f32;
        self.place(mean + self.state.puzzle.lag(piece))
    }

    pub(super) fn outline(&self, cell: IVec2) -> Shape {
        let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)];
        Shape::Polygon(corners.map(|(x, y)| self.place(cell.as_vec2() + vec2(x, y))).into())
    }

    fn tone(&self, piece: i32) -> Tone {
        let others =
            [Tone::Blue, Tone::Green, Tone::Pink, Tone::Yellow, Tone::Scale(0.0), Tone::Grey];
        if piece == self.key {
            Tone::Orange
        } else {
            others[piece.unsigned_abs() as usize % others.len()]
        }
    }
}

pub(super) fn draw(system: &PuzzleBox, params: &Params, out: &mut Explanation) {
    let half = 0.5 * CELL * system.state.puzzle.grid.size().as_vec2();
    case(system, half, out);
    pieces(system, params, out);
    if let Some(last) = system.shown_move() {
        let ((tone, words), from) = (verdict(last), system.middle(last.piece));
        let along = vec3(last.by.x as f32, 0.0, last.by.y as f32) * CELL;
        out.draw(MOVES, tone, Strong, Shape::Arrow(from + along * 0.2, along * 0.8));
        if last.refusal.is_some() {
            out.draw(MOVES, tone, Normal, Shape::Label(from + along, words));
        }
    }
    out.diagrams.push(grid(system));

    let (center, radius) = (system.base + Vec3::Y * DECK, half.length());
    let (rotation, dither) =
        (turn_about(Vec3::X, -1.0), Dither { radius, softness: 0.4, strength: 0.0 });
    out.subject = Subject::new(center, Quat::IDENTITY, radius, system.base);
    let position = center + rotation * vec3(0.35 * radius, 0.0, 3.0 * radius);
    out.shot = Some(Shot::new(position, rotation, 45.0, dither));
}

fn case(system: &PuzzleBox, half: Vec2, out: &mut Explanation) {
    let mut block = |tone, center, half| {
        out.draw(Layer::FIGURE.name, tone, Normal, Shape::Block(center, Quat::IDENTITY, half))
    };
    block(
        Tone::Paint([62, 46, 36]),
        system.base + Vec3::Y * 0.5 * DECK,
        vec3(half.x, 0.5 * DECK, half.y),
    );
    let (rim, rise) = (0.035, 0.5 * (DECK + 0.7 * HEIGHT));
    for sign in [-1.0, 1.0] {
        block(
            WOOD,
            system.base + vec3(sign * (half.x + rim), rise, 0.0),
            vec3(rim, rise, half.y + 2.0 * rim),
        );
        block(WOOD, system.base + vec3(0.0, rise, sign * (half.y + rim)), vec3(half.x, rise, rim));
    }
    for (cell, value) in system.state.puzzle.grid.cells() {
        let floor = system.place(cell.as_vec2()) - Vec3::Y * HEIGHT;
        match value {
            WALL => block(WOOD, floor, vec3(0.5 * CELL, 0.7 * HEIGHT, 0.5 * CELL)),
            _ => block(Tone::Paint([84, 64, 48]), floor, vec3(0.46 * CELL, 0.004, 0.46 * CELL)),
        }
    }
    let goal = system.place(system.goal.as_vec2()) - Vec3::Y * HEIGHT;
    let (lamp, words) = if system.is_solved() { (1.0, "solved") } else { (0.3, "goal") };
    out.draw(
        Layer::FIGURE.name,
        Tone::Orange,
        Normal,
        Shape::Lamp(goal, Quat::IDENTITY, vec3(0.3 * CELL, 0.008, 0.3 * CELL), lamp),
    );
    out.draw(
        Layer::FIGURE.name,
        Tone::Orange,
        Normal,
        Shape::Label(goal + Vec3::X * 0.5 * CELL, words.into()),
    );
}

fn pieces(system: &PuzzleBox, params: &Params, out: &mut Explanation) {
    let puzzle = &system.state.puzzle;
    for piece in puzzle.grid.pieces() {
        let (cells, tone) = (puzzle.grid.cells_of(piece), system.tone(piece));
        let (least, greatest) =
            cells.iter().fold((IVec2::MAX, IVec2::MIN), |(a, b), &it| (a.min(it), b.max(it)));
        // A rectangle is one block. Any other shape is a block for each cell and each join.
        let joins = cells
            .iter()
            .flat_map(|&cell| [IVec2::ZERO, IVec2::X, IVec2::Y].map(|by| (cell, cell + by)));
        let spans: Vec<_> = match (greatest - least + 1).element_product() as usize == cells.len() {
            true => vec![(least, greatest)],
            false => joins.filter(|(_, other)| cells.contains(other)).collect(),
        };
        for (from, to) in spans {
            let top = system.place((from + to).as_vec2() * 0.5 + puzzle.lag(piece));
            let half = ((to - from).as_vec2() * 0.5 + 0.44) * CELL;
            let (center, half) = (top - Vec3::Y * 0.5 * HEIGHT, vec3(half.x, 0.5 * HEIGHT, half.y));
            out.draw(
                Layer::FIGURE.name,
                tone,
                Normal,
                Shape::Lamp(center, Quat::IDENTITY, half, puzzle.glow(piece, params)),
            );
        }
        out.draw(
            Layer::FIGURE.name,
            Tone::White,
            Normal,
            Shape::Label(system.middle(piece) + vec3(-0.07, 0.0, 0.05), piece.to_string()),
        );
    }
}

fn grid(system: &PuzzleBox) -> Diagram {
    let puzzle = &system.state.puzzle;
    let side = (156.0 / puzzle.grid.size().max_element() as f32).clamp(15.0, 26.0);
    let at = |cell: IVec2| (cell.as_vec2() + 0.5) * side;
    let mut glyphs =
        vec![Glyph::Bar(at(system.goal) - 0.5 * side, Vec2::splat(side), Tone::Orange)];
    for (cell, value) in puzzle.grid.cells() {
        if value == puzzle.selected {
            glyphs.push(Glyph::Bar(at(cell) - 0.5 * side, Vec2::splat(side), Tone::White));
        }
        let tone = (value != EMPTY).then(|| if value == WALL { WOOD } else { system.tone(value) });
        glyphs.push(Glyph::Node(at(cell), Vec2::splat(side - 3.0), value.to_string(), tone));
    }
    let size = puzzle.grid.size().as_vec2() * side;
    let words = if system.is_solved() {
        format!("solved in {} moves", puzzle.moves)
    } else {
        format!("moves: {}", puzzle.moves)
    };
    glyphs.push(Glyph::Text(vec2(0.0, size.y + 4.0), words, Tone::White));
    Diagram::new("The truth: a grid", GRID, vec2(size.x.max(120.0), size.y + 18.0), glyphs)
}
