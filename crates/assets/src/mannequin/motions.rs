//! The mannequin's clips, and the blend spaces that are made of them. Scenes use these names.

use glam::{Vec2, Vec3, vec3};
use quarterstep_mechanics::animation::{Blend, Library};
use quarterstep_mechanics::skeleton::{Clip, Skeleton};

use super::stance::{Stance, bake, turn};
use super::walks::{HEAVY, LIGHT, Walk, along};
use super::{FULL_LEAN, actions, capture};

#[rustfmt::skip]
const HEADINGS: [(&str, f32); 8] = [
    ("forward", 0.0), ("forward_right", 45.0), ("right", 90.0), ("back_right", 135.0),
    ("back", 180.0), ("back_left", -135.0), ("left", -90.0), ("forward_left", -45.0),
];
#[rustfmt::skip]
const VEERS: [(&str, Vec2); 5] = [
    ("", Vec2::ZERO), ("_right", Vec2::X), ("_up", Vec2::Y), ("_left", Vec2::NEG_X), ("_down", Vec2::NEG_Y),
];
/// The name, the speed and the pace of each layer of the cake.
const FLOATS: [(&str, f32, f32); 3] =
    [("drift", 0.0, 0.0), ("glide", 3.0, 0.45), ("dart", 8.0, 1.0)];

struct Studio {
    skeleton: Skeleton,
    clips: Vec<Clip>,
}

type Samples = Vec<(usize, Vec3)>;

impl Studio {
    fn keep(&mut self, clip: Clip) -> usize {
        self.clips.push(clip);
        self.clips.len() - 1
    }

    fn bake(&mut self, name: &str, length: (f32, u16), stance: impl Fn(f32) -> Stance) -> usize {
        self.keep(bake(&self.skeleton, name, length, stance))
    }

    /// Each walk in each direction, placed at its velocity, round a still pose.
    fn compass(&mut self, still: usize, walks: &[Walk]) -> Samples {
        let mut samples = vec![(still, Vec3::ZERO)];
        for (walk, (name, heading)) in walks.iter().flat_map(|it| HEADINGS.map(|way| (it, way))) {
            let clip = walk.clip(&self.skeleton, &format!("{}_{name}", walk.name), heading, |_| ());
            let velocity = (along(heading) * walk.speed * 1e4).round() / 1e4;
            samples.push((self.keep(clip), vec3(velocity.x, -velocity.z, 0.0)));
        }
        samples
    }

    /// A layer for each speed, with the lean across it.
    fn leans(&mut self, straight: &Samples) -> Samples {
        let mut samples = straight.clone();
        for (walk, (name, sign)) in
            LIGHT.iter().flat_map(|it| [(it, ("left", -1.0)), (it, ("right", 1.0))])
        {
            let clip =
                walk.clip(&self.skeleton, &format!("{}_lean_{name}", walk.name), 0.0, |stance| {
                    stance.whole.rotation = turn(Vec3::Z * FULL_LEAN * sign);
                    stance.chest += vec3(0.0, 16.0, -8.0) * sign;
                    stance.head += vec3(0.0, 30.0, -12.0) * sign;
                });
            samples.push((self.keep(clip), vec3(sign, 0.0, walk.speed)));
        }
        samples
    }

    fn cake(&mut self) -> Samples {
        let places = FLOATS.iter().flat_map(|layer| VEERS.map(|veer| (layer, veer)));
        let sample = |(&(layer, speed, pace), (way, veer)): (&(&str, f32, f32), (&str, Vec2))| {
            let clip =
                self.bake(&format!("{layer}{way}"), (3.0, 12), |it| actions::float(pace, veer, it));
            self.clips[clip].travel =
                vec![Vec3::ZERO, 3.0 * (veer * (0.3 + 0.1 * speed)).extend(-speed)];
            (clip, veer.extend(speed))
        };
        places.map(sample).collect()
    }

    /// The control is the aim, in quarter turns.
    fn aims(&mut self) -> Samples {
        let sample = |(way, aim): (&str, Vec2)| {
            let name = format!("torch{}", if way.is_empty() { "_ahead" } else { way });
            (self.bake(&name, (1.0, 1), |_| actions::torch(aim * 90.0)), aim.extend(0.0))
        };
        VEERS.into_iter().map(sample).collect()
    }

    fn one_offs(&mut self) {
        self.bake("idle", (4.0, 16), |phase| actions::idle(0.11, phase));
        self.bake("boots_idle", (4.0, 16), |phase| actions::idle(0.15, phase));
        self.bake("fall", (1.2, 8), actions::fall);
        self.bake("launch", (0.6, 16), actions::launch);
        self.bake("land", (0.6, 16), actions::land);
        self.bake("wave", (2.0, 48), actions::greet);
        self.bake("push_l", (1.0, 1), |_| actions::push(0));
        self.bake("push_r", (1.0, 1), |_| actions::push(1));
        self.bake("capture", (capture::DURATION, 320), capture::stance);
        for (name, heading) in [0, 2, 3, 5, 6].map(|way| HEADINGS[way]) {
            self.bake(&format!("start_{name}"), (0.5, 8), |phase| actions::start(heading, phase));
        }
    }
}

pub(super) fn library(skeleton: Skeleton) -> Library {
    let mut studio = Studio { skeleton, clips: Vec::new() };
    studio.one_offs();
    let [stand, brace] = [("stand", LIGHT[0]), ("boots_stand", HEAVY[0])]
        .map(|(name, walk)| studio.bake(name, (1.0, 1), |_| Stance::standing(walk.width + 0.02)));
    let strafe = studio.compass(stand, &LIGHT);
    let forwards = strafe.iter().filter(|(_, at)| at.x == 0.0 && at.y >= 0.0);
    let speed: Samples = forwards.map(|&(clip, at)| (clip, Vec3::Z * at.y)).collect();
    let spaces = [
        ("magboots", studio.compass(brace, &HEAVY)),
        ("turn_to_move", studio.leans(&speed)),
        ("zero_g", studio.cake()),
        ("torch", studio.aims()),
        ("strafe", strafe),
        ("speed", speed),
    ];
    let mut library = Library::new(studio.skeleton, studio.clips);
    for (name, blend) in spaces.into_iter().filter_map(|(name, it)| Some((name, Blend::new(it)?))) {
        library.add(name, blend);
    }
    library
}
