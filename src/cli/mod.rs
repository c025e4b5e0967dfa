//! The command line. Results go to stdout, and errors to stderr.

mod client;
mod code;
mod compare;
#[cfg(windows)]
mod console;
mod describe;
mod game;
mod hunt;
mod junit;
mod lab;
mod listen;
mod pack;
mod progress;
mod render;
mod shards;
mod simulate;
mod sweep;
mod verify;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, bail};
use clap::{Args, CommandFactory, Parser, Subcommand};
use quarterstep_sim::export::{self, Axes, Engine};
use quarterstep_sim::output::{Content, Destination, exit_cleanly, remove_temporaries};
use quarterstep_sim::{Document, Edit, Scene, Take};

use crate::home::Home;
use crate::window::NativeWindow;
use crate::{designers_copy, samples};

#[cfg(test)]
pub use game::install as install_add_on;

const EXPECTATION_FAILED: u8 = 1;
const BAD_INPUT: u8 = 2;
/// What shells report for a program that Ctrl+C ended.
const INTERRUPTED: i32 = 130;

/// Step, scrub and live-tune gameplay mechanics. With no command, opens the window.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Cli {
    /// A scene file, a sample's name, a Luau script, a project.godot, a .qrec or .csv recording, or an OBJ, glTF, GLB, FBX or BVH file
    scene: Option<PathBuf>,
    /// Open paused at this tick
    #[arg(long, value_name = "N")]
    tick: Option<usize>,
    /// Listen for a running game, and show it on this scene's level
    #[arg(long)]
    listen: bool,
    #[command(flatten)]
    overrides: Overrides,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Args)]
struct Overrides {
    /// Override a value, such as walk.speed=5 (repeatable; applied after any preset)
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Override parameters from a preset file
    #[arg(long, value_name = "FILE")]
    preset: Vec<PathBuf>,
    /// Let the scene's folder load libraries and run games and build commands, for this run
    #[arg(long)]
    trust: bool,
}

#[derive(Args)]
struct SceneArgs {
    /// A scene file, a sample's name, a Luau script, a project.godot, a .qrec or .csv recording, or an OBJ, glTF, GLB, FBX or BVH file
    scene: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
}

