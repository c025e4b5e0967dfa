//! Reads, writes and deletes preset files.

use quarterstep_sim::output::{Content, Destination};
use quarterstep_sim::{Edit, Error, Result, Sent, Variant};

use super::choose;
use super::messages::Messages;
use crate::home::Home;
use crate::model::{PresetAction, Session};

pub fn act(
    action: &PresetAction,
    session: &mut Session,
    home: &Home,
    messages: &mut Messages,
) -> Result<()> {
    let scene = session.scene().clone();
    let beside = session.document.path();
    match action {
        PresetAction::Keep(name) => scene.save_preset(&home.new_preset(scene.system(), name)?)?,
        PresetAction::Apply(path) => session.document.apply(Edit::preset(&scene, path)?)?,
        PresetAction::Compare(path) => {
            let values = scene.read_preset(path)?.into_iter();
            let assignments = values.map(|(key, value)| format!("{key}={value}")).collect();
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            session.ghosts.try_out(vec![Variant::new(&name, assignments)]);
        }
        PresetAction::Delete(path) => std::fs::remove_file(path).map_err(|error| {
            Error::new(format!("cannot delete: {error}")).in_source(path.display())
        })?,
        PresetAction::LoadFile => {
            if let Some(path) = choose::file(choose::PRESETS, beside) {
                session.document.apply(Edit::preset(&scene, &path)?)?;
            }
        }
        PresetAction::SaveSent(text) => {
            if let Some(path) = choose::destination("my values", "toml", None) {
                Destination::new(&path, Content::Preset, &[])?.write(text.as_bytes())?;
                messages.wrote(&path);
            }
        }
        PresetAction::SaveFile => {
            if let Some(path) = choose::destination("preset", "toml", beside) {
                scene.save_preset(&path)?;
                messages.wrote(&path);
            }
        }
    }
    Ok(())
}

/// Plays a preset that was dropped or pasted as a ghost, and shows its note.
pub fn receive(sent: Sent, session: &mut Session, messages: &mut Messages) {
    let mut words = format!("{}: ", sent.variant.name);
    words += if sent.note.is_empty() { "it plays as a ghost." } else { &sent.note };
    if sent.variant.set.is_empty() {
        words += " Its values are the same as this scene's.";
    }
    messages.notice = Some(Ok(words));
    session.ghosts.try_out(vec![sent.variant]);
}
