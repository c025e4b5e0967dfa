//! A biped of seeded proportions as a BVH capture, whose feet are planted by construction.

use std::f64::consts::PI;
use std::fmt::Write;

use glam::{DQuat, DVec3};
use rand::Rng;
use rand_pcg::Pcg64;

const FRAME_RATE: f64 = 60.0;
/// The share of a cycle that each foot is down for.
const DUTY: f64 = 0.6;

/// Lengths are in metres, and are written in the file's `unit`.
#[derive(Clone, Debug)]
pub struct Biped {
    pub thigh: f64,
    pub shin: f64,
    pub ankle_height: f64,
    pub half_width: f64,
    pub unit: f64,
    pub has_twist_bones: bool,
    /// Seconds in a cycle of two steps. It is a whole number of frames.
    pub period: f64,
    pub stride: f64,
}

/// A stretch of the capture.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shot {
    /// Where it walks, as the biped sees it. With zero, it stands.
    pub way: DVec3,
    pub cycles: f64,
    pub first_phase: f64,
    /// Whether the hips cross the studio, and how far the biped is turned in it, in degrees.
    pub travels: bool,
    pub yaw: f64,
}

impl Biped {
    pub fn new(rng: &mut Pcg64) -> Self {
        let thigh = rng.random_range(0.36..0.5);
        Self {
            thigh,
            shin: thigh * rng.random_range(0.9..1.1),
            ankle_height: rng.random_range(0.05..0.1),
            half_width: rng.random_range(0.08..0.13),
            unit: [1.0, 0.01][rng.random_range(0..2)],
            has_twist_bones: rng.random_bool(0.5),
            period: f64::from(rng.random_range(54..72)) / FRAME_RATE,
            stride: thigh * rng.random_range(2.0..2.6),
        }
    }

    pub fn speed(&self) -> f64 {
        self.stride / self.period
    }

    /// Names say nothing: `a` is the left and `b` the right, and 1, 3 and 5 are hip, knee and ankle.
    /// Each side also has a bone on the floor that hangs from the hips, as an IK target does.
    pub fn capture(&self, shots: &[Shot]) -> String {
        let offset = |x: f64, y: f64, z: f64| {
            let at = DVec3::new(x, y, z) / self.unit;
            format!("{{\nOFFSET {} {} {}\n", at.x, at.y, at.z)
        };
        let mut text = format!("HIERARCHY\nROOT c0\n{}", offset(0.0, 0.0, 0.0));
        text += "CHANNELS 4 Xposition Yposition Zposition Yrotation\n";
        text += &format!("JOINT c1\n{}CHANNELS 0\n", offset(0.0, 0.2, 0.0));
        text += &format!("End Site\n{}}}\n}}\n", offset(0.0, 0.6, 0.0));
        let share = if self.has_twist_bones { 0.5 } else { 1.0 };
        for (side, sign) in [("a", 1.0), ("b", -1.0)] {
            let x = sign * self.half_width;
            let floor = -self.thigh - self.shin - 2.0 * self.ankle_height;
            text += &format!("JOINT {side}0\n{}CHANNELS 0\n}}\n", offset(x, floor, 0.0));
            let joints = [
                (1, offset(x, 0.0, 0.0), "2 Zrotation Xrotation"),
                (2, offset(0.0, -self.thigh * share, 0.0), "0"),
                (3, offset(0.0, -self.thigh * share, 0.0), "1 Xrotation"),
                (4, offset(0.0, -self.shin * share, 0.0), "0"),
                (5, offset(0.0, -self.shin * share, 0.0), "2 Xrotation Zrotation"),
            ];
            let mut depth = 0;
            for (number, offset, channels) in joints {
                if number % 2 == 1 || self.has_twist_bones {
                    text += &format!("JOINT {side}{number}\n{offset}CHANNELS {channels}\n");
                    depth += 1;
                }
            }
            text += &format!("End Site\n{}", offset(0.0, -self.ankle_height, 0.17));
            text += &"}\n".repeat(depth + 1);
        }

        let mut rows = String::new();
        for shot in shots {
            let frames = (shot.cycles * self.period * FRAME_RATE).round() as u32;
            for frame in 0..=frames {
                self.write_row(shot, f64::from(frame) / FRAME_RATE / self.period, &mut rows);
            }
        }
        let count = rows.lines().count();
        format!("{text}}}\nMOTION\nFrames: {count}\nFrame Time: {}\n{rows}", 1.0 / FRAME_RATE)
    }

    /// The part of the capture that is the shot with this index, if each is one cycle long.
    pub fn range(&self, index: usize) -> [f64; 2] {
        let start = index as f64 * (self.period + 1.0 / FRAME_RATE);
        [start, start + self.period]
    }

    fn write_row(&self, shot: &Shot, cycles: f64, rows: &mut String) {
        let hip_height = 0.9 * (self.thigh + self.shin);
        let mut hips = DVec3::Y * (hip_height + self.ankle_height);
        if shot.travels {
            let way = DQuat::from_rotation_y(shot.yaw.to_radians()) * shot.way;
            hips += DVec3::new(2.0, 0.0, -3.0) + way * self.stride * cycles;
        }
        hips /= self.unit;
        write!(rows, "{} {} {} {}", hips.x, hips.y, hips.z, shot.yaw).unwrap();

        for lead in [0.0, 0.5] {
            let phase = (shot.first_phase + cycles + lead).fract();
            let swung = ((phase - DUTY) / (1.0 - DUTY)).max(0.0);
            let ahead = 0.5 * DUTY - phase + swung * swung * (3.0 - 2.0 * swung);
            let lift = 0.1 * libm::sin(PI * swung) * shot.way.length();
            let ankle = shot.way * ahead * self.stride + DVec3::Y * (lift - hip_height);

            // The law of cosines gives the angles at the hip and the ankle.
            let far = ankle.length();
            let corner = |near: f64, other: f64| {
                libm::acos(
                    ((near * near + far * far - other * other) / (2.0 * near * far)).min(1.0),
                )
            };
            let out = libm::atan2(ankle.x, -ankle.y);
            let thigh = -libm::asin(ankle.z / far) - corner(self.thigh, self.shin);
            let knee = corner(self.thigh, self.shin) + corner(self.shin, self.thigh);
            for angle in [out, thigh, knee, -thigh - knee, -out] {
                write!(rows, " {}", angle.to_degrees()).unwrap();
            }
        }
        rows.push('\n');
    }
}

/// Writes a rig's file, and gives the line of a scene that names it.
pub fn saved(folder: &tempfile::TempDir, name: &str, text: &str) -> String {
    let path = folder.path().join(name);
    std::fs::write(&path, text).unwrap();
    format!("setup.rig = {:?}\n", path.to_str().unwrap())
}
