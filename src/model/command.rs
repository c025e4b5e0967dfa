//! What the user can ask for. Panels only read state and emit these.

use std::path::PathBuf;
use std::sync::Arc;

use quarterstep_sim::code::Language;
use quarterstep_sim::export::{Axes, Engine};
use quarterstep_sim::link::Run;
use quarterstep_sim::{Edit, Finding, Scene, Variant};

use super::ghosts::GhostAction;
use super::lab::{LabAction, Page};
use super::order::Order;
use super::presets::PresetAction;
use super::pulling::PullAction;
use super::steps::StepAction;
use crate::theme::Theme;

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Open(Source),
    AskWhatIsNew,
    /// Asks for a folder, writes a mechanic into it, and opens that.
    NewMechanic(Language),
    ShowGallery,
    PickFile,
    ImportLevel,
    Reload,
    DismissDiskNews,
    Save,
    SaveAs,
    Pack,
    PackApp,
    /// Puts the text of a designer's values on the clipboard.
    CopyValues(String),
    /// Text that was pasted on the window, which may be such values.
    Paste(String),
    Export(Engine, Axes),
    LoadTrace(Engine, Axes),
    /// Opens or closes the live link.
    ToggleListen,
    /// Keeps the playhead on a running game's newest frame.
    GoLive,
    /// Offers to write the tuned values into the Godot game.
    WriteBack,
    /// Writes these channels as CSV.
    ExportPlots(Vec<String>),
    AskWhatToFilm,
    Film(Order),
    Quit,

    Edit(Edit),
    /// An edit to this key that shares an undo step with the others of the same drag.
    Adjust(String, Edit),
    /// Drags a point of the trail.
    Pull(PullAction),
    /// Asks for a file, and sets this key to it.
    PickFileFor(String),
    /// Gives the scene the rig in the file with this name.
    SetRig(String),
    /// Gives a parameter a new value from now on, in the middle of a drive.
    Retune(String, serde_json::Value),
    Undo,
    Redo,
    StartFromHere,
    EditScene,
    /// Selects the object or the input key with this key.
    Select(Option<String>),
    /// Adds an item to the list with this key.
    Add(String),
    /// At this tick, or at the playhead.
    AddInputKey(Option<usize>),
    Duplicate,
    Delete,
    UseTool(Tool),
    ToggleSnap,
    Preset(PresetAction),

    ToggleCode,
    ShowSide(Side),
    Code(CodeAction),

    TogglePlay,
    ToggleLoop,
    ToggleDrive,
    SetSpeed(f64),
    Slower,
    Faster,
    Seek(usize),
    Skip(isize),
    SelectStep(Option<usize>),
    Step(StepAction),
    /// Stops following a step's value, whose plot has this name.
    ForgetPlot(String),
    NextStep,
    PreviousStep,
    /// Explains the actor with this index.
    Focus(usize),
    NextActor,
    PreviousActor,

    ToggleLab,
    ShowLab(Page),
    Lab(LabAction),
    /// Asks for other scenes whose checks tuning must pass too.
    PickScenesToPass,
    Pin,
    /// Plays a ghost for each choice of this key.
    CompareChoices(String),
    TryOut(Vec<Variant>),
    /// Plays a ghost without the selected object.
    TryWithout,
    Ghost(usize, GhostAction),
    NextFinding,
    PreviousFinding,
    GoToFinding(usize),
    Search(String),
    AddBookmark,
    RevealParameter(String),

    FrameActor,
    FrameLevel,
    ResetView,
    /// Looks along this axis, from 0 to 2, or the other way if it does already.
    LookAlong(usize),
    ToggleOrthographic,
    ToggleSection,
    ToggleRuler,
    ToggleSecondView,
    TogglePad,
    ToggleFan,
    ToggleShadows,
    /// Goes to the time of the scene's decisive picture.
    GoToMoment,
    /// Takes the selected piece out of the picture.
    Hide,
    /// Takes every other piece out of the picture.
    Isolate,
    ShowHidden,
    ToggleFollow,
    ToggleCutaway,
    ToggleMaterials,
    ToggleGameCamera,
    /// Stores the viewport's camera and layers in this bookmark, or in the scene.
    StoreView(Option<usize>),
    SetTheme(Theme),
    ShowHelp,
    ShowControls,
    ShowPalette,

    TogglePresent,
    GoToStop(Option<usize>),
}

/// What the left of the window shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Welcome,
    Scenes,
    Lab,
    Code,
}

#[derive(Clone, Debug, PartialEq)]
pub enum CodeAction {
    Open(PathBuf),
    /// The open file's whole text, after an edit.
    Type(String),
    /// Saves the code, and the scene too only if the code has no file without it.
    Save,
    /// What to do about a file that has changed on disk while it has edits.
    KeepEdits,
    DiscardEdits,
    /// Removes the scene's values that the code no longer takes.
    RemoveMisfits,
    Rebuild,
    /// Goes to the tick on which the newest code fails.
    GoToCrash,
    /// Replays the playhead's tick for a debugger.
    Debug,
    StopDebugging,
}

/// What dragging a handle does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Move,
    Turn,
    Scale,
    /// Puts it on the surface under the pointer.
    Place,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    /// A new scene of the system with this name.
    New(&'static str),
    Draft(PathBuf),
    Sample(usize),
    File(PathBuf),
    Catch(Caught),
    Live(Linked),
    /// A new scene of this scene's rig, in the system with this name.
    Rig(Shared, &'static str),
}

/// A running game, and the scene whose level it is to be shown on.
#[derive(Clone, Debug)]
pub struct Linked(pub Run, pub Option<Arc<Scene>>);

impl PartialEq for Linked {
    fn eq(&self, other: &Self) -> bool {
        self.0.file == other.0.file
    }
}

#[derive(Clone, Debug)]
pub struct Shared(pub Arc<Scene>);

impl PartialEq for Shared {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// A hunt's scene, and the finding to open it at.
#[derive(Clone, Debug)]
pub struct Caught(pub Arc<Scene>, pub Finding);

impl PartialEq for Caught {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
