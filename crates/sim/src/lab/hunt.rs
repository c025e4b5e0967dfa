//! Random input on a scene's level, and a short scene for each thing that goes wrong.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::DVec3;
use quarterstep_guests::Kind;
use quarterstep_guests::game::interrupts_play;
use quarterstep_sdk::findings::FELL_OUT;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::shard::job_name;
use super::{Bench, Part, Progress, Shard};
use crate::output::Destination;
use crate::{Document, Edit, Error, Finding, InputInfo, InputKind, Result, Scene, Take};

const MOST_RUNS: usize = 100_000;
/// Findings of one kind within this many metres are one catch.
const SAME_PLACE: f64 = 2.0;
/// The most catches that get a scene. Those seen most often come first.
const MOST_CATCHES: usize = 100;
/// How many seconds before a finding its scene starts, and how many after its start it ends.
const LEAD: f64 = 1.5;
const TAIL: f64 = 1.5;

/// How to hunt.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hunt {
    /// Its level, setup and parameters are used, and its input is not.
    pub scene: Arc<Scene>,
    /// How many takes to try.
    pub runs: usize,
    /// How long each is.
    pub seconds: f64,
    /// The same seed gives the same catches.
    pub seed: u64,
}

/// One kind of finding in one place.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Catch {
    /// The finding, as it is in `scene`.
    pub finding: Finding,
    /// Where it is, in file coordinates.
    pub place: DVec3,
    /// How many times it was seen.
    pub sightings: usize,
    /// A few seconds that have been checked to reproduce it. It expects not to, so it fails.
    pub scene: Arc<Scene>,
}

/// One finding of one run.
#[derive(Serialize, Deserialize)]
struct Sighting {
    run: usize,
    kind: String,
    channel: String,
    message: String,
    /// The first and the last.
    ticks: [usize; 2],
    /// The bits of its coordinates, since JSON cannot hold every number.
    place: [u64; 3],
}

impl Sighting {
    fn finding(&self, scene: &Scene) -> Result<Finding> {
        let [tick, last_tick] = self.ticks;
        if tick > last_tick || last_tick > scene.ticks() {
            return Err(Error::new(format!(
                "a part is damaged: run {} has no tick {tick}",
                self.run
            )));
        }
        let kind = crate::intern::text(&self.kind);
        Ok(Finding {
            kind,
            tick,
            last_tick,
            message: self.message.clone(),
            channel: self.channel.clone(),
        })
    }

    fn place(&self) -> DVec3 {
        self.place.map(f64::from_bits).into()
    }
}

/// A hunt that is ready to run.
struct Field<'a> {
    hunt: &'a Hunt,
    bench: Bench<'a>,
    /// Where a run may start, in file coordinates.
    spots: Vec<DVec3>,
}

impl Hunt {
    /// Twenty seconds a run.
    pub fn new(scene: &Arc<Scene>, runs: usize) -> Self {
        Self { scene: scene.clone(), runs, seconds: 20.0, seed: 1 }
    }

    /// The catches, those seen most often first.
    pub fn run(&self, progress: &Progress) -> Result<Vec<Catch>> {
        let bare = self.bare_scene()?;
        let field = Field::new(self, &bare, progress)?;
        field.catches(field.sight(Shard::WHOLE)?)
    }

    /// The catches among one shard's runs, and what [`Self::join`] needs of them.
    pub fn run_shard(&self, shard: Shard, progress: &Progress) -> Result<(Vec<Catch>, Part)> {
        let bare = self.bare_scene()?;
        let field = Field::new(self, &bare, progress)?;
        let sightings = field.sight(shard)?;
        let part = Part::new(field.job_name()?, shard, &sightings);
        Ok((field.catches(sightings)?, part))
    }

    /// What [`Self::run`] would give, from the part of each shard.
    pub fn join(&self, parts: &[Part], progress: &Progress) -> Result<Vec<Catch>> {
        let bare = self.bare_scene()?;
        let field = Field::new(self, &bare, progress)?;
        field.catches(Part::join(parts, &field.job_name()?, self.runs)?)
    }

