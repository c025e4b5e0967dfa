//! Every command that writes, with every way in which writing could lose someone's work.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use crate::{PROGRAM, program, succeeded};

const SCENE: &str = "format = 1\nsystem = 'locomotion'\nduration = 1\n\
    [[level.mesh]]\npath = 'level.obj'\n[[level.mesh]]\npath = 'prop.gltf'\n\
    [[input]]\nat = 0\nmove = [0, 1]\n\
    [[expect]]\nmetric = 'max(speed)'\nmin = 4\n[[tune]]\nkey = 'walk.speed'\nmin = 1\nmax = 9\n\
    [setup]\nmode = 'walk'\n";
const PRESET: &str = "format = 1\nsystem = 'locomotion'\n[params]\nwalk.gravity = 5.5\n";
const PROP: &str = r#"{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0}],
    "meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],
    "accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"}],
    "bufferViews":[{"buffer":0,"byteLength":36}],"buffers":[{"uri":"prop.bin","byteLength":36}]}"#;
/// With this, simulating fails. A refusal that is about the output has then come before the work.
const DOOMED: [&str; 2] = ["--set", "view.plots=['no_such_channel']"];

/// A command up to the flag for its output, and the file that it then writes for `new`.
struct Writer {
    arguments: &'static [&'static str],
    /// Empty if it takes a folder.
    extension: &'static str,
    file: &'static str,
}

const WRITERS: [Writer; 11] = [
    Writer { arguments: &["run", "--csv"], extension: "csv", file: "new.csv" },
    Writer { arguments: &["run", "--save-test"], extension: "toml", file: "new.toml" },
    Writer {
        arguments: &["sweep", "--vary", "walk.speed=1:5:3", "--csv"],
        extension: "csv",
        file: "new.csv",
    },
    Writer { arguments: &["tune", "--budget", "36", "--out"], extension: "toml", file: "new.toml" },
    Writer { arguments: &["pack", "--out"], extension: "qstep", file: "new.qstep" },
    Writer {
        arguments: &["export", "--engine", "godot", "--out"],
        extension: "",
        file: "new/locomotion_trace.csv",
    },
    // So low a threshold makes a catch of every run.
    Writer {
        arguments: &[
            "hunt",
            "--runs",
            "2",
            "--seconds",
            "3",
            "--set",
            "detect.pop_distance=0.001",
            "--set",
            "setup.position.y=2",
            "--out",
        ],
        extension: "",
        file: "",
    },
    Writer {
        arguments: &["render", "--size", "64x64", "--out"],
        extension: "png",
        file: "new.png",
    },
    Writer {
        arguments: &["render", "--size", "64x64", "--to", "3", "--out"],
        extension: "png",
        file: "new_2.png",
    },
    Writer {
        arguments: &["render", "--size", "64x64", "--to", "3", "--out"],
        extension: "gif",
        file: "new.gif",
    },
    Writer {
        arguments: &["render", "--size", "64x64", "--to", "3", "--out"],
        extension: "mp4",
        file: "new.mp4",
    },
];

struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        let corners = [20.0_f32, 0.0, 0.0, 21.0, 0.0, 0.0, 20.0, 1.0, 0.0].map(f32::to_le_bytes);
        desk.put("scene.toml", SCENE);
        desk.put("other.toml", SCENE);
        desk.put("preset.toml", PRESET);
        desk.put("level.obj", "v -9 0 9\nv 9 0 9\nv 9 0 -9\nv -9 0 -9\nf 1 2 3 4\n");
        desk.put("prop.gltf", PROP);
        desk.put("prop.bin", corners.concat());
        fs::create_dir(desk.path("temporary")).unwrap();
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn put(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        fn under(folder: &Path, files: &mut BTreeMap<PathBuf, Vec<u8>>) {
            for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
                if path.is_dir() {
                    under(&path, files);
                } else {
                    files.insert(path.clone(), fs::read(path).unwrap());
                }
            }
        }
        let mut files = BTreeMap::new();
        under(self.0.path(), &mut files);
        files
    }

    fn run(&self, mut command: Command) -> Output {
        command.current_dir(self.0.path()).env("TMPDIR", self.path("temporary")).output().unwrap()
    }

    /// The command must fail for this cause, and leave every file as it was.
    #[track_caller]
    fn refuses(&self, command: Command, cause: &str) {
        let before = self.files();
        let described = format!("{:?}", command.get_args().collect::<Vec<_>>());
        let output = self.run(command);
        let error = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "{described}: {error}");
        assert!(error.contains(cause), "{described}: {error}");
        assert!(self.files() == before, "{described} changed a file");
    }
}

