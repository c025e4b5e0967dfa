//! Blender turns glTF files of the corpus into FBX, and each pair must agree.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use glam::DVec3;
use quarterstep_assets::{import, load_rig};
use tempfile::TempDir;

use crate::damaged::{damage_bytes, survives};
use crate::{assert_near, corpus, names, posed, skin};

const TWIN: &str = "twin.fbx";
/// Blender's own axes and unit, where its default is FBX's: +Y up, in centimetres.
const Z_UP: &str = "axis_up='Z', axis_forward='Y', apply_scale_options='FBX_SCALE_ALL'";

/// A folder with the twin in it. Of the clips, only those whose names begin with `clip` are kept.
fn export(source: &Path, clip: &str, options: &str) -> TempDir {
    let script = [
        "import bpy, numpy, os",
        // Blender 3.4 uses a name that its NumPy has dropped.
        "numpy.bool = numpy.bool_",
        "bpy.ops.wm.read_factory_settings(use_empty=True)",
        "bpy.ops.import_scene.gltf(filepath=os.environ['SOURCE'])",
        "for it in bpy.data.objects: it.animation_data_clear()",
        &format!(
            "bpy.data.batch_remove([it for it in bpy.data.actions if not it.name.startswith('{clip}')])"
        ),
        "for it in bpy.data.objects: it.pose and it.animation_data_create()",
        "for it in bpy.data.objects: it.pose and [bone.matrix_basis.identity() for bone in it.pose.bones]",
        &format!(
            "bpy.ops.export_scene.fbx(filepath='{TWIN}', add_leaf_bones=False, bake_anim_use_nla_strips=False, bake_anim_simplify_factor=0, {options})"
        ),
    ];
    let folder = tempfile::tempdir().unwrap();
    let output = Command::new("blender")
        .args(["--background", "--factory-startup", "--python-exit-code", "1", "--python-expr"])
        .arg(script.join("\n"))
        .env("SOURCE", std::path::absolute(source).unwrap())
        .current_dir(folder.path())
        .output()
        .expect("Blender is not installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    folder
}

/// How many triangles each object has of each material.
fn tally(model: &import::Model) -> BTreeMap<(&str, &str), usize> {
    let mut tally = BTreeMap::new();
    for pair in names(model) {
        *tally.entry(pair).or_default() += 1;
    }
    tally
}

/// The furthest that any triangle's corners are from those of its nearest in `others`.
fn furthest_apart(triangles: &[[DVec3; 3]], others: &[[DVec3; 3]]) -> f64 {
    const WINDOW: f64 = 0.01;
    let key = |[a, b, c]: &[DVec3; 3]| (a + b + c).dot(DVec3::new(0.17, 0.11, 0.05));
    let mut others = others.to_vec();
    others.sort_by(|a, b| key(a).total_cmp(&key(b)));
    let mut furthest = 0.0_f64;
    for triangle in triangles {
        let first = others.partition_point(|other| key(other) < key(triangle) - WINDOW);
        let mut nearest = f64::INFINITY;
        for other in others[first..].iter().take_while(|it| key(it) < key(triangle) + WINDOW) {
            // It may begin at any corner, but must be wound the same way.
            for turn in 0..3 {
                let gaps = [0, 1, 2].map(|at| triangle[at].distance(other[(at + turn) % 3]));
                nearest = nearest.min(gaps.into_iter().fold(0.0, f64::max));
            }
        }
        furthest = furthest.max(nearest);
    }
    furthest
}

#[test]
#[ignore = "needs the corpus and Blender"]
fn a_level_agrees_with_its_twin() {
    let source = corpus().join("levels/zdm2.glb");
    let gltf = import::load(&source).unwrap();
    for options in ["", Z_UP] {
        let fbx = import::load(&export(&source, "", options).path().join(TWIN)).unwrap();
        assert_eq!(fbx.triangles.len(), gltf.triangles.len());
        assert_eq!(fbx.joints, 0);
        assert_eq!(tally(&fbx), tally(&gltf));
        assert_near(fbx.bounds().unwrap().0, gltf.bounds().unwrap().0);
        assert_near(fbx.bounds().unwrap().1, gltf.bounds().unwrap().1);
        let apart = furthest_apart(&gltf.triangles, &fbx.triangles);
        println!("triangles {apart:e} m apart");
        assert!(apart < 1e-4, "{apart}");
    }
}

#[test]
#[ignore = "needs the corpus and Blender"]
fn two_rigs_agree_with_their_twins() {
    for (file, clip, options) in [
        ("rigs/RiggedFigure.glb", "", ""),
        ("rigs/RiggedFigure.glb", "", Z_UP),
        ("rigs/quaternius_ual/AnimationLibrary_Godot_Standard.gltf", "Walk_Loop", ""),
    ] {
        let source = corpus().join(file);
        let folder = export(&source, clip, options);
        let gltf_model = import::load(&source).unwrap();
        let fbx_model = import::load(&folder.path().join(TWIN)).unwrap();
        assert_eq!(fbx_model.triangles.len(), gltf_model.triangles.len(), "{file}");
        assert_eq!(fbx_model.joints, gltf_model.joints, "{file}");
        assert_eq!(tally(&fbx_model), tally(&gltf_model), "{file}");
        let apart = furthest_apart(&gltf_model.triangles, &fbx_model.triangles);
        println!("{file} at rest: triangles {apart:e} m apart");
        assert!(apart < 1e-4, "{file}: {apart}");

        let gltf = load_rig(&corpus(), file).unwrap();
        let fbx = load_rig(folder.path(), TWIN).unwrap();
        let clips = gltf.library.clips();
        let index = clips.iter().position(|it| it.name.starts_with(clip)).unwrap();
        assert_eq!(fbx.library.clips().len(), 1, "{file}");
        let longer = fbx.library.clips()[0].duration - clips[index].duration;
        assert!(longer.abs() < 1e-3, "{file}: {longer}");

        // Blender samples a clip 24 times a second, and these are two of those times.
        for time in [0.25, 0.75] {
            let gltf_world = posed(&gltf, index, time);
            let fbx_world = posed(&fbx, 0, time);
            let mut joints_apart = 0.0_f32;
            for bone in gltf.bones() {
                let twin = fbx_world[fbx.joint(gltf.name(bone)).unwrap()];
                joints_apart = joints_apart.max(twin.position.distance(gltf_world[bone].position));
            }
            let bent = skin(&gltf, &gltf_world);
            let apart = furthest_apart(&bent, &skin(&fbx, &fbx_world));
            println!("{file} at {time} s: joints {joints_apart:e} m, triangles {apart:e} m apart");
            assert!(joints_apart < 2e-3, "{file}: {joints_apart}");
            assert!(apart < 2e-3, "{file}: {apart}");
            let moved = furthest_apart(&bent, &gltf_model.triangles);
            assert!(moved > 0.02, "{file} is still at rest: {moved}");
        }
    }
}

#[test]
#[ignore = "needs the corpus and Blender"]
fn a_damaged_twin_is_accepted_or_refused() {
    let folder = export(&corpus().join("rigs/RiggedFigure.glb"), "", "");
    let good = std::fs::read(folder.path().join(TWIN)).unwrap();
    survives(TWIN, 300, |rng| damage_bytes(&good, rng));
}
