use glam::Vec3;
use quarterstep_mechanics::locomotion::Input;

use crate::{Control, InputInfo, InputKind, Mouse};

pub(super) const ALL: &[InputInfo] = &[
    InputInfo {
        name: "move",
        doc: "The stick: right, forward and up. On the ground, up is ignored.",
        kind: InputKind::Axes,
        controls: &[
            Control::axis("strafe", "A", "D", None),
            Control::axis("forward", "S", "W", None),
            Control::axis("rise", "C", "Space", None),
        ],
    },
    InputInfo {
        name: "turn",
        doc: "Rates of yaw to the right, pitch upwards and roll to the right. On the ground they turn the look.",
        kind: InputKind::Axes,
        controls: &[
            Control::axis("yaw", "Left", "Right", Some(Mouse::Right)),
            Control::axis("pitch", "Down", "Up", Some(Mouse::Up)),
            Control::axis("roll", "Q", "E", None),
        ],
    },
    InputInfo {
        name: "launch",
        doc: "Leaves the surface along the look. In point-and-click flight, picks the destination.",
        kind: InputKind::Button,
        controls: &[Control::button("launch", "F", Some(Mouse::Click))],
    },
    InputInfo {
        name: "land",
        doc: "Lands on a surface that is within reach.",
        kind: InputKind::Button,
        controls: &[Control::button("land", "G", None)],
    },
    InputInfo {
        name: "torch",
        doc: "Lights the blowtorch, or puts it out.",
        kind: InputKind::Button,
        controls: &[Control::button("torch", "T", None)],
    },
];

/// `controls` has one number for each control above, in order.
pub(super) fn read(controls: &[f32]) -> Input {
    let mut input = Input::new(Vec3::from_slice(controls), Vec3::from_slice(&controls[3..]));
    let buttons = &mut input.buttons;
    [buttons.launch, buttons.land, buttons.torch] = [6, 7, 8].map(|index| controls[index] > 0.0);
    input
}
