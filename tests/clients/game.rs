//! What game.c does, with the Rust client.

use std::thread;

use quarterstep_link::{self as qs, Axis, Colour, Hit, Level};

const COLOURS: [Colour; 8] = [
    Colour::White,
    Colour::Grey,
    Colour::Dark,
    Colour::Blue,
    Colour::Green,
    Colour::Yellow,
    Colour::Orange,
    Colour::Red,
];

fn script() {
    for frame in 0..120_u8 {
        let i = f32::from(frame);
        qs::frame(f64::from(frame) / 60.0);
        let speed = qs::tune("walk.speed", 5.0, 0.0, 10.0);
        qs::actor("player");
        qs::position([0.25 * i, 1.0, -0.125 * i]);
        qs::number("rope", 0.5 * i);
        qs::number("speed", speed);
        qs::vector("velocity", [15.0, 0.0, -7.5]);
        qs::state("mode", if frame < 60 { "ground" } else { "swing" });
        qs::push("Find anchor");
        qs::value("distance", i);
        qs::line([0.25 * i, 1.0, 0.0], [0.0, 5.0, 0.0]);
        qs::pop();
        if frame == 30 {
            qs::log(Level::Note, "jumped");
        }
        if (40..80).contains(&frame) {
            qs::actor("drone");
            qs::position([0.0, 3.0, 0.5 * i]);
        }
    }
}

fn everything() {
    let placement = [[2.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 2.0], [-100.0, -100.0, 0.0]];
    let hit = Hit::new("floor", [100.0, 200.0, 0.0], [0.0, 0.0, 1.0]);
    qs::title("Everything");
    qs::axes(Axis::X, Axis::Z, Axis::Y, Axis::X, 0.01);
    let mesh = qs::mesh(&[[0.0; 3], [0.0, 900.0, 0.0], [900.0, 0.0, 0.0]], &[0, 1, 2]);
    qs::level(mesh, "floor", placement);
    qs::unit("fuel", "kg");
    for i in 0..3 {
        qs::frame(f64::from(i) / 60.0);
        qs::describe("grip", "More turns tighter.");
        qs::tune("grip", 0.1, 0.0, 0.7);
        qs::tune_int("jumps", 2, 1, 5);
        qs::tune_bool("glide", true);
        qs::actor("hero");
        qs::position([if i < 2 { 100.0 } else { 900.0 }, 200.0, 300.0]);
        if i == 2 {
            qs::teleported();
        }
        qs::rotation([0.0, 0.0, 1.0, 0.0]);
        qs::place("target", [400.0, 500.0, 600.0]);
        qs::number("fuel", 7.0);
        qs::push("Look down");
        qs::vector_value("down", [0.0, 0.0, -1.0]);
        qs::text_value("surface", "ice");
        qs::cast("Ground", [100.0, 200.0, 300.0], [100.0, 200.0, -100.0], 0.0, Some(hit));
        qs::cast("Ceiling", [100.0, 200.0, 300.0], [100.0, 200.0, 700.0], 25.0, None);
        qs::summary(Colour::Green, "landed");
        qs::pop();
        qs::log(Level::Warning, "low fuel");
        qs::colour(Colour::Red);
        qs::point([1.0, 2.0, 3.0]);
        qs::arrow([1.0, 2.0, 3.0], [4.0, 5.0, 6.0]);
        qs::label([1.0, 2.0, 3.0], "here");
        qs::solid(true);
        qs::sphere([1.0, 2.0, 3.0], 4.0);
        qs::capsule([1.0, 2.0, 3.0], [4.0, 5.0, 6.0], 7.0);
        qs::cuboid([1.0, 2.0, 3.0], [4.0, 5.0, 6.0], [0.0, 0.0, 0.0, 1.0]);
        qs::show_mesh(mesh, placement);
        qs::solid(false);
    }
}

