//! A sliding puzzle whose truth is a grid of integers.

mod scenery;
mod setup;

use glam::{IVec2, Vec3};
use quarterstep_mechanics::puzzle_box::{self, Grid, Move, Params, Refusal};
use serde::{Deserialize, Serialize};

use super::counted;
use quarterstep_sdk::Watched;
use quarterstep_sdk::explain::{Explanation, Tone};
use quarterstep_sdk::{Context, Description, Saved};
use quarterstep_sdk::{Control, Error, Layer, Result};
use quarterstep_sdk::{Start, System, Tick};
use schemars::JsonSchema;
use setup::Setup;

const MOVES: &str = "moves";
const GRID: &str = "grid";
/// The id of the step in which the 3D pieces follow the grid.
const PIECES: &str = "pieces";
/// How long the last move stays in the picture, in seconds.
const SHOWN_FOR: f32 = 0.8;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct State {
    puzzle: puzzle_box::State,
    /// The last move that was tried, and how much longer it is shown for.
    last: Move,
    shown_for: f32,
}

#[derive(Clone)]
pub(super) struct PuzzleBox {
    state: State,
    key: i32,
    goal: IVec2,
    base: Vec3,
}

fn way(by: IVec2) -> &'static str {
    match (by.x, by.y) {
        (1, _) => "right",
        (-1, _) => "left",
        (_, 1) => "down",
        _ => "up",
    }
}

fn verdict(tried: Move) -> (Tone, String) {
    let cause = match tried.refusal {
        None => return (Tone::Green, format!("{} moves {}", tried.piece, way(tried.by))),
        Some(Refusal::Rail) => "it slides only along its length".to_owned(),
        Some(Refusal::Edge) => "it is at the edge".to_owned(),
        Some(Refusal::Piece(other)) => format!("{other} is in the way"),
        Some(_) => "a wall is in the way".to_owned(),
    };
    (Tone::Red, format!("{} cannot go {}: {cause}", tried.piece, way(tried.by)))
}

impl PuzzleBox {
    fn is_solved(&self) -> bool {
        self.state.puzzle.grid.at(self.goal) == Some(self.key)
    }

    fn shown_move(&self) -> Option<Move> {
        (self.state.shown_for > 0.0).then_some(self.state.last)
    }

    fn explain(&self, before: &Grid, tried: Option<Move>, out: &mut Explanation) {
        let puzzle = &self.state.puzzle;
        out.step("Select").summary(Tone::Yellow, format!("piece {}", puzzle.selected));
        if let Some(tried) = tried {
            let (tone, words) = verdict(tried);
            out.open("Ask the grid").summary(tone, words);
            for (cell, refusal) in before
                .ahead(tried.piece, tried.by)
                .into_iter()
                .filter(|_| tried.refusal != Some(Refusal::Rail))
            {
                let tone = if refusal.is_some() { Tone::Red } else { Tone::Green };
                let holds = before
                    .at(cell)
                    .map_or("is outside".to_owned(), |value| format!("holds {value}"));
                out.step(format!("Column {}, row {}", cell.x, cell.y)).summary(tone, holds).detail(
                    MOVES,
                    tone,
                    self.outline(cell),
                );
            }
            out.close();
            if tried.refusal.is_none() {
                out.step("Write the grid").summary(Tone::Green, "and then signal the 3D piece");
            }
        }
        let (tone, words) = match puzzle.signals.first() {
            None => (Tone::Grey, "are where the grid says".to_owned()),
            Some(it) => (
                Tone::Blue,
                format!(
                    "{} slides {}; {} to play",
                    it.piece,
                    way(it.by),
                    counted(puzzle.signals.len(), "signal")
                ),
            ),
        };
        out.step("3D pieces").id(PIECES).summary(tone, words).number(
            "progress",
            puzzle.progress,
            "",
        );
    }
}

