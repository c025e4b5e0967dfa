//! Materials as files really have them. `quarters` is red and green above blue and yellow.

use std::path::Path;

use quarterstep_assets::import::{self, Model};
use quarterstep_assets::materials::Materials;
use rand::SeedableRng;
use rand_pcg::Pcg64;

use crate::damaged::damage_bytes;

const PNG: &[u8] = include_bytes!("quarters.png");
const JPEG: &[u8] = include_bytes!("quarters.jpg");
const OBJ: &str = "mtllib my wall.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\n\
                   usemtl Brick\nf -3/-3 -2/-2 \\\n-1/-1\n";
const MTL: &str = "newmtl Brick\nKd 1 0 0\nmap_Kd a.png\n";

fn wall(folder: &Path, mtl: impl AsRef<[u8]>, image: &[u8]) -> Model {
    std::fs::write(folder.join("wall.obj"), OBJ).unwrap();
    std::fs::write(folder.join("my wall.mtl"), mtl).unwrap();
    std::fs::write(folder.join("a.png"), image).unwrap();
    import::load(&folder.join("wall.obj")).unwrap()
}

fn read(model: &Model) -> &Materials {
    model.materials().unwrap().read()
}

#[test]
fn png_and_jpeg_are_decoded_only_when_asked_for() {
    for image in [PNG, JPEG] {
        let folder = tempfile::tempdir().unwrap();
        let model = wall(folder.path(), MTL, b"not yet an image");
        std::fs::write(folder.path().join("a.png"), image).unwrap();
        assert_eq!(read(&model).warnings, [""; 0]);
        let picture = read(&model).finishes[0].picture.as_ref().unwrap();
        for (at, expected) in [(0, [1, 0, 0]), (15, [0, 1, 0]), (240, [0, 0, 1]), (255, [1, 1, 0])]
        {
            let [r, g, b, _] = picture.pixels[at].map(|channel| channel / 128);
            assert_eq!([r, g, b], expected, "pixel {at}");
        }
    }
}

#[test]
fn a_texture_has_options_and_the_path_of_another_machine() {
    let folder = tempfile::tempdir().unwrap();
    let mtl =
        "\u{feff}newmtl Brick\r\nNs nonsense\r\nmap_Kd -s 2 3 1 -clamp on C:\\My art\\a.png\r\n";
    let model = wall(folder.path(), mtl, PNG);
    assert_eq!(read(&model).warnings, [""; 0]);
    let uvs = read(&model).coats[0].corners.map(|corner| corner.uv);
    assert_eq!(uvs, [[0.0, 1.0], [2.0, 1.0], [0.0, -2.0]]);
    let sidecars = import::sidecars(&folder.path().join("wall.obj")).unwrap();
    assert_eq!(sidecars, ["a.png", "my wall.mtl"]);
}

#[test]
fn a_bad_image_leaves_the_base_colour_and_a_warning() {
    let mut huge = JPEG.to_vec();
    let frame = huge.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    huge[frame + 5..frame + 9].fill(0x75);
    let missing = MTL.replace("a.png", "b.png");
    for (mtl, image, cause) in [
        (MTL, &PNG[..60], "damaged"),
        (MTL, &JPEG[..JPEG.len() / 2], "damaged"),
        (MTL, b"DDS |", "only PNG and JPEG"),
        (MTL, &huge, "30069 by 30069 pixels, and the limit is 8192"),
        (&missing, PNG, "`b.png` is not shown: it is not beside the model"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let model = wall(folder.path(), mtl, image);
        let materials = read(&model);
        assert_eq!(materials.finishes[0].color, [1.0, 0.0, 0.0], "{cause}");
        assert!(materials.finishes[0].picture.is_none(), "{cause}");
        assert!(materials.warnings[0].contains(cause), "{:?}", materials.warnings);
    }
}

#[test]
fn a_large_image_is_shrunk() {
    let mut bytes = Vec::new();
    let mut writer = png::Encoder::new(&mut bytes, 4099, 3).write_header().unwrap();
    writer.write_image_data(&[77; 4099 * 3]).unwrap();
    writer.finish().unwrap();
    let folder = tempfile::tempdir().unwrap();
    let model = wall(folder.path(), MTL, &bytes);
    let picture = read(&model).finishes[0].picture.as_ref().unwrap();
    assert_eq!((picture.width, picture.height), (1025, 1));
    assert_eq!(picture.pixels, [[77, 77, 77, 255]; 1025]);
}

#[test]
fn a_file_that_has_changed_gives_no_coats() {
    let folder = tempfile::tempdir().unwrap();
    let model = wall(folder.path(), MTL, PNG);
    std::fs::write(folder.path().join("wall.obj"), format!("{OBJ}f 1 2 3\n")).unwrap();
    assert_eq!(read(&model).coats.len(), 0);
    assert!(read(&model).warnings[0].contains("has changed"), "{:?}", read(&model).warnings);
}

#[test]
fn damaged_images_and_mtl_files_cost_no_triangle_its_coat() {
    let folder = tempfile::tempdir().unwrap();
    for seed in 0..900 {
        let rng = &mut Pcg64::seed_from_u64(seed);
        let model = match seed % 3 {
            0 => wall(folder.path(), MTL, &damage_bytes(PNG, rng)),
            1 => wall(folder.path(), MTL, &damage_bytes(JPEG, rng)),
            _ => wall(folder.path(), damage_bytes(MTL.as_bytes(), rng), PNG),
        };
        // A panic in a decoder is caught, and leaves no coats at all.
        assert_eq!(read(&model).coats.len(), 1, "seed {seed}: {:?}", read(&model).warnings);
    }
}