    fn bare_scene(&self) -> Result<Arc<Scene>> {
        if !(1..=MOST_RUNS).contains(&self.runs) {
            return Err(Error::new(format!("the number of runs must be from 1 to {MOST_RUNS}")));
        }
        let cleared =
            ["input", "change", "expect", "bookmark", "variant", "tune"].map(Edit::remove);
        self.scene.with(Edit::all(cleared.into_iter().chain([Edit::set("duration", self.seconds)])))
    }

    /// Three runs in four start from a floor somewhere else, if the system walks.
    fn attempt(&self, run: usize, spots: &[DVec3]) -> Edit {
        let mut rng =
            Pcg64::seed_from_u64(self.seed.wrapping_mul(MOST_RUNS as u64).wrapping_add(run as u64));
        let (inputs, mut entries, mut at) = (self.scene.system().inputs, Vec::new(), 0.0);
        while at < self.seconds {
            // Much that shakes does so only at rest.
            let (mut entry, rests) =
                (json!({ "at": (at * 100.0_f64).round() / 100.0 }), rng.random_bool(0.25));
            for (index, input) in inputs.iter().enumerate() {
                if self.scene.system().guest() == Some(Kind::Game) {
                    entry[input.name] = game_control(input, rests, &mut rng);
                    continue;
                }
                let is_used = !rests
                    && rng.random_bool(if index == 0 {
                        0.95
                    } else if input.kind == InputKind::Button {
                        0.12
                    } else {
                        0.4
                    });
                entry[input.name] =
                    control(input, is_used, if index == 0 { 1.0 } else { 0.6 }, &mut rng);
            }
            entries.push(entry);
            at += rng.random_range(0.3..2.2);
        }
        let mut edits = vec![Edit::append("input", entries)];
        if !spots.is_empty() && !run.is_multiple_of(4) {
            let spot = (spots[rng.random_range(0..spots.len())] * 1e3).round() / 1e3 + 0.0;
            edits.extend([
                Edit::remove("start"),
                Edit::set("setup.position", spot.to_array().to_vec()),
            ]);
            edits.extend(self.scene.field("setup.up").is_ok().then(|| Edit::remove("setup.up")));
        }
        Edit::all(edits)
    }
}

impl<'a> Field<'a> {
    fn new(hunt: &'a Hunt, bare: &'a Arc<Scene>, progress: &'a Progress) -> Result<Self> {
        let bench = Bench::new(bare, progress)?;
        let mut spots = Vec::new();
        if bare.system().capabilities().walks {
            let floors = bench.level.spots(bare.capsule()?);
            spots.extend(floors.iter().map(|spot| bench.level.origin() + spot.feet.as_dvec3()));
        }
        Ok(Self { hunt, bench, spots })
    }

    fn take(&self, run: usize) -> Result<Take> {
        self.bench.run(self.hunt.attempt(run, &self.spots))
    }

    fn job_name(&self) -> Result<String> {
        self.bench.progress.expect(1);
        Ok(job_name(&json!(["hunt", self.hunt.runs, self.hunt.seed]), &self.take(0)?))
    }

    /// For each of a shard's runs, what it finds.
    fn sight(&self, shard: Shard) -> Result<Vec<Vec<Sighting>>> {
        let runs = shard.takes(self.hunt.runs);
        self.bench.progress.expect(runs.len());
        let sight = |run: usize| {
            let take = self.take(run)?;
            let sighting = |finding: &Finding| Sighting {
                run,
                kind: finding.kind.to_owned(),
                channel: finding.channel.clone(),
                message: finding.message.clone(),
                ticks: [finding.tick, finding.last_tick],
                place: take.place_of(finding).to_array().map(f64::to_bits),
            };
            Ok(take.findings().iter().map(sighting).collect())
        };
        runs.into_par_iter().with_max_len(1).map(sight).collect()
    }

    fn catches(&self, sightings: Vec<Vec<Sighting>>) -> Result<Vec<Catch>> {
        let mut groups = Vec::<(Sighting, usize)>::new();
        for sighting in sightings.into_iter().flatten() {
            let is_alike = |first: &Sighting| {
                first.kind == sighting.kind && first.place().distance(sighting.place()) < SAME_PLACE
            };
            match groups.iter_mut().find(|(first, _)| is_alike(first)) {
                Some((_, count)) => *count += 1,
                None => groups.push((sighting, 1)),
            }
        }
        groups.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        groups.truncate(MOST_CATCHES);

        self.bench.progress.expect(2 * groups.len());
        let catch = |(first, sightings): &(Sighting, usize)| {
            let whole = self.take(first.run)?;
            let (scene, finding) =
                shortened(&self.bench, &whole, &first.finding(whole.scene())?, first.place())?;
            Ok(Catch { finding, place: first.place(), sightings: *sightings, scene })
        };
        groups.par_iter().with_max_len(1).map(catch).collect()
    }
}

