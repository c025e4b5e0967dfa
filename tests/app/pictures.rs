//! What is drawn, judged by counting colours, since drivers differ in their exact pixels.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::{PROGRAM, program, sample_names, succeeded};

struct Picture {
    width: usize,
    pixels: Vec<[u8; 3]>,
}

impl Picture {
    fn read(path: &Path) -> Self {
        let mut decoder =
            png::Decoder::new(std::io::BufReader::new(std::fs::File::open(path).unwrap()));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut bytes).unwrap();
        let pixels =
            bytes.chunks(frame.color_type.samples()).map(|pixel| [pixel[0], pixel[1], pixel[2]]);
        Self { width: frame.width as usize, pixels: pixels.collect() }
    }

    /// Small enough to have no legend or caption.
    fn render(arguments: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.png");
        succeeded(
            program(&["render", "--size", "470x400"])
                .args(arguments)
                .arg("--out")
                .arg(&path)
                .output()
                .unwrap(),
        );
        Self::read(&path)
    }

    fn count(&self, wanted: impl Fn([u8; 3]) -> bool) -> usize {
        self.pixels.iter().filter(|&&pixel| wanted(pixel)).count()
    }
}

fn is_suit([r, g, b]: [u8; 3]) -> bool {
    r > 175 && r.abs_diff(b) < 9 && r.abs_diff(g) < 9
}

fn is_level([r, g, b]: [u8; 3]) -> bool {
    (45..130).contains(&r) && r < g && g < b && b - r < 40
}

fn is_rock([r, g, b]: [u8; 3]) -> bool {
    (45..190).contains(&r) && r > g && g > b && r - b < 70
}

fn is_sum(pixel: [u8; 3]) -> bool {
    pixel == [255, 168, 30]
}

#[test]
#[ignore = "needs an OpenGL driver"]
fn every_sample_shows_its_level_and_its_actor() {
    for name in sample_names() {
        let [with, without] = ["[]", "['figure']"]
            .map(|hide| Picture::render(&[&name, "--set", &format!("view.hide={hide}")]));
        let figure = with.pixels.iter().zip(&without.pixels).filter(|(a, b)| a != b).count();
        assert_eq!((with.width, with.pixels.len()), (470, 470 * 400));
        assert!(with.count(is_level) + with.count(is_rock) > 2000 && figure > 30, "{name}");
    }
}

#[test]
#[ignore = "needs an OpenGL driver"]
fn a_wall_in_front_of_the_actor_dithers_away() {
    let folder = tempfile::tempdir().unwrap();
    let suit_pixels = |wall: &str| {
        let scene = format!(
            "format = 1\nsystem = 'locomotion'\nview.yaw = 0\n[[level.box]]\ncenter = [0, -1, 0]\n{wall}"
        );
        std::fs::write(folder.path().join("a.toml"), scene).unwrap();
        Picture::render(&[folder.path().join("a.toml").to_str().unwrap()]).count(is_suit)
    };
    let (open, walled) =
        (suit_pixels(""), suit_pixels("[[level.box]]\ncenter = [0, 0, 3]\nsize = [30, 30, 1]"));
    assert!(open > 500 && walled * 10 > open * 9, "{walled} of {open}");
}

#[test]
#[ignore = "needs an OpenGL driver"]
fn the_game_camera_sees_through_a_pillar_by_its_own_dither() {
    let suit_pixels = |strength: &str| {
        Picture::render(&[
            "camera_rig",
            "--tick",
            "108",
            "--set",
            &format!("camera.dither_strength={strength}"),
        ])
        .count(is_suit)
    };
    let [none, half, all] = ["0", "0.5", "1"].map(suit_pixels);
    assert!(none * 5 < all && none < half && half * 4 < all * 3, "{none}, {half}, {all}");
}

#[test]
#[ignore = "needs an OpenGL driver"]
fn layers_and_the_selected_step_decide_what_is_drawn() {
    let sum_pixels = |extra: &[&str]| {
        Picture::render(&[&["magboots_corner", "--tick", "130"], extra].concat()).count(is_sum)
    };
    assert!(sum_pixels(&[]) > 100);
    assert_eq!(sum_pixels(&["--set", "view.hide=['sum']"]), 0);
    // At the first cast, which misses, there is no sum yet.
    assert_eq!(sum_pixels(&["--step", "2"]), 0);
}

#[test]
#[ignore = "needs an X display, and ImageMagick to photograph it"]
fn the_window_opens_playing() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Command::new(PROGRAM).env("QUARTERSTEP_HOME", folder.path()).spawn().unwrap();
    let photographs = (0..60).map(|_| {
        std::thread::sleep(Duration::from_millis(500));
        let path = folder.path().join("screen.png");
        succeeded(
            Command::new("import")
                .args(["-window", "root"])
                .arg(format!("PNG24:{}", path.display()))
                .output()
                .unwrap(),
        );
        Picture::read(&path)
    });
    let drawn: Vec<_> = photographs
        .filter(|p| p.count(is_level) > 100_000 && p.count(is_sum) > 100)
        .take(2)
        .collect();
    let is_running = window.try_wait().unwrap().is_none();
    window.kill().unwrap();
    window.wait().unwrap();
    assert!(is_running && drawn.len() == 2 && drawn[0].pixels != drawn[1].pixels);
}

