use quarterstep_mechanics::locomotion;
use quarterstep_sdk::{Control, Description, Mouse};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Input {
    /// The stick: right, forward and up. On the ground, up is ignored.
    r#move: [f32; 3],
    /// Rates of yaw to the right, pitch upwards and roll to the right. On the ground they turn the look.
    turn: [f32; 3],
    /// Leaves the surface along the look. In point-and-click flight, picks the destination.
    launch: bool,
    /// Lands on a surface that is within reach.
    land: bool,
    /// Lights the blowtorch, or puts it out.
    torch: bool,
    /// Jumps, in walk mode, if `walk.jump_height` is above 0.
    jump: bool,
}

pub(super) fn bind_keys(it: &mut Description) {
    it.controls.insert(
        "move",
        vec![
            Control::axis("strafe", "A", "D"),
            Control::axis("forward", "S", "W"),
            Control::axis("rise", "C", "Space"),
        ],
    );
    it.controls.insert(
        "turn",
        vec![
            Control::axis("yaw", "Left", "Right").with_mouse(Mouse::Right),
            Control::axis("pitch", "Down", "Up").with_mouse(Mouse::Up),
            Control::axis("roll", "Q", "E"),
        ],
    );
    it.controls.insert("launch", vec![Control::button("launch", "F").with_mouse(Mouse::Click)]);
    it.controls.insert("land", vec![Control::button("land", "G")]);
    it.controls.insert("torch", vec![Control::button("torch", "T")]);
    it.controls.insert("jump", vec![Control::button("jump", "Space")]);
}

impl Input {
    pub(super) fn for_mechanic(&self) -> locomotion::Input {
        let mut input = locomotion::Input::new(self.r#move.into(), self.turn.into());
        input.buttons.launch = self.launch;
        input.buttons.land = self.land;
        input.buttons.torch = self.torch;
        input.buttons.jump = self.jump;
        input
    }
}