impl Writer {
    fn arguments<'a>(&self, out: &'a str) -> Vec<&'a str> {
        [self.arguments, &[out, "scene.toml", "--preset", "preset.toml"]].concat()
    }

    fn doomed(&self, out: &str) -> Command {
        program(&[&self.arguments(out)[..], &DOOMED].concat())
    }

    fn new_output(&self) -> String {
        if self.extension.is_empty() { "new".to_owned() } else { format!("new.{}", self.extension) }
    }

    fn needs_a_driver(&self) -> bool {
        self.arguments[0] == "render"
    }

    fn refuses_before_the_work(&self) {
        let desk = Desk::new();
        let inputs = ["scene.toml", "preset.toml", "level.obj", "prop.bin"];
        if self.extension.is_empty() {
            desk.refuses(self.doomed("scene.toml"), "is not a folder");
            desk.refuses(self.doomed("scene.toml/inside"), "is not a folder");
        } else {
            desk.refuses(
                self.doomed(&format!("nowhere/{}", self.new_output())),
                "there is no folder",
            );
        }
        if ["csv", "toml"].contains(&self.extension) {
            for input in inputs {
                desk.refuses(
                    self.doomed(&format!("temporary/../{input}")),
                    "files that are being read",
                );
            }
        }
        if self.file.is_empty() {
            return;
        }
        // Under the name that it would write: each input by a link, and then a read-only file.
        desk.put(self.file, "");
        for input in inputs {
            fs::remove_file(desk.path(self.file)).unwrap();
            fs::hard_link(desk.path(input), desk.path(self.file)).unwrap();
            desk.refuses(self.doomed(&self.new_output()), "files that are being read");
        }
        fs::remove_file(desk.path(self.file)).unwrap();
        desk.put(self.file, "");
        let mut permissions = desk.path(self.file).metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(desk.path(self.file), permissions).unwrap();
        desk.refuses(self.doomed(&self.new_output()), "read-only");
    }

    /// Writes once, and then again where the system lets no file grow as large as that one.
    #[cfg(unix)]
    fn keeps_the_old_file_if_a_write_fails(&self) {
        use std::os::unix::process::CommandExt;

        let desk = Desk::new();
        let before = desk.files();
        let out = self.new_output();
        succeeded(desk.run(program(&self.arguments(&out))));
        let written = desk.files().into_iter().filter(|(path, _)| !before.contains_key(path));
        let largest = written.map(|(_, bytes)| bytes.len()).max().unwrap();
        assert!(self.file.is_empty() || desk.path(self.file).is_file(), "{}", self.file);

        let mut limited = Command::new(PROGRAM);
        limited.args(self.arguments(&out)).env("MESA_SHADER_CACHE_DISABLE", "true");
        limited.env("QUARTERSTEP_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("home"));
        let half =
            libc::rlimit { rlim_cur: largest as libc::rlim_t / 2, rlim_max: libc::RLIM_INFINITY };
        #[allow(unsafe_code)]
        // SAFETY: both calls are async-signal-safe, and change only the child.
        unsafe {
            limited.pre_exec(move || {
                libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
                libc::setrlimit(libc::RLIMIT_FSIZE, &half);
                Ok(())
            });
        }
        desk.refuses(limited, if self.extension == "mp4" { "ffmpeg" } else { "too large" });
    }
}

#[test]
fn every_command_that_writes_refuses_before_its_work_and_loses_nothing() {
    for writer in &WRITERS {
        writer.refuses_before_the_work();
        #[cfg(unix)]
        if !writer.needs_a_driver() {
            writer.keeps_the_old_file_if_a_write_fails();
        }
    }
}

#[cfg(unix)]
#[test]
#[ignore = "needs an OpenGL driver, and ffmpeg"]
fn a_render_that_fails_half_way_loses_nothing() {
    for writer in WRITERS.iter().filter(|writer| writer.needs_a_driver()) {
        writer.keeps_the_old_file_if_a_write_fails();
    }
}

