//! A scene, and what can be asked of it. Each larger job has a file of its own.

mod code;
mod differences;
mod draft;
mod edit;
mod files;
mod freedom;
mod handles;
mod input;
mod object_switch;
mod objects;
mod other_system;
mod pack;
mod preset;
pub(crate) mod rig;
mod sent;
mod validate;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::DVec3;
use quarterstep_mechanics::collision::Capsule;
use quarterstep_sdk::explain::Explanation;
use serde::Deserialize;
use serde_json::Value;

use crate::clock::Clock;
use crate::code::{Code, Guest};
use crate::fields::{Field, Kind, Range, Role, lookup};
use crate::format::{Common, MAX_SECONDS};
use crate::level::{Given, LevelCache, Recipe};
use crate::output::TemporaryFolder;
use crate::text::Source;
use crate::{Bookmark, Error, Freedom, Level, Loading, Result, SystemInfo, Variant, View};
use code::Factory;
pub(crate) use code::{GuestName, trust_request};
pub use differences::Difference;
pub(crate) use draft::Draft;
pub use edit::Edit;
pub(crate) use files::{Files, folder_of};
pub use handles::Handle;
pub(crate) use input::InputTrack;
pub use objects::Object;
use objects::ObjectTree;
pub(crate) use pack::{keep_files, unpack};
use preset::Presets;
pub(crate) use preset::{assignment_lines, write_preset};
pub use rig::Outline;
pub use sent::Sent;

/// One actor keeps up to about 400 bytes a tick.
const MAX_TICKS: usize = 1_000_000;

/// A valid scene: all that a take depends on.
#[derive(Debug)]
pub struct Scene {
    pub(crate) source: Source,
    /// What the paths in it are relative to.
    pub(crate) folder: PathBuf,
    /// That folder, if it is a pack's and must be kept until the scene is dropped.
    pub(crate) unpacked: Option<Arc<TemporaryFolder>>,
    /// The scene file or the pack that it was read from.
    pub(crate) file: Option<PathBuf>,
    pub(crate) levels: LevelCache,
    pub(crate) values: Value,
    pub(crate) common: Common,
    system: &'static SystemInfo,
    factory: Factory,
    pub(crate) code: Code,
    /// The script, library, game or recording that is its system.
    pub(crate) guest: Option<Arc<Guest>>,
    pub(crate) clock: Clock,
}

impl Scene {
    pub(crate) fn parse(
        source: Source,
        folder: &Path,
        levels: LevelCache,
        code: Code,
    ) -> Result<Self> {
        let mut values = source.values()?;
        let name = validate::header(&source, &values)?;
        let (system, factory, guest) = code::resolve(&source, &values, name, folder, &code)?;
        system.schema.check(&mut values).map_err(|error| source.locate(error))?;
        code::add_defaults(&mut values, guest.as_deref());
        let common =
            Common::deserialize(&values).map_err(|e| source.locate(Error::new(e.to_string())))?;
        let reel = guest.as_ref().and_then(|guest| guest.reel.clone());
        let scene = Self {
            clock: reel.map_or(Clock::Fixed(common.tick_rate), Clock::Recorded),
            source,
            folder: folder.to_owned(),
            unpacked: None,
            file: None,
            levels,
            values,
            common,
            system,
            factory,
            code,
            guest,
        };
        validate::references(&scene)?;
        Ok(scene)
    }

    /// Another text in the same place.
    pub(crate) fn rewritten(&self, text: String, code: &Code) -> Result<Self> {
        let source = Source { name: self.source.name.clone(), text };
        let scene = Self::parse(source, &self.folder, self.levels.clone(), code.clone())?;
        Ok(Self { unpacked: self.unpacked.clone(), file: self.file.clone(), ..scene })
    }

    /// The most takes that play beside a scene's own.
    pub const MOST_VARIANTS: usize = 7;

    /// The scene that an edit makes of it.
    pub fn with(&self, edit: Edit) -> Result<Arc<Self>> {
        // The line would be one of a text that is about to be thrown away.
        let edited = edit.applied_to(self).and_then(|it| self.rewritten(it.text, &self.code));
        edited.map(Arc::new).map_err(|error| self.without_place(error))
    }

