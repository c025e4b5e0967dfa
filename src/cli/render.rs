use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::Args;

use super::{SceneArgs, existing_tick};
use crate::app::Session;
use crate::viewport;

const MAX_SIDE: u32 = 8192;

#[derive(Args)]
pub struct RenderArgs {
    #[command(flatten)]
    scene: SceneArgs,
    /// The tick [default: the middle of the take]
    #[arg(long, value_name = "N")]
    tick: Option<usize>,
    /// Select this step of the tick, numbered as `explain` prints them
    #[arg(long, value_name = "N")]
    step: Option<usize>,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    size: [u32; 2],
    /// The PNG file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

fn parse_size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (16..=MAX_SIDE).contains(side));
    let sides =
        text.split_once(['x', 'X']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| format!("expected WIDTHxHEIGHT, each from 16 to {MAX_SIDE}"))
}

pub fn render(args: &RenderArgs) -> Result<()> {
    if !args.out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
        bail!("--out {}: only .png files can be rendered", args.out.display());
    }
    let document = args.scene.open()?;
    let (scene, ticks) = (document.scene(), document.scene().ticks());
    let tick = existing_tick(scene, args.tick.unwrap_or(ticks / 2))?;
    let mut session = Session::open(document, Some(tick), || ())?;
    session.wait_for_take()?;
    if let Some(step) = args.step {
        let count = session.explanation().steps.len();
        if !(1..=count).contains(&step) {
            bail!("--step {step}: tick {tick} has {count} steps");
        }
        session.select_step(Some(step - 1));
    }

    let pixels = viewport::still(&session, args.size)?;
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, args.size[0], args.size[1]);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(&pixels)?;
    std::fs::write(&args.out, file).with_context(|| format!("cannot write {}", args.out.display()))
}