const LAYERS: &[Layer] = &[
    Layer::shown(Layer::FIGURE.name, "Box", Tone::White, "The 3D pieces. The selected one glows."),
    Layer::shown(MOVES, "Last move", Tone::Green, "Green if the grid allowed it, and red if not."),
    Layer::shown(GRID, "Grid", Tone::Grey, "The integers that are the truth."),
    Layer::TRAIL,
];

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Input {
    /// Slides the selected piece: right, and up the grid.
    r#move: [f32; 2],
    /// Selects the next piece when it becomes 1, and the one before at -1.
    select: f32,
}

impl System for PuzzleBox {
    type Params = Params;
    type Input = Input;
    const NAME: &str = "puzzle_box";

    fn describe(it: &mut Description) {
        it.title = "Puzzle box";
        it.set_setup::<Setup>();
        it.starter = Some(include_str!("starter.toml"));
        it.controls
            .insert("move", vec![Control::axis("right", "A", "D"), Control::axis("up", "S", "W")]);
        it.controls.insert("select", vec![Control::axis("select", "Q", "E")]);
        it.layers = LAYERS.to_vec();
        it.trail = "key";
        it.bands = vec!["status"];
        it.plots = vec!["selected", "lag"];
        it.watched = vec![Watched::at("key")];
        it.suspects = vec![("key", vec![PIECES])];
        it.capabilities.channels_are_fixed = true;
        it.capabilities.saved_state_replaces_setup = false;
    }

    fn new(start: &Start, _: &Params) -> Result<Self> {
        let setup: Setup = start.setup()?;
        let stored: Option<State> = start.saved()?;
        let (grid, goal) = setup.read()?;
        let is_alike =
            |stored: &Grid| stored.0.iter().map(Vec::len).eq(grid.0.iter().map(Vec::len));
        if stored.as_ref().is_some_and(|stored| !is_alike(&stored.puzzle.grid)) {
            return Err(
                Error::new("the stored grid is not the size of the setup's").at_key("start.state")
            );
        }
        let state =
            stored.unwrap_or(State { puzzle: puzzle_box::State::new(grid), ..State::default() });
        Ok(Self { state, key: setup.key, goal, base: start.local(setup.position) })
    }

    fn save(&self) -> Option<Saved> {
        Some(Saved::of(&self.state))
    }

    fn step(&mut self, params: &Params, input: &Input, cx: &mut Context) {
        let tick = cx.tick();
        let explanation = cx.explanation();
        let state = &mut self.state;
        let input = puzzle_box::Input::new(input.r#move.into(), input.select.round() as i32);
        let before = state.puzzle.grid.clone();
        let tried = state.puzzle.step(params, input, tick.dt);
        (state.last, state.shown_for) =
            tried.map_or((state.last, (state.shown_for - tick.dt).max(0.0)), |it| (it, SHOWN_FOR));
        if let Some(out) = explanation {
            self.explain(&before, tried, out);
        }
    }

    fn record(&self, params: &Params, cx: &mut Context) {
        let puzzle = &self.state.puzzle;
        let is_refused = self.shown_move().is_some_and(|last| last.refusal.is_some());
        let status = if self.is_solved() {
            3
        } else if is_refused {
            2
        } else {
            usize::from(!puzzle.signals.is_empty())
        };
        let lag: f32 =
            puzzle.grid.pieces().iter().map(|&piece| puzzle.lag(piece).abs().element_sum()).sum();
        cx.position("key", self.middle(self.key))
            .doc("The middle of the 3D piece that must reach the goal.");
        cx.state("status", &["waiting", "refused", "sliding", "solved"], [0, 2, 1, 3][status])
            .doc("What the box is doing.");
        cx.channel("selected", puzzle.selected as f32).doc("The number of the selected piece.");
        cx.channel("glow", puzzle.glow(puzzle.selected, params))
            .doc("The emissive strength of its material.");
        cx.channel("moves", puzzle.moves as f32).doc("Valid moves so far.");
        cx.channel("lag", lag).unit("cells").doc("How far the 3D pieces are behind the grid.");
        cx.channel("solved", self.is_solved()).doc("1 while the key covers the goal.");
    }

    fn draw(&self, params: &Params, _: &Tick, explanation: &mut Explanation) {
        scenery::draw(self, params, explanation);
    }
}
