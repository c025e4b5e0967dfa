use glam::{IVec2, ivec2};
use quarterstep_mechanics::puzzle_box::{Grid, WALL};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use quarterstep_sdk::{Error, Result};

const MOST_CELLS: usize = 16;

/// The box.
#[derive(SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Setup {
    /// Its grid, from the top: 0 is empty, -1 a wall, and cells with the same number are one piece.
    #[default(["0 0 2 0", "1 1 2 0", "0 0 0 0"].map(str::to_owned).into())]
    rows: Vec<String>,
    /// It is solved when this piece covers the goal.
    #[default = 1]
    #[schemars(range(min = 1, max = 99))]
    pub key: i32,
    /// The column and row of the goal, from 0. Without it, that is the end of the key's row.
    #[schemars(inner(range(min = 0, max = 15)))]
    goal: Option<[i32; 2]>,
    /// The middle of its underside.
    #[schemars(extend("unit" = "m", "role" = "point"))]
    pub position: [f64; 3],
}

impl Setup {
    /// The grid, and the goal's cell.
    pub fn read(&self) -> Result<(Grid, IVec2)> {
        let mut rows = Vec::<Vec<i32>>::new();
        for (index, text) in self.rows.iter().enumerate() {
            let fault = |message: String| Error::new(message).at_key(format!("setup.rows.{index}"));
            let cell = |word: &str| {
                let value = word.parse().ok().filter(|value| (WALL..=99).contains(value));
                value.ok_or_else(|| fault(format!("`{word}` is not a whole number from -1 to 99")))
            };
            let words =
                text.split(|it: char| it.is_whitespace() || it == ',').filter(|it| !it.is_empty());
            rows.push(words.map(cell).collect::<Result<_>>()?);
            if rows[index].len() != rows[0].len() {
                return Err(fault(format!(
                    "this row has {} cells, and the first has {}",
                    rows[index].len(),
                    rows[0].len()
                )));
            }
        }
        let grid = Grid(rows);
        if grid.size().max_element() as usize > MOST_CELLS {
            return Err(Error::new(format!("the limit is {MOST_CELLS} cells each way"))
                .at_key("setup.rows"));
        }
        let missing =
            || Error::new(format!("the grid has no piece {}", self.key)).at_key("setup.key");
        let first = *grid.cells_of(self.key).first().ok_or_else(missing)?;
        let goal = self.goal.map_or(ivec2(grid.size().x - 1, first.y), IVec2::from);
        match grid.at(goal) {
            None | Some(WALL) => {
                Err(Error::new("the goal is outside the box, or in a wall").at_key("setup.goal"))
            }
            _ => Ok((grid, goal)),
        }
    }
}