    /// The scene that a variant makes of it. A variant that sets `system` keeps the level, and
    /// whatever of the setup, the parameters and the input the other system has too.
    pub fn varied(&self, variant: &Variant) -> Result<Arc<Self>> {
        let varied = || {
            let (other, assignments) = other_system::split(self, &variant.set)?;
            let base = other.as_ref().unwrap_or(self);
            let edits = assignments.iter().map(|assignment| Edit::parse(base, assignment));
            base.with(Edit::all(edits.collect::<Result<Vec<_>>>()?))
        };
        varied().map_err(|error| error.in_source(format_args!("variant `{}`", variant.name)))
    }

    /// The system that it simulates.
    pub fn system(&self) -> &'static SystemInfo {
        self.system
    }

    /// The name of its file, without the folder, or of the sample.
    pub fn name(&self) -> &str {
        self.source.name.rsplit(['/', '\\']).next().unwrap_or_default()
    }

    /// Its title or, if it has none, its name.
    pub fn title(&self) -> &str {
        if self.common.title.is_empty() { self.name() } else { &self.common.title }
    }

    /// What to look for, and what to try.
    pub fn about(&self) -> &str {
        self.common.about.trim()
    }

    /// Ticks in a second. A recording's frames may be uneven, and this is then their usual rate.
    pub fn tick_rate(&self) -> u32 {
        self.clock.rate()
    }

    /// Ticks in the whole take. Tick 0 is the start state, and is not counted.
    pub fn ticks(&self) -> usize {
        let Clock::Recorded(reel) = &self.clock else { return self.tick_at(self.common.duration) };
        // A recording plays to its end, unless the scene cuts it short.
        let last = reel.frames().saturating_sub(1);
        self.values["duration"].as_f64().map_or(last, |seconds| self.tick_at(seconds).min(last))
    }

    /// The most ticks that a take at this rate can have.
    pub(crate) fn max_ticks(&self) -> usize {
        MAX_TICKS.min(self.tick_at(MAX_SECONDS))
    }

    /// The tick nearest to a time.
    pub fn tick_at(&self, seconds: f64) -> usize {
        self.clock.tick_at(seconds)
    }

    /// The time of a tick, to the four decimals that a file needs to name it.
    pub fn time_of(&self, tick: usize) -> f64 {
        (self.seconds_at(tick) * 1e4).round() / 1e4
    }

    /// The same, not rounded.
    pub fn seconds_at(&self, tick: usize) -> f64 {
        self.clock.seconds_at(tick)
    }

    /// How the window first shows it.
    pub fn view(&self) -> &View {
        &self.common.view
    }

    /// The fields of the setup that have an effect. In most systems its single values are the
    /// actor's start, which a stored state replaces. Lists and tables always count.
    pub fn setup_in_use(&self) -> Field {
        let fields = self.system.schema.field("setup").map_or(&[][..], Field::fields).iter();
        let in_use = fields.filter(|field| {
            !self.has_stored_start()
                || !self.system.capabilities().saved_state_replaces_setup
                || matches!(field.kind, Kind::List(_) | Kind::Table(_))
                || matches!(field.role, Some(Role::Rig | Role::Scale))
        });
        Field::new("setup", "", Kind::Table(in_use.cloned().collect()))
    }

    /// Whether it starts from a stored state.
    pub fn has_stored_start(&self) -> bool {
        !self.common.start.state.is_null()
    }

    /// What a key such as `walk.speed` or `level.box.0.size` accepts.
    pub fn field(&self, key: &str) -> Result<&'static Field> {
        Ok(self.system.schema.resolve(&self.values, key)?.field)
    }

    /// What the file says at a key; null if it says nothing, or if there is no such key.
    pub fn written(&self, key: &str) -> &Value {
        self.read(key, false)
    }

    /// What the file says at a key, or else the default.
    pub fn value(&self, key: &str) -> &Value {
        self.read(key, true)
    }

    fn read(&self, key: &str, or_default: bool) -> &Value {
        let Ok(place) = self.system.schema.resolve(&self.values, key) else { return &Value::Null };
        let written = lookup(&self.values, &place.path);
        let value = if written.is_null() && or_default { &place.field.default } else { written };
        place.component.map_or(value, |component| &value[component])
    }

    /// The entries of `input` or `change`, as tick and index, in the order that they take effect.
    pub fn entries_by_tick(&self, list: &str) -> Vec<(usize, usize)> {
        let entries = self.values[list].as_array().into_iter().flatten().enumerate();
        let tick = |entry: &Value| self.tick_at(entry["at"].as_f64().unwrap_or(0.0));
        let mut order: Vec<_> = entries.map(|(index, entry)| (tick(entry), index)).collect();
        order.sort_unstable();
        order
    }

    /// Its `[[bookmark]]` entries.
    pub fn bookmarks(&self) -> &[Bookmark] {
        &self.common.bookmark
    }

    /// Its bookmarks in order of time, which is the order of its tour.
    pub fn tour(&self) -> Vec<&Bookmark> {
        let mut stops: Vec<_> = self.bookmarks().iter().collect();
        stops.sort_by(|a, b| a.at.total_cmp(&b.at));
        stops
    }

    /// Its view, with what a stop of its tour changes.
    pub fn view_at(&self, stop: &Bookmark) -> View {
        self.view().at_stop(&stop.view)
    }

    /// Its `[[variant]]` entries.
    pub fn variants(&self) -> &[Variant] {
        &self.common.variant
    }

    /// Its `[[tune]]` entries.
    pub fn freedoms(&self) -> &[Freedom] {
        &self.common.tune
    }

    /// Every object of the setup and then of the level. Each is followed by its parts.
    pub fn objects(&self) -> Vec<Object> {
        ObjectTree::of(self).objects()
    }

    /// The edit that adds a plain item to a list, and that item's key. If it has a place of its
    /// own, that is `near`.
    pub fn addition(&self, list: &str, near: DVec3) -> Result<(Edit, String)> {
        ObjectTree::of(self).addition(list, near)
    }

    /// The edit that copies an item of a list, and the copy's key. A point's copy comes next in
    /// its list, halfway to the one after. Any other copy comes last, under a new name.
    pub fn duplication(&self, key: &str) -> Result<(Edit, String)> {
        ObjectTree::of(self).duplication(key)
    }

    /// A handle for each point and direction of each object, where the explained tick has it.
    pub fn handles(&self, explanation: &Explanation) -> Vec<Handle> {
        handles::of(&ObjectTree::of(self), explanation)
    }

    /// The keys of the parameters that are not at their defaults.
    pub fn changed_params(&self) -> Vec<(String, &'static Field)> {
        Presets::of(self).changed()
    }

    /// Writes every parameter as a preset, whole or not at all. The changed ones come first.
    pub fn save_preset(&self, path: &Path) -> Result<()> {
        Presets::of(self).save(path)
    }

    /// The values of a preset file that differ from this scene's, by key.
    pub fn read_preset(&self, path: &Path) -> Result<Vec<(String, Value)>> {
        Presets::of(self).read(&Source::read(path)?)
    }

    /// Each value that could make the two takes differ.
    pub fn differences(&self, other: &Self) -> Vec<Difference> {
        differences::between(self, other)
    }

    /// The meshes and rigs that it names.
    pub fn files(&self) -> Vec<PathBuf> {
        Files::of(self).named().into_iter().map(|(_, file)| self.folder.join(file)).collect()
    }

    /// Every file that it depends on: its own, those that it names, and those that they need. No
    /// [output](crate::output) of work on it may replace one.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let mut inputs = Vec::from_iter(self.file.clone());
        inputs.extend(Files::of(self).with_sidecars());
        inputs.extend(self.code_inputs());
        inputs
    }

    /// How it should name a file: relative to itself, so that the two can be moved together.
    pub fn name_for(&self, file: &Path) -> String {
        Files::of(self).name_for(file)
    }

    /// A mesh file is read once for a scene and all that are edited from it. After this, their
    /// next takes read it again.
    pub fn forget_files(&self) {
        self.levels.forget();
    }

    /// How far the level of its next take has loaded.
    pub fn loading(&self) -> &Loading {
        &self.levels.loading
    }

    /// Writes one file that holds the scene and all that it refers to, whole or not at all.
    pub fn pack(&self, path: &Path) -> Result<()> {
        pack::write(self, path)
    }

    /// Writes all that [`Document::recover`](crate::Document::recover) needs. `path` is the
    /// document's own file. Prefer [`Document::save_draft`](crate::Document::save_draft), which also
    /// records what that file said.
    pub fn save_draft(&self, path: Option<&Path>, draft_file: &Path) -> Result<()> {
        Draft::of(self, path, "", &Default::default()).write(draft_file)
    }

    /// Whether its system has a choice of rig.
    pub fn has_rig(&self) -> bool {
        rig::field(self).is_some()
    }

    /// The names of the clips and blend spaces that the scene adds to its rig's.
    pub fn own_motions(&self) -> impl Iterator<Item = &str> {
        rig::own_motions(self).into_iter()
    }

    /// The joints and clips of its rig, if its system has a choice of rig. It may read a file.
    pub fn rig(&self) -> Option<Result<Outline>> {
        rig::outline(self)
    }

    pub(crate) fn level(&self) -> Result<Arc<Level>> {
        let recipe = Recipe {
            pieces: self.common.level.clone(),
            folder: self.folder.clone(),
            origin: self.common.start.origin,
            given: self.factory().level(&self.table("setup"))?.map(Given),
        };
        self.levels.level(recipe).map_err(|error| self.source.locate(error))
    }

    /// The body that needs room at a start, as this scene's parameters size it.
    pub(crate) fn capsule(&self) -> Result<Capsule> {
        self.system.guard_or_error(|| self.factory.0.capsule(&self.table("params")))
    }

    /// Those of the setup's `position`, `up` and `forward` that it has, for a start on the best
    /// floor of a level.
    pub(crate) fn start_on_floor_of(&self, level: &Level) -> Result<Vec<(&'static str, DVec3)>> {
        let spawn = level.spawn(self.capsule()?);
        let lifted = spawn.feet + spawn.up * self.system.capabilities().start_height;
        let start = [
            ("position", Role::Point, level.origin() + lifted.as_dvec3()),
            ("up", Role::Direction, spawn.up.as_dvec3()),
            ("forward", Role::Direction, spawn.forward.as_dvec3()),
        ];
        let has = |name: &str, role: Role| {
            self.field(&format!("setup.{name}")).is_ok_and(|it| it.role == Some(role))
        };
        let present = start.into_iter().filter(|&(name, role, _)| has(name, role));
        Ok(present.map(|(name, _, vector)| (name, (vector * 1e3).round() / 1e3 + 0.0)).collect())
    }

    /// What a key may be, if it is one number.
    pub(crate) fn range_of(&self, key: &str) -> Result<Range> {
        self.system.schema.range_of(&self.values, key)
    }

    /// The parameters that the scene sets: from the start, and again after each change.
    pub(crate) fn params_by_tick(&self) -> Vec<(usize, Value)> {
        let mut params = self.table("params");
        let mut timeline = vec![(0, params.clone())];
        for (tick, index) in self.entries_by_tick("change") {
            for group in self.system.params().fields() {
                let changed = &self.values["change"][index][&group.name];
                if !changed.is_null() {
                    merge(&mut params[&group.name], changed);
                }
            }
            timeline.push((tick, params.clone()));
        }
        timeline
    }

    /// A top-level table, which is empty if the file leaves it out.
    pub(crate) fn table(&self, name: &str) -> Value {
        Value::Object(self.values[name].as_object().cloned().unwrap_or_default())
    }

    /// Takes the line off an error in its text. One in a script keeps its own.
    fn without_place(&self, mut error: Error) -> Error {
        if error.source.as_ref() == Some(&self.source.name) {
            error.source = None;
            error.line = None;
        }
        error
    }

    /// Gives `error` this scene's file, and the line of `key`.
    pub(crate) fn error_at(&self, key: &str, error: Error) -> Error {
        self.source.locate(error.at_key(key))
    }
}

fn merge(base: &mut Value, changes: &Value) {
    match changes.as_object() {
        Some(table) => table.iter().for_each(|(name, change)| merge(&mut base[name], change)),
        None => *base = changes.clone(),
    }
}