#[test]
#[ignore = "needs an OpenGL driver"]
fn the_forcefield_lights_up_where_it_is_pressed() {
    let glow = |tick: &str| {
        let only_the_shell = "view.hide=['figure', 'probes', 'trail', 'part_a', 'part_b']";
        let sets = [only_the_shell, "callout.0.to=0", "variant.0.set=[]", "view.distance=8.5"]
            .map(|it| ["--set", it]);
        let picture = Picture::render(
            &[&["forcefield_prototypes", "--tick", tick], sets.as_flattened()].concat(),
        );
        picture.count(|[_, g, b]| g > 200 && b > 200)
    };
    let (free, pressed) = (glow("31"), glow("40"));
    assert!(free < 10 && pressed > 100, "{free} and {pressed}");
}

#[test]
#[ignore = "needs an OpenGL driver, and ffmpeg"]
fn a_movie_has_the_frames_that_single_pictures_do() {
    let folder = tempfile::tempdir().unwrap();
    let render = |name: &str| {
        let mut command = program(&[
            "render",
            "turret_offset",
            "--size",
            "470x400",
            "--from",
            "60",
            "--to",
            "240",
            "--fps",
            "10",
        ]);
        command.arg(format!("--out={name}")).current_dir(folder.path());
        command
    };
    let [first, last] =
        ["60", "240"].map(|tick| Picture::render(&["turret_offset", "--tick", tick]));
    // The name would be a flag, a protocol and a formula, if it reached anything that reads those.
    for name in ["a.gif", "-y:=\"a b\".mp4"] {
        succeeded(render(name).output().unwrap());
        let (input, frames) =
            (format!("file:{}", folder.path().join(name).display()), tempfile::tempdir().unwrap());
        succeeded(
            Command::new("ffmpeg")
                .args(["-i", &input, "%02d.png"])
                .current_dir(frames.path())
                .output()
                .unwrap(),
        );
        assert_eq!(std::fs::read_dir(frames.path()).unwrap().count(), 31);
        let end = Picture::read(&frames.path().join("31.png"));
        let unlike = |other: &Picture| {
            end.pixels.iter().zip(&other.pixels).filter(|(a, b)| a[1].abs_diff(b[1]) > 40).count()
        };
        assert!(
            unlike(&last) * 10 < unlike(&first),
            "{name}: {} and {}",
            unlike(&last),
            unlike(&first)
        );
    }
    let mut probe = Command::new("ffprobe");
    probe.args(["-show_streams", "file:-y:=\"a b\".mp4"]).current_dir(folder.path());
    let stream = succeeded(probe.output().unwrap());
    for tag in
        ["codec_name=h264", "color_space=bt709", "color_transfer=bt709", "color_primaries=bt709"]
    {
        assert!(stream.lines().any(|line| line == tag), "{tag} is not in {stream}");
    }

    // `true` stands in for an ffmpeg that lists no encoder.
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("/usr/bin/true", folder.path().join("ffmpeg")).unwrap();
        let said = render("b.mp4").env("PATH", folder.path()).output().unwrap().stderr;
        assert!(String::from_utf8_lossy(&said).contains("no H.264 encoder"), "{said:?}");
    }
    let without = render("b.mp4").env("PATH", "").output().unwrap();
    assert!(
        without.status.code() == Some(2)
            && String::from_utf8_lossy(&without.stderr).contains("a .gif instead")
    );
}

#[test]
#[ignore = "needs an OpenGL driver"]
fn a_tour_as_png_is_a_different_picture_for_each_stop() {
    let folder = tempfile::tempdir().unwrap();
    let mut command =
        program(&["render", "magboots_room", "--tour", "--size", "640x400", "--out", "stop.png"]);
    succeeded(command.current_dir(folder.path()).output().unwrap());
    let scene = std::fs::read_to_string(crate::project().join("sample_scenes/magboots_room.toml"));
    let files = folder.path().read_dir().unwrap().map(|file| file.unwrap().path());
    let pictures: std::collections::BTreeSet<_> =
        files.map(|file| Picture::read(&file).pixels).collect();
    assert_eq!(pictures.len(), scene.unwrap().matches("[[bookmark]]").count());
    assert!(pictures.iter().all(|pixels| pixels.iter().filter(|it| is_level(**it)).count() > 5000));
}

#[test]
#[ignore = "needs an OpenGL driver"]
fn a_slab_in_the_air_darkens_the_floor_unless_shadows_are_off() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.toml");
    // The slab is above the camera, so only its shadow can show.
    let brightness = |slab: &str, flags: &[&str]| {
        let floor = "[[level.box]]\ncenter = [0, -0.5, 0]\nsize = [30, 1, 30]\n";
        let view = "view = { pitch = 80, distance = 4, hide = ['figure'] }";
        std::fs::write(&path, format!("format = 1\nsystem = 'magnets'\n{view}\n{floor}{slab}"))
            .unwrap();
        let picture = Picture::render(&[&[path.to_str().unwrap()], flags].concat());
        picture.pixels.iter().map(|pixel| usize::from(pixel[1])).sum::<usize>()
            / picture.pixels.len()
    };
    let slabs =
        [60, 0].map(|x| format!("[[level.box]]\ncenter = [{x}, 6, 0]\nsize = [14, 0.2, 14]"));
    let [open, shaded] = slabs.each_ref().map(|slab| brightness(slab, &[]));
    assert!(shaded * 10 < open * 9, "{shaded} against {open}");
    let [open, under] = slabs.each_ref().map(|slab| brightness(slab, &["--no-shadows"]));
    assert!(open.abs_diff(under) <= 2, "{under} against {open}");
}