fn awkward() {
    let huge = "é".repeat(100_000);
    qs::frame(1.0);
    qs::frame(f64::NAN);
    let broken = qs::mesh(&[[0.0; 3], [0.0, 1.0, 0.0], [1.0, 0.0, 0.0]], &[0, 1, 3]);
    qs::level(broken, "", qs::UNMOVED);
    qs::show_mesh(broken, qs::UNMOVED);
    qs::tune("", 1.0, 0.0, 2.0);
    qs::tune("unset", f32::NAN, 0.0, 2.0);
    qs::tune("backwards", 9.0, 2.0, -2.0);
    qs::pop();
    qs::actor("");
    qs::state("", "");
    qs::log(Level::Note, "");
    qs::actor(&huge);
    qs::number(&huge, 1.0);
    qs::log(Level::Note, &huge);
    qs::push("Never popped");
}

fn work(id: usize) {
    let name = format!("worker{id}");
    qs::actor(&name);
    qs::colour(COLOURS[id]);
    qs::push(&name);
    for i in 0..500 {
        qs::point([id as f32, i as f32, qs::tune("walk.speed", 5.0, 0.0, 10.0)]);
    }
    qs::pop();
}

#[derive(Default)]
struct Game {
    count: u32,
}

impl Game {
    fn frames(&mut self, how_many: usize, lines: usize) {
        for _ in 0..how_many {
            qs::frame(f64::from(self.count) / 60.0);
            qs::number("count", self.count as f32);
            qs::number("speed", qs::tune("walk.speed", 5.0, 0.0, 10.0));
            for line in 0..lines {
                qs::line([line as f32, 0.0, 0.0], [line as f32, 1.0, 0.0]);
            }
            self.count += 1;
        }
    }

    fn round_of_threads(&mut self, storm_file: Option<&str>) {
        self.frames(1, 0);
        thread::scope(|scope| {
            for id in 0..COLOURS.len() {
                scope.spawn(move || work(id));
                if storm_file.is_some() {
                    self.frames(3, 1);
                }
            }
            if let Some(file) = storm_file {
                let _ = qs::save(file);
                let _ = qs::close();
                let _ = qs::keep_last(1.0);
            }
        });
    }

    fn obey(&mut self, command: &str, rest: &str) -> bool {
        let numbers: Vec<usize> = rest.split(' ').filter_map(|word| word.parse().ok()).collect();
        match command {
            "record" => return qs::record(rest).is_ok(),
            "connect" => return qs::connect().is_ok(),
            "keep" => return qs::keep_last(numbers[0] as f64).is_ok(),
            "save" => return qs::save(rest).is_ok(),
            "flush" => return qs::flush().is_ok(),
            "close" => return qs::close().is_ok(),
            "listening" => return qs::listening(),
            "buffer" => qs::buffer(numbers[0]),
            "actor" => qs::actor(rest),
            "script" => script(),
            "everything" => everything(),
            "awkward" => awkward(),
            "frames" => self.frames(numbers[0], numbers[1]),
            "rewind" => self.count = 0,
            "names" => (0..numbers[0]).for_each(|i| qs::value(&format!("n{i}"), i as f32)),
            "threads" => (0..numbers[0]).for_each(|_| self.round_of_threads(None)),
            "storm" => (0..40).for_each(|_| self.round_of_threads(Some(rest))),
            _ => panic!("{command}"),
        }
        true
    }
}

fn main() {
    let mut game = Game::default();
    for line in std::io::stdin().lines().map_while(Result::ok) {
        let (command, rest) = line.split_once(' ').unwrap_or((&line, ""));
        if command == "sliders" {
            let speed = qs::tune("walk.speed", 5.0, 0.0, 10.0);
            println!("{speed} {} {}", qs::tune_int("jumps", 2, 1, 5), qs::tune_bool("glide", true));
        } else if command == "dropped" {
            println!("{}", qs::dropped());
        } else {
            println!("{}", game.obey(command, rest));
        }
    }
}
