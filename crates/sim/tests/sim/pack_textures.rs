//! A pack cannot reach a texture outside itself.

use std::io::Write;

use quarterstep_sim::Document;

#[test]
fn a_pack_whose_texture_is_outside_it_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("private.png"), "not the pack's").unwrap();
    let own_name = folder.path().file_name().unwrap().display();
    let mtl = format!("newmtl A\nmap_Kd ../../../{own_name}/private.png\n");
    let scene = "format = 1\nsystem = \"ik\"\n[[level.mesh]]\npath = \"files/0/a.obj\"\n";
    let obj = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 0 -1\nf 1 2 3\n";

    let path = folder.path().join("a.qstep");
    let mut zip = zip::ZipWriter::new(std::fs::File::create(&path).unwrap());
    for (name, text) in [("scene.toml", scene), ("files/0/a.obj", obj), ("files/0/a.mtl", &mtl)] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    let Err(error) = Document::open(&path) else { panic!("it was accepted") };
    assert!(error.message.contains("private.png`, which is outside it"), "{error}");
}
