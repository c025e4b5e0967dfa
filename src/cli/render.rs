use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use clap::Args;
use quarterstep_sim::Scene;
use quarterstep_sim::code::Kind;

use super::{SceneArgs, existing_tick, progress};
use crate::film::{Film, FilmFiles, MAX_SIDE};
use crate::model::Session;
use crate::model::order::{Format, Order, Part};
use crate::viewport;

#[derive(Args)]
pub struct RenderArgs {
    #[command(flatten)]
    scene: SceneArgs,
    /// The tick of a picture [default: the scene's moment, its own tick, or else the middle of the take]
    #[arg(long, value_name = "N")]
    tick: Option<usize>,
    /// Select this step of the tick, numbered as `explain` prints them
    #[arg(long, value_name = "N")]
    step: Option<usize>,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    size: [u32; 2],
    /// The first tick of a range, which as PNG is a numbered file for each frame [default: 0]
    #[arg(long, value_name = "N")]
    from: Option<usize>,
    /// Its last [default: the end of the take]
    #[arg(long, value_name = "N")]
    to: Option<usize>,
    /// Draw the scene's tour, which as PNG is a numbered file for each stop
    #[arg(long, conflicts_with_all = ["from", "to"])]
    tour: bool,
    /// Show the scene's script, and at --tick replace it with this file (repeatable)
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to", "tour", "step"])]
    edit: Vec<PathBuf>,
    /// Frames in a second [default: 20 for a GIF, and otherwise 30]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=60))]
    fps: Option<u32>,
    /// How fast it plays, from 0.01 to 100
    #[arg(long, value_name = "X", default_value_t = 1.0)]
    speed: f64,
    /// Leave the scene's title out of the picture
    #[arg(long)]
    untitled: bool,
    /// Draw no shadows, which is quicker without a graphics card
    #[arg(long)]
    no_shadows: bool,
    /// The .png, .gif or .mp4 file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

fn parse_size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (16..=MAX_SIDE).contains(side));
    let sides =
        text.split_once(['x', 'X']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| format!("expected WIDTHxHEIGHT, each from 16 to {MAX_SIDE}"))
}

/// The script's text, and then each edit's. With no edits, nothing.
fn versions(scene: &Scene, edits: &[PathBuf]) -> Result<Vec<String>> {
    if edits.is_empty() {
        return Ok(Vec::new());
    }
    if scene.system().guest() != Some(Kind::Script) {
        bail!("--edit needs a scene whose system is a script");
    }
    let code = scene.code();
    let mut texts = Vec::new();
    for file in code.files().iter().take(1).chain(edits) {
        let text = code.saved_text(file).map_err(|error| error.in_source(file.display()))?;
        texts.push(text.trim_start_matches('\u{feff}').replace("\r\n", "\n"));
    }
    Ok(texts)
}

pub fn render(args: &RenderArgs) -> Result<()> {
    let extension = args.out.extension().unwrap_or_default();
    let Some(format) =
        Format::ALL.into_iter().find(|it| extension.eq_ignore_ascii_case(it.extension()))
    else {
        bail!("--out {}: only .png, .gif and .mp4 files can be rendered", args.out.display());
    };
    let document = args.scene.open()?;
    let (scene, ticks) = (document.scene(), document.scene().ticks());
    let part = match (args.from, args.to) {
        _ if args.tour => Part::Tour,
        _ if !args.edit.is_empty() => Part::Edits,
        (None, None) if format == Format::Png => Part::Playhead,
        (from, to) => Part::Range(from.unwrap_or(0), to.unwrap_or(ticks)),
    };
    if !matches!(part, Part::Playhead | Part::Edits) && (args.tick.is_some() || args.step.is_some())
    {
        bail!("a movie takes --from and --to, or --tour, and not --tick or --step");
    }
    let own = scene.view().moment.map(|time| scene.tick_at(time)).or(scene.view().tick);
    let tick = args.tick.unwrap_or(own.unwrap_or(ticks / 2).min(ticks));
    let tick = existing_tick(scene, tick)?;
    let versions = versions(scene, &args.edit)?;
    let order = Order { format, part, size: args.size, fps: args.fps, speed: args.speed, versions };
    let inputs = [args.scene.overrides.inputs(scene), args.edit.clone()].concat();
    let files = FilmFiles::new(&args.out, &order, inputs)?;
    let mut session =
        progress::while_loading(|| Session::open(document, Some(tick), Arc::new(|| ())))?;
    session.wait_for_take()?;
    if let Some(step) = args.step {
        let count = session.explanation().steps.len();
        if !(1..=count).contains(&step) {
            bail!("--step {step}: tick {} has {count} steps", session.tick());
        }
        session.select_step(Some(step - 1));
    }
    let mut film = Film::new(&order, &session, files)?;
    let mut view = viewport::Viewport::new(&session);
    view.shadows = !args.no_shadows;
    viewport::with_studio(args.size, view, |studio| {
        studio.has_title = !args.untitled;
        let bar = progress::frames(film.progress().1);
        while !film.advance(studio, &mut session, Duration::MAX)? {
            bar.set_position(film.progress().0 as u64);
        }
        Ok(())
    })
}
