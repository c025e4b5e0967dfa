use crate::rigged::size::scale;
use quarterstep_sdk::character::Rig;

const ABOUT: &str = "Your rig. Under Scene, pick another motion or correct its scale. Its joints, and the way to IK, are under Skeleton.";

/// A scene, beside the rig in the file `name`, that plays its walk or else its first clip.
pub(super) fn scene(name: &str, rig: &Rig) -> String {
    let scale = scale(rig);
    let mut about = ABOUT.to_owned();
    for warning in rig.warnings() {
        about += &format!("\n\nA warning about the file: {warning}.");
    }
    let clips = rig.library.clips();
    let walks = clips.iter().filter(|clip| clip.name.to_lowercase().contains("walk"));
    let quoted = |text: &str| toml_edit::Value::from(text).to_string();
    let (motion, cut) = match walks.min_by_key(|clip| clip.name.len()).or(clips.first()) {
        None => Default::default(),
        Some(clip) => {
            let name = quoted(&clip.name);
            let root = quoted(rig.name(rig.pelvis()));
            (
                format!("motion = {name}\n"),
                format!("\n[[setup.clip]]\nof = {name}\nroot = {root}\n"),
            )
        }
    };
    format!(
        r#"title = {file}
about = {about}

[view]
yaw = 145
pitch = 12
distance = 4.5

[[level.box]]
name = "floor"
center = [0, -0.25, 0]
size = [60, 0.5, 60]

[setup]
rig = {file}
rig_scale = {scale:.4}
{motion}{cut}"#,
        file = quoted(name),
        about = quoted(&about),
    )
}
