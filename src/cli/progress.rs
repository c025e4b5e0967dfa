//! One line of progress on stderr, if that is a terminal. It lasts only as long as the work.

use std::fmt;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressState, ProgressStyle};
use quarterstep_sim::Loading;
use quarterstep_sim::lab::Progress;

const REDRAW: Duration = Duration::from_millis(100);
/// Quicker work than this shows nothing.
const QUIET: Duration = Duration::from_millis(150);

/// Where every scene of the command line reports how far its level has loaded.
pub static LOADING: LazyLock<Loading> = LazyLock::new(Loading::default);

/// Shows the stages of any level that `work` loads.
pub fn while_loading<T>(work: impl FnOnce() -> T) -> T {
    while_showing(loading_stage, work)
}

/// The same, and then how many `units` of the work are done.
pub fn while_counting<T>(units: &'static str, work: impl FnOnce(&Progress) -> T) -> T {
    let progress = Arc::new(Progress::default());
    let watched = progress.clone();
    let count = move || {
        let (done, total) = watched.count();
        (total > 0).then(|| (done as f32 / total as f32, format!("{done} of {total} {units}")))
    };
    while_showing(move || loading_stage().or_else(&count), || work(&progress))
}

/// For work that counts its own frames. It is cleared when it is dropped.
pub fn frames(total: usize) -> ProgressBar {
    let bar = ProgressBar::new(total as u64).with_finish(ProgressFinish::AndClear);
    bar.with_style(style("{percent:>3}%  {pos} of {len} frames  {elapsed}"))
}

fn loading_stage() -> Option<(f32, String)> {
    LOADING.stage().map(|(doing, share)| (share, doing))
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_spinner())
}

/// `stage` gives the share that is done, and words for it. The bar reads it whenever it redraws.
fn while_showing<T>(
    stage: impl Fn() -> Option<(f32, String)> + Clone + Send + Sync + 'static,
    work: impl FnOnce() -> T,
) -> T {
    let line = move |state: &ProgressState, out: &mut dyn fmt::Write| {
        if state.elapsed() >= QUIET
            && let Some((share, words)) = stage()
        {
            _ = write!(out, "{:3.0}%  {words}  {}s", 100.0 * share, state.elapsed().as_secs());
        }
    };
    let bar = ProgressBar::no_length().with_style(style("{line}").with_key("line", line));
    if bar.is_hidden() {
        return work();
    }
    bar.enable_steady_tick(REDRAW);
    let result = work();
    bar.disable_steady_tick();
    bar.finish_and_clear();
    result
}