#[derive(Args, Clone, Copy)]
struct Format {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Write a small working mechanic and its scene into a folder
    New(code::NewArgs),
    /// Write the source that lets a game record itself, or connect to the live link
    Client(client::ClientArgs),
    /// Record one run of a game over the live link, with no window
    Listen(listen::ListenArgs),
    /// Play a Godot game in its own window, and keep what is pressed as a scene's input
    Play(game::PlayArgs),
    /// Write a scene's tuned values back into its Godot game
    Apply(game::ApplyArgs),
    /// List the sample scenes
    List(Format),
    /// List a system's parameters
    Params {
        /// A system's name, or a script, a library or a scene
        system: String,
        /// Let the file's folder load libraries and run games and build commands, for this run
        #[arg(long)]
        trust: bool,
        #[command(flatten)]
        format: Format,
    },
    /// Report what an OBJ, glTF, GLB, FBX or BVH file holds
    Inspect {
        /// The file
        file: PathBuf,
        #[command(flatten)]
        format: Format,
    },
    /// Simulate a scene, and report its hash and findings
    Run {
        #[command(flatten)]
        scene: SceneArgs,
        /// Write every channel to this file, or to stdout for `-`
        #[arg(long, value_name = "FILE")]
        csv: Option<PathBuf>,
        /// Save the scene as a test of this take, for `check` to run
        #[arg(long, value_name = "FILE")]
        save_test: Option<PathBuf>,
        /// A metric for that test to hold to its present value. Without one, the scene's own
        #[arg(long, requires = "save_test")]
        metric: Vec<String>,
        #[command(flatten)]
        format: Format,
    },
    /// Print the tree of steps that led to one tick
    Explain {
        #[command(flatten)]
        scene: SceneArgs,
        /// The tick
        #[arg(long, value_name = "N")]
        tick: usize,
        #[command(flatten)]
        format: Format,
    },
    /// Test each [[expect]] entry; exits with 1 if any fails
    Check {
        /// Scene files or samples
        #[arg(required = true)]
        scenes: Vec<PathBuf>,
        #[command(flatten)]
        overrides: Overrides,
        /// Also write the results to this file, as JUnit XML
        #[arg(long, value_name = "FILE")]
        junit: Option<PathBuf>,
    },
    /// Check that a take is a pure function of its scene; exits with 1 if it is not
    Verify {
        #[command(flatten)]
        scene: SceneArgs,
        #[command(flatten)]
        format: Format,
    },
    /// Wait for a debugger to attach, and then make one tick of a library
    Debug {
        #[command(flatten)]
        scene: SceneArgs,
        /// The tick
        #[arg(long, value_name = "N")]
        tick: usize,
    },
    /// List the ranges of ticks over which a condition holds
    Find {
        #[command(flatten)]
        scene: SceneArgs,
        /// Such as "speed > 20 and mode == zero_g"
        #[arg(allow_hyphen_values = true)]
        condition: String,
        #[command(flatten)]
        format: Format,
    },
    /// Compare a take with another: what differs, when they part, and their metrics
    Compare(compare::CompareArgs),
    /// Measure a take for each combination of some values
    Sweep(sweep::SweepArgs),
    /// Rank the parameters by how much they move a metric
    Sensitivity(lab::SensitivityArgs),
    /// Search for nearby values that meet every expectation; exits with 1 if none do
    Tune(lab::TuneArgs),
    /// Try random input, and save a short scene for each distinct finding
    Hunt(hunt::HuntArgs),
    /// Write the parameters in an engine's format and units, with a reference trace
    Export {
        #[command(flatten)]
        scene: SceneArgs,
        /// unreal, unity, godot or bevy
        #[arg(long)]
        engine: Engine,
        /// actor keeps its forward; level lines up with the same glTF level in the engine
        #[arg(long, default_value = "actor")]
        axes: Axes,
        /// The folder to write into
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
    /// Write one file with the scene and all that it refers to, or a folder that a designer can run
    Pack(pack::PackArgs),
    /// Draw one tick to a PNG file, or a range to a GIF or an MP4; needs no display
    Render(render::RenderArgs),
    /// Print a JSON Schema for scene files, for an editor to complete and check them with
    Schema {
        /// For this system alone: its name, or a script, a library or a scene
        system: Option<String>,
        /// Let the file's folder load libraries and run games and build commands, for this run
        #[arg(long)]
        trust: bool,
    },
    /// Print a script that completes these commands in a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

fn open(scene: &Path, is_trusted: bool) -> Result<Document> {
    if is_trusted && let Some(request) = Document::trust_needed(scene) {
        quarterstep_sim::trust(&request.folder);
    }
    Ok(progress::while_loading(|| samples::open_file_or_sample(scene, &progress::LOADING))?)
}

fn take_of(scene: &Arc<Scene>) -> Result<Take> {
    Ok(progress::while_loading(|| Take::simulate(scene))?)
}

/// A recording's sliders are only a record of the game's, and its clock is the game's too.
fn refuse_what_has_no_effect(scene: &Scene, assignment: &str) -> Result<()> {
    let key = assignment.split('=').next().unwrap_or_default().trim();
    let key = key.strip_prefix("params.").unwrap_or(key);
    if let Some(cause) = scene.system().why_not_rerun()
        && (key == "tick_rate" || scene.field(&format!("params.{key}")).is_ok())
    {
        bail!("--set {assignment}: {cause}");
    }
    Ok(())
}

impl Overrides {
    fn is_empty(&self) -> bool {
        self.set.is_empty() && self.preset.is_empty()
    }

    /// Every file that a command on this scene reads, and so must not replace.
    fn inputs(&self, scene: &Scene) -> Vec<PathBuf> {
        [scene.inputs(), self.preset.clone()].concat()
    }

    fn open(&self, scene: &Path) -> Result<Document> {
        self.apply(open(scene, self.trust)?)
    }

    fn apply(&self, mut document: Document) -> Result<Document> {
        for preset in &self.preset {
            document.apply(Edit::preset(document.scene(), preset)?)?;
        }
        for assignment in &self.set {
            refuse_what_has_no_effect(document.scene(), assignment)?;
            let applied =
                Edit::parse(document.scene(), assignment).and_then(|edit| document.apply(edit));
            applied.map_err(|error| error.in_source(format_args!("--set {assignment}")))?;
        }
        Ok(document)
    }
}

impl SceneArgs {
    fn open(&self) -> Result<Document> {
        self.overrides.open(&self.scene)
    }

    /// Checks a file that work on the scene will write, before that work starts.
    fn destination(&self, scene: &Scene, path: &Path, content: Content) -> Result<Destination> {
        Ok(Destination::new(path, content, &self.overrides.inputs(scene))?)
    }

    fn simulate(&self) -> Result<Take> {
        take_of(self.open()?.scene())
    }
}

fn existing_tick(scene: &Scene, tick: usize) -> Result<usize> {
    if tick > scene.ticks() {
        bail!("--tick {tick} is past the end: the last tick is {}", scene.ticks());
    }
    Ok(tick)
}

fn print_json(out: &mut impl Write, value: &serde_json::Value) -> Result<()> {
    Ok(writeln!(out, "{value:#}")?)
}

/// Runs the command line, or else the window.
pub fn main() -> ExitCode {
    // It fails only if the program that holds this app has a handler of its own.
    ctrlc::set_handler(|| exit_cleanly(INTERRUPTED)).unwrap_or(());
    Home::find().restore_trust();
    let mut out = io::BufWriter::new(io::stdout());
    let result = run(Cli::parse(), &mut out).and_then(|code| Ok(out.flush().map(|()| code)?));
    // Another thread may still hold a library's copy, and would not get to remove it.
    remove_temporaries();
    result.unwrap_or_else(|error| refuse(&error))
}

/// Prints an error, and gives its exit code.
pub fn refuse(error: &anyhow::Error) -> ExitCode {
    // A reader such as `head` that has seen enough is not a failure.
    if error.downcast_ref().is_some_and(|e: &io::Error| e.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    writeln!(io::stderr(), "error: {error:#}").unwrap_or(());
    ExitCode::from(BAD_INPUT)
}

fn window(cli: &Cli) -> Result<()> {
    let Cli { tick, overrides, .. } = cli;
    let packs = if cli.scene.is_none() { designers_copy::own_packs() } else { Vec::new() };
    let scene = cli.scene.as_deref().or(packs.first().map(PathBuf::as_path));
    // The window asks about a folder that is not trusted, over the sample that it opens with. It
    // could not carry overrides past the question, so with those the scene is refused.
    let can_ask = !overrides.trust && overrides.is_empty() && tick.is_none();
    let untrusted = scene.filter(|scene| can_ask && Document::trust_needed(scene).is_some());
    let scene = scene.filter(|_| untrusted.is_none());
    let document = overrides.open(scene.unwrap_or(Path::new(samples::welcome())))?;
    let tick = tick.map(|tick| existing_tick(document.scene(), tick)).transpose()?;
    let mut window = progress::while_loading(|| NativeWindow::load(document, tick))?;
    window.welcomes = cli.scene.is_none() && !samples::has_own();
    window.packs.clone_from(&packs);
    window.run(scene.filter(|scene| scene.is_file()), untrusted, cli.listen)
}

fn run(cli: Cli, out: &mut impl Write) -> Result<ExitCode> {
    match cli.command {
        #[cfg(windows)]
        None if console::start_again_without_it() => {}
        #[cfg(windows)]
        None => window(&cli).inspect_err(console::show_if_unseen)?,
        #[cfg(not(windows))]
        None => window(&cli)?,
        Some(Command::New(args)) => code::new(&args, out)?,
        Some(Command::Client(args)) => client::write(&args, out)?,
        Some(Command::Listen(args)) => listen::listen(&args, out)?,
        Some(Command::Play(args)) => game::play(&args, out)?,
        Some(Command::Apply(args)) => game::apply(&args, out)?,
        Some(Command::Debug { scene, tick }) => {
            if !code::debug(&scene, tick, out)? {
                return Ok(ExitCode::from(EXPECTATION_FAILED));
            }
        }
        Some(Command::List(format)) => describe::list(format, out)?,
        Some(Command::Params { system, trust, format }) => {
            describe::params(&system, trust, format, out)?
        }
        Some(Command::Inspect { file, format }) => describe::inspect(&file, format, out)?,
        Some(Command::Run { scene, csv, save_test, metric, format }) => {
            simulate::run(&scene, csv.as_deref(), save_test.as_deref(), &metric, format, out)?
        }
        Some(Command::Explain { scene, tick, format }) => {
            simulate::explain(&scene, tick, format, out)?
        }
        Some(Command::Check { scenes, overrides, junit }) => {
            if !simulate::check(&scenes, &overrides, junit.as_deref(), out)? {
                return Ok(ExitCode::from(EXPECTATION_FAILED));
            }
        }
        Some(Command::Verify { scene, format }) => {
            if !verify::verify(&scene, format, out)? {
                return Ok(ExitCode::from(EXPECTATION_FAILED));
            }
        }
        Some(Command::Find { scene, condition, format }) => {
            simulate::find(&scene, &condition, format, out)?
        }
        Some(Command::Compare(args)) => compare::compare(&args, out)?,
        Some(Command::Sweep(args)) => sweep::sweep(&args, out)?,
        Some(Command::Sensitivity(args)) => lab::rank(&args, out)?,
        Some(Command::Tune(args)) => {
            if !lab::tune(&args, out)? {
                return Ok(ExitCode::from(EXPECTATION_FAILED));
            }
        }
        Some(Command::Hunt(args)) => hunt::hunt(&args, out)?,
        Some(Command::Export { scene, engine, axes, out: folder }) => {
            let document = scene.open()?;
            export::check(document.scene(), engine, &folder, &scene.overrides.preset)?;
            for file in take_of(document.scene())?.export_in(engine, axes, &folder)? {
                writeln!(out, "{}", file.display())?;
            }
        }
        Some(Command::Pack(args)) => pack::pack(&args, out)?,
        Some(Command::Render(args)) => render::render(&args)?,
        Some(Command::Schema { system, trust }) => describe::schema(system.as_deref(), trust, out)?,
        Some(Command::Completions { shell }) => {
            // The generator panics if it cannot write.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "quarterstep", &mut script);
            out.write_all(&script)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