/// A game walks on buttons, so they are held more often. It is never told to quit or to restart.
fn game_control(input: &InputInfo, rests: bool, rng: &mut Pcg64) -> Value {
    let is_used = !rests && !interrupts_play(input.name) && rng.random_bool(0.35);
    control(input, is_used, 0.05, rng)
}

fn control(input: &InputInfo, is_used: bool, most: f64, rng: &mut Pcg64) -> Value {
    let mut axis = || {
        if is_used {
            (rng.random_range(-1.4..1.4_f64).clamp(-1.0, 1.0) * most * 100.0).round() / 100.0 + 0.0
        } else {
            0.0
        }
    };
    match input.kind {
        InputKind::Button => is_used.into(),
        InputKind::Axes => input.controls.iter().map(|_| axis()).collect(),
        _ => axis().into(),
    }
}

/// Starts as late as still shows it. Some detectors need a longer run-up, and at worst get it all.
fn shortened(
    bench: &Bench,
    whole: &Take,
    finding: &Finding,
    place: DVec3,
) -> Result<(Arc<Scene>, Finding)> {
    let scene = whole.scene();
    let kind = finding.kind;
    // A fall is dated from its start, and is known to be one only seconds later.
    let tail = if kind == FELL_OUT { 4.0 * TAIL } else { TAIL };
    let end = (finding.tick + scene.tick_at(tail)).min(whole.ticks());
    for lead in [LEAD, 8.0 * LEAD, f64::from(u16::MAX)] {
        // Where the state cannot be saved, the take can only be cut short at its end.
        let mut start = finding.tick.saturating_sub(scene.tick_at(lead));
        let mut trimmed = scene.clone();
        if start > 0 {
            match scene.with(whole.start_from(start)) {
                Ok(restarted) => trimmed = restarted,
                Err(_) => start = 0,
            }
        }
        let length = if start > 0 || lead == LEAD {
            end.saturating_sub(start)
        } else {
            finding.last_tick.max(end)
        };
        let late = trimmed.entries_by_tick("input").into_iter().filter(|(tick, _)| *tick > length);
        let [x, y, z] = ((place * 10.0).round() / 10.0 + 0.0).to_array();
        let short = trimmed.with(Edit::all([
            Edit::remove_items("input", late.map(|(_, index)| index)),
            Edit::set("duration", scene.time_of(length)),
            Edit::set("title", format!("Hunt: {} at {x}, {y}, {z}", kind.replace('_', " "))),
            Edit::set("about", format!("Random input found this. {}", finding.message)),
            Edit::remove("view.target"),
            Edit::append("expect", [json!({ "metric": format!("count({kind})"), "max": 0 })]),
        ]))?;
        let take = bench.simulate(&short)?;
        let is_it = |it: &&Finding| {
            it.kind == kind && (it.tick..=it.last_tick).contains(&(finding.tick - start))
        };
        if let Some(found) = take.findings().iter().find(is_it) {
            return Ok((short, found.clone()));
        }
    }
    Ok((scene.clone(), finding.clone()))
}

impl Catch {
    /// Writes its scene into `folder`, which is made if need be, under a name that is not taken.
    pub fn save_in(&self, folder: &Path) -> Result<PathBuf> {
        let failed = |error| {
            Error::new(format!("cannot make the folder: {error}")).in_source(folder.display())
        };
        Destination::check_folder(folder)?;
        std::fs::create_dir_all(folder).map_err(failed)?;
        let mut names =
            (1_u32..).map(|number| folder.join(format!("{}_{number:03}.toml", self.finding.kind)));
        let path = names.find(|path| path.symlink_metadata().is_err()).unwrap_or_default();
        Document::of(&self.scene).save_as(&path).map(|()| path)
    }
}
