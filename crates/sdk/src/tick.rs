use quarterstep_mechanics::collision::World;

/// The clock and the level during one tick.
#[derive(Debug)]
pub struct Tick<'a> {
    /// The tick's length in seconds.
    pub dt: f32,
    /// The time at its end, in seconds. A take that starts from a saved state keeps counting.
    pub time: f64,
    /// The scene's seed.
    pub seed: u32,
    /// The level. Queries made on this add no steps, unlike those of a [`Context`](crate::Context).
    pub world: World<'a>,
    /// The tick of the take that it arrives at.
    pub(crate) index: usize,
    /// The same, counted like `time`.
    pub(crate) clock: usize,
}
