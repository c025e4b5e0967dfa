//! The commands that have a name and a key. Menus, buttons and the shortcut sheet all read this.

use eframe::egui::{Key, KeyboardShortcut, Modifiers};

use super::command::{Command, Tool};
use super::steps::StepAction;

const fn plain(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::NONE, key)
}

const fn shift(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::SHIFT, key)
}

const fn control(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

const fn control_shift(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key)
}

type Named = (Command, &'static str, KeyboardShortcut);

pub const GROUPS: &[(&str, &[Named])] = &[
    (
        "Time",
        &[
            (Command::TogglePlay, "Play or pause", plain(Key::Space)),
            (Command::Skip(-1), "Previous tick", plain(Key::ArrowLeft)),
            (Command::Skip(1), "Next tick", plain(Key::ArrowRight)),
            (Command::Skip(-10), "Back ten ticks", shift(Key::ArrowLeft)),
            (Command::Skip(10), "On ten ticks", shift(Key::ArrowRight)),
            (Command::Seek(0), "First tick", plain(Key::Home)),
            (Command::Seek(usize::MAX), "Last tick", plain(Key::End)),
            (Command::GoToMoment, "The scene's moment", shift(Key::M)),
            (Command::Slower, "Slower", plain(Key::OpenBracket)),
            (Command::Faster, "Faster", plain(Key::CloseBracket)),
            (Command::ToggleLoop, "Loop", plain(Key::L)),
            (Command::ToggleDrive, "Drive", plain(Key::R)),
            (Command::ShowControls, "Keys and gamepad…", shift(Key::R)),
        ],
    ),
    (
        "File",
        &[
            (Command::AskWhatIsNew, "New…", control(Key::N)),
            (Command::PickFile, "Open…", control(Key::O)),
            (Command::ShowGallery, "Samples…", control(Key::G)),
            (Command::ImportLevel, "Import a level…", control(Key::I)),
            (Command::ToggleListen, "Listen for a game", control(Key::L)),
            (Command::Save, "Save", control(Key::S)),
            (Command::SaveAs, "Save as…", control_shift(Key::S)),
            (Command::AskWhatToFilm, "Render…", control(Key::R)),
            (Command::Quit, "Quit", control(Key::Q)),
        ],
    ),
    (
        "Debug",
        &[
            (Command::PreviousStep, "Previous step", plain(Key::ArrowUp)),
            (Command::NextStep, "Next step", plain(Key::ArrowDown)),
            (Command::SelectStep(None), "Show the whole tick", plain(Key::Escape)),
            (Command::Step(StepAction::TogglePin), "Pin the step", shift(Key::P)),
            (Command::NextActor, "Explain the next actor", plain(Key::N)),
            (Command::PreviousActor, "Explain the previous actor", shift(Key::N)),
            (Command::NextFinding, "Next finding", plain(Key::J)),
            (Command::PreviousFinding, "Previous finding", shift(Key::J)),
            (Command::Pin, "Pin this take", plain(Key::P)),
            (Command::ToggleLab, "Open or close the lab", plain(Key::K)),
            (Command::ToggleCode, "Show or hide the code", plain(Key::E)),
            (Command::StartFromHere, "Start from here", control(Key::T)),
        ],
    ),
    (
        "View",
        &[
            (Command::FrameActor, "Frame the actor", plain(Key::F)),
            (Command::FrameLevel, "Frame the level", shift(Key::F)),
            (Command::ToggleFollow, "Follow", plain(Key::G)),
            (Command::ToggleCutaway, "Cutaway", plain(Key::C)),
            (Command::ToggleMaterials, "Materials", plain(Key::T)),
            (Command::ToggleGameCamera, "Game camera", plain(Key::B)),
            (Command::ResetView, "The scene's own view", plain(Key::V)),
            (Command::LookAlong(2), "Front or back", control(Key::Num1)),
            (Command::LookAlong(0), "Right or left", control(Key::Num3)),
            (Command::LookAlong(1), "Top or bottom", control(Key::Num7)),
            (Command::ToggleOrthographic, "Orthographic", control(Key::Num5)),
            (Command::ToggleSection, "Section", shift(Key::C)),
            (Command::ToggleRuler, "Measure", plain(Key::U)),
            (Command::ToggleSecondView, "Second view", shift(Key::V)),
            (Command::TogglePad, "Input pad", shift(Key::I)),
            (Command::ToggleFan, "Fan out ghosts", shift(Key::G)),
            (Command::ToggleShadows, "Shadows", shift(Key::T)),
            (Command::ShowPalette, "Find anything…", control(Key::P)),
            (Command::ShowHelp, "Shortcuts", plain(Key::F1)),
        ],
    ),
    (
        "Edit",
        &[
            (Command::Undo, "Undo", control(Key::Z)),
            (Command::Redo, "Redo", control_shift(Key::Z)),
            (Command::Redo, "Redo", control(Key::Y)),
            (Command::UseTool(Tool::Move), "Move", plain(Key::Num1)),
            (Command::UseTool(Tool::Turn), "Turn", plain(Key::Num2)),
            (Command::UseTool(Tool::Scale), "Scale", plain(Key::Num3)),
            (Command::UseTool(Tool::Place), "Place", plain(Key::Num4)),
            (Command::ToggleSnap, "Snap", plain(Key::X)),
            (Command::Duplicate, "Duplicate", control(Key::D)),
            // A Mac's keyboard has no other key for it.
            (
                Command::Delete,
                "Delete",
                plain(if cfg!(target_os = "macos") { Key::Backspace } else { Key::Delete }),
            ),
            (Command::Hide, "Hide the selection", plain(Key::H)),
            (Command::Isolate, "Hide all else", shift(Key::H)),
            (
                Command::ShowHidden,
                "Show what is hidden",
                KeyboardShortcut::new(Modifiers::ALT, Key::H),
            ),
            (Command::AddInputKey(None), "Add an input key", plain(Key::I)),
        ],
    ),
    (
        "Present",
        &[
            (Command::TogglePresent, "Present", plain(Key::F5)),
            (Command::AddBookmark, "Add a bookmark", plain(Key::M)),
        ],
    ),
];

pub fn named() -> impl Iterator<Item = &'static Named> {
    GROUPS.iter().flat_map(|(_, group)| *group)
}

impl Command {
    /// Its name and key, if it has them.
    pub fn describe(&self) -> Option<(&'static str, &'static KeyboardShortcut)> {
        named().find(|(command, ..)| command == self).map(|(_, name, shortcut)| (*name, shortcut))
    }

    pub fn for_key(key: Key, modifiers: Modifiers) -> Option<Self> {
        let pressed = |shortcut: &KeyboardShortcut| {
            shortcut.logical_key == key && modifiers.matches_exact(shortcut.modifiers)
        };
        named().find(|(.., shortcut)| pressed(shortcut)).map(|(command, ..)| command.clone())
    }
}
