use glam::Vec3;
use quarterstep_sdk::character::Rig;

const ABOUT: &str = "Your rig. Under Scene, pick another motion or correct its scale. Its joints are under Skeleton.";
/// The heights in metres that a person may have.
const HUMAN: std::ops::Range<f32> = 0.8..2.5;

/// Metres in one unit of a rig. One of no human size in a common unit is made 1.7 m tall.
fn scale(rig: &Rig) -> f32 {
    let size = rig.rest_size().max(Vec3::splat(1e-3));
    // Outstretched arms do not make a figure taller, but one that lies down is as tall as it is long.
    let is_standing = size.y > 0.5 * size.max_element();
    let height = if is_standing { size.y } else { size.max_element() };
    for unit in [1.0, 0.01, 0.001] {
        if HUMAN.contains(&(height * unit)) {
            return unit;
        }
    }
    (1.7 / height).max(1e-4)
}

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
