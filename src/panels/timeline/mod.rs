//! The transport, and below it the ruler, the bands and the plots, which share one axis.

mod axis;
mod controls;
mod curve;
mod keys;
mod lanes;
mod plots;

use eframe::egui::{self, PointerButton, Rect, Sense, Stroke, Ui, pos2};
use quarterstep_sim::Channel;

use crate::model::{Command, Session};
use crate::theme;
use axis::Axis;
pub use controls::speed_ui;

/// The width of the names to the left of the lanes.
const GUTTER: f32 = 150.0;
const CONTROLS_HEIGHT: f32 = 36.0;
const RULER_HEIGHT: f32 = 22.0;
const BAND_HEIGHT: f32 = 15.0;
const LEAST_PLOT_HEIGHT: f32 = 36.0;
const GAP: f32 = 2.0;

pub struct Timeline {
    /// The first and last tick in view, unless the whole take is.
    zoom: Option<(f64, f64)>,
    plotted: Vec<String>,
    /// The plots that takes have called for so far. One that the user has closed stays closed.
    offered: Vec<String>,
    last_playhead: usize,
    /// The actor whose channels the plots last followed.
    last_focus: usize,
}

/// The first is always drawn, and the others if they have anything to show.
fn bands(session: &Session) -> Vec<&Channel> {
    let mut bands = Vec::new();
    for name in session.take().bands() {
        let Some(channel) = session.take().channel(&session.of_focus(&name, 0)) else { continue };
        let column = &channel.columns[0];
        if bands.is_empty() || column.varies() || !column.gaps().is_empty() {
            bands.push(channel);
        }
    }
    bands
}

impl Timeline {
    pub fn new(session: &Session) -> Self {
        let plots = session.take().plots();
        let are_the_scenes = session.scene().view().plots.is_some();
        Self {
            zoom: None,
            plotted: plots.clone(),
            offered: plots,
            last_playhead: 0,
            last_focus: if are_the_scenes { session.explanation().focus } else { 0 },
        }
    }

    /// Keeps the plots up with the actor in focus, and with channels that begin late.
    pub fn follow(&mut self, session: &Session) {
        self.follow_focus(session);
        let of_steps = session.tracing.names().map(str::to_owned);
        for name in session.take().plots().into_iter().chain(of_steps) {
            if self.offered.contains(&name) {
                continue;
            }
            let followed = session.of_focus(&name, 0);
            if !self.plotted.contains(&followed) {
                self.plotted.push(followed);
            }
            self.offered.push(name);
        }
    }

    pub fn least_height(&self, session: &Session) -> f32 {
        let has_input = session.why_no_input().is_none();
        let lanes = (bands(session).len() + usize::from(has_input)) as f32 * (BAND_HEIGHT + GAP);
        CONTROLS_HEIGHT
            + RULER_HEIGHT
            + lanes
            + self.plotted.len().min(6) as f32 * (LEAST_PLOT_HEIGHT + GAP)
    }

    pub fn ui(&mut self, ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
        ui.add_space(3.0);
        controls::controls_ui(ui, session, &mut self.plotted, commands);
        let (whole, _) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
        let track = Rect::from_min_max(pos2(whole.left() + GUTTER, whole.top()), whole.max);
        let axis = self.axis(session, track);

        let mut top = whole.top();
        let mut next_lane = |height: f32| {
            top += height + GAP;
            Rect::from_x_y_ranges(whole.x_range(), top - height - GAP..=top - GAP)
        };
        let ruler = next_lane(RULER_HEIGHT);
        lanes::ruler_ui(ui, ruler, &axis, session);
        for channel in bands(session) {
            lanes::band_ui(ui, next_lane(BAND_HEIGHT), &axis, channel, session);
        }
        let input = session.why_no_input().is_none().then(|| next_lane(BAND_HEIGHT));
        if let Some(input) = input {
            lanes::input_ui(ui, input, &axis, session.take());
        }

        let room = whole.bottom() - next_lane(-GAP).top();
        let height = (room / self.plotted.len().max(1) as f32 - GAP).max(8.0);
        let is_closed =
            |name: &mut String| plots::plot_ui(ui, next_lane(height), &axis, name, session);
        for name in self.plotted.extract_if(.., is_closed) {
            if session.tracing.names().any(|own| own == name) {
                self.offered.retain(|own| *own != name);
                commands.push(Command::ForgetPlot(name));
            }
        }

        let response = ui.interact(track, ui.scope_id().with("scrub"), Sense::click_and_drag());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Timeline"));
        self.navigate(ui, &response, &axis, session, commands);
        lanes::markers_ui(ui, ruler, &axis, session, commands);
        playhead_ui(ui, track, &axis, session.tick());
        if let Some(input) = input {
            keys::keys_ui(ui, input, &axis, session, commands);
        }
    }

