//! Materials, and the parts of a rig.

use egui_kittest::kittest::Queryable;

use super::Window;
use crate::model::Command;

#[test]
fn materials_are_read_when_asked_for_and_stored_with_the_view() {
    let folder = tempfile::tempdir().unwrap();
    let floor = "mtllib lost.mtl\nv -5 0 5\nv 5 0 5\nv 0 0 -5\nf 1 2 3\n";
    std::fs::write(folder.path().join("floor.obj"), floor).unwrap();
    let mut window = Window::open(folder.path().join("floor.obj"), Some(0));
    assert_eq!(window.0.state().layout.viewport.material_files().len(), 0);

    window.run(Command::ToggleMaterials);
    window.0.step();
    window.0.state().layout.viewport.material_files()[0].read();
    window.settle();
    window.0.get_by_label("1 material warning");

    window.run(Command::StoreView(None));
    assert!(window.session().scene().view().materials);
    window.run(Command::ToggleMaterials);
    window.run(Command::StoreView(None));
    assert!(window.session().scene().written("view.materials").is_null());
}

#[test]
fn a_tick_box_hides_a_part_of_the_rig() {
    let arm = concat!(env!("CARGO_MANIFEST_DIR"), "/crates/assets/tests/readers/arm.fbx");
    let mut window = Window::open(arm, Some(0));
    window.click("Skeleton");
    window.click("Sleeve");
    assert_eq!(window.session().scene().written("setup.hide"), &serde_json::json!(["Sleeve"]));
    window.click("Sleeve");
    assert!(window.session().scene().written("setup.hide").is_null());
}
