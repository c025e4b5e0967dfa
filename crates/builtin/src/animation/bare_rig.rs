use quarterstep_sdk::character::Rig;

/// A scene, beside the rig in the file `name`, that plays its walk or else its first clip.
pub(super) fn scene(name: &str, rig: &Rig) -> String {
    let (least, greatest) = rig.bounds(&rig.rest_world());
    // A figure of no human size is taken to be in other units.
    let height = (greatest - least).max_element().max(1e-3);
    let scale = if (0.8..2.5).contains(&height) { 1.0 } else { (1.7 / height).max(1e-4) };
    let clips = rig.library.clips();
    let walks = clips.iter().filter(|clip| clip.name.to_lowercase().contains("walk"));
    let quoted = |text: &str| toml_edit::Value::from(text).to_string();
    let (motion, cut) = match walks.min_by_key(|clip| clip.name.len()).or(clips.first()) {
        None => Default::default(),
        Some(clip) => {
            let (name, root) = (quoted(&clip.name), quoted(rig.name(rig.pelvis())));
            (
                format!("motion = {name}\n"),
                format!("\n[[setup.clip]]\nof = {name}\nroot = {root}\n"),
            )
        }
    };
    format!(
        r#"title = {file}
about = """
Your rig. Under Scene, pick another motion or correct its scale. Its joints are under Skeleton."""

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
    )
}