#[test]
fn the_list_above_has_every_command_with_an_output() {
    let help = succeeded(program(&["--help"]).output().unwrap());
    let commands = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .map_while(|line| line.split_whitespace().next());
    let mut flags = 0;
    // These take no scene of a built-in system, and each has a test of its own.
    let others = ["help", "client", "listen", "play"];
    for command in commands.filter(|command| !others.contains(command)) {
        let help = succeeded(program(&[command, "--help"]).output().unwrap());
        for flag in ["--out", "--csv", "--save-test"]
            .into_iter()
            .filter(|flag| help.contains(&format!("{flag} <")))
        {
            let is_it =
                |it: &Writer| it.arguments[0] == command && it.arguments.last() == Some(&flag);
            assert!(WRITERS.iter().any(is_it), "{command} {flag}");
            flags += 1;
        }
    }
    assert_eq!(flags, 8);
}

#[test]
fn no_other_scene_level_or_pack_is_replaced_by_something_else() {
    let desk = Desk::new();
    succeeded(desk.run(program(&["pack", "scene.toml", "--out", "bug.qstep"])));
    desk.refuses(program(&["tune", "scene.toml", "--out", "other.toml"]), "replace a scene");
    desk.refuses(program(&["run", "scene.toml", "--csv", "other.toml"]), "replace a scene");
    desk.refuses(program(&["run", "scene.toml", "--csv", "bug.qstep"]), "replace a pack");
    desk.refuses(program(&["run", "magboots_room", "--csv", "level.obj"]), "replace a level");
    desk.refuses(program(&["run", "level.obj", "--csv", "level.obj"]), "being read");
    desk.refuses(program(&["pack", "bug.qstep", "--out", "bug.qstep"]), "being read");
    desk.refuses(
        program(&["tune", "scene.toml", "other.toml", "--out", "other.toml"]),
        "being read",
    );
    desk.refuses(
        program(&["run", "scene.toml", "--csv", "a.toml", "--save-test", "./a.toml"]),
        "same file",
    );
}

#[test]
fn a_tuned_preset_is_all_that_passed() {
    let desk = Desk::new();
    desk.put("scene.toml", format!("{SCENE}[params]\nwalk.turn_rate = 10\n"));
    let overrides =
        ["--preset", "preset.toml", "--set", "walk.turn_rate=180", "--set", "capsule.radius=0.3"];
    succeeded(
        desk.run(program(
            &[&["tune", "scene.toml", "--out", "tuned.toml"], &overrides[..]].concat(),
        )),
    );
    let tuned: toml::Table =
        toml::from_str(&fs::read_to_string(desk.path("tuned.toml")).unwrap()).unwrap();
    let speed = format!("walk.speed={}", tuned["params"]["walk"]["speed"].as_float().unwrap());

    let report =
        |more: &[&str]| succeeded(desk.run(program(&[&["run", "scene.toml"], more].concat())));
    assert_eq!(
        report(&["--preset", "tuned.toml"]),
        report(&[&overrides[..], &["--set", &speed]].concat())
    );
    assert_eq!(tuned["params"]["walk"]["gravity"].as_float(), Some(5.5));
    assert!(tuned["params"]["walk"].get("turn_rate").is_some(), "{tuned:?}");
    succeeded(desk.run(program(&["check", "scene.toml", "--preset", "tuned.toml"])));
}

#[cfg(unix)]
#[test]
fn an_interrupt_leaves_no_temporary_folder() {
    let desk = Desk::new();
    succeeded(desk.run(program(&["pack", "scene.toml", "--out", "bug.qstep"])));
    let before = desk.files();
    let mut hunt = program(&["hunt", "bug.qstep", "--runs", "100000", "--threads", "1"]);
    let mut hunt =
        hunt.current_dir(desk.0.path()).env("TMPDIR", desk.path("temporary")).spawn().unwrap();
    let has_unpacked = (0..3000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        desk.path("temporary").read_dir().unwrap().next().is_some()
    });
    succeeded(
        Command::new("sh").args(["-c", &format!("kill -INT {}", hunt.id())]).output().unwrap(),
    );
    assert_eq!(hunt.wait().unwrap().code(), Some(130));
    assert!(has_unpacked);
    assert_eq!(desk.path("temporary").read_dir().unwrap().count(), 0);
    assert!(desk.files() == before);
}