    fn follow_focus(&mut self, session: &Session) {
        let owner = std::mem::replace(&mut self.last_focus, session.explanation().focus);
        for index in 0..self.plotted.len() {
            let followed = session.of_focus(&self.plotted[index], owner);
            if !self.plotted.contains(&followed) {
                self.plotted[index] = followed;
            }
        }
    }

    fn axis(&mut self, session: &Session, track: Rect) -> Axis {
        let (tick, last) = (session.tick() as f64, session.last_tick().max(1) as f64);
        let (mut first, mut span) =
            self.zoom.map_or((0.0, last), |(first, end)| (first, end - first));
        // The view turns the page to keep up with the playhead, but can be panned away from it.
        let moved = std::mem::replace(&mut self.last_playhead, session.tick()) != session.tick();
        if moved && !(first..=first + span).contains(&tick) {
            first = tick - if tick < first { 0.9 } else { 0.1 } * span;
        }
        span = span.min(last);
        first = first.clamp(0.0, last - span);
        self.zoom = (span < last).then_some((first, first + span));
        Axis { first, span, x: track.x_range() }
    }

    fn navigate(
        &mut self,
        ui: &Ui,
        response: &egui::Response,
        axis: &Axis,
        session: &Session,
        commands: &mut Vec<Command>,
    ) {
        if response.double_clicked() {
            self.zoom = None;
        } else if response.dragged_by(PointerButton::Secondary)
            || response.dragged_by(PointerButton::Middle)
        {
            self.zoom = Some(axis.panned(response.drag_delta().x));
        } else if let Some(pointer) = response.interact_pointer_pos() {
            let tick = axis.tick_at(axis.x.clamp(pointer.x)).round() as usize;
            let scrubs = response.clicked() || ui.input(|input| input.pointer.primary_down());
            if scrubs && (tick != session.tick() || session.transport.playing) {
                commands.push(Command::Seek(tick));
            }
        } else if let Some(pointer) = response.hover_pos() {
            let (scroll, pinch) = ui.input(|input| (input.smooth_scroll_delta, input.zoom_delta()));
            if scroll.y != 0.0 || pinch != 1.0 {
                self.zoom = Some(axis.zoomed(pointer.x, (-0.004 * scroll.y).exp() / pinch));
            } else if scroll.x != 0.0 {
                self.zoom = Some(axis.panned(scroll.x));
            }
        }
    }
}

fn playhead_ui(ui: &Ui, track: Rect, axis: &Axis, tick: usize) {
    let x = axis.x_of(tick as f64);
    if track.x_range().expand(0.5).contains(x) {
        ui.painter().vline(x, track.y_range(), Stroke::new(1.5, theme::strong_text()));
        let head = vec![
            pos2(x - 5.0, track.top()),
            pos2(x + 5.0, track.top()),
            pos2(x, track.top() + 7.0),
        ];
        ui.painter().add(egui::Shape::convex_polygon(head, theme::text(), Stroke::NONE));
    }
}
