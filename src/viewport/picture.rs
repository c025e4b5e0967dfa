//! Puts together all that is drawn in 3D.

use eframe::egui::{self, Ui};
use quarterstep_sim::Layer;
use quarterstep_sim::explain::{Mark, Shape, Tone};

use super::camera::Lens;
use super::labels::Labels;
use super::legend::Drawn;
use super::marks::Visible;
use super::picking::{self, Pick};
use super::sketch::{Pen, Sketch};
use super::trail::Trail;
use super::trail_colors::TrailColors;
use super::{Purpose, Viewport, callouts, cutaway, ghosts, gpu, plumb};
use crate::model::Session;
use crate::theme;

impl Viewport {
    /// Draws the scene, and returns what is under `pointer`.
    pub(super) fn picture_ui(
        &self,
        ui: &Ui,
        session: &Session,
        lens: Lens,
        labels: &mut Labels,
        drawn: &mut Drawn,
        pointer: Option<egui::Pos2>,
    ) -> Option<Pick> {
        let explanation = session.explanation();
        let mut sketch = Sketch::recycled(lens);
        let trail = self.draw_take(session, &mut sketch, labels);
        let marks = self.draw_marks(session, &mut sketch, labels, drawn, pointer.is_some());
        self.draw_highlights(session, &mut sketch, labels);
        labels.keep_clear_of(&sketch);
        gpu::paint(ui, self.frame(session, sketch));
        picking::actor(&lens, pointer?, explanation)
            .or_else(|| picking::pick(&lens, pointer?, marks.into_iter(), &trail.points))
    }

    /// The layer that pictures the camera which is being looked through.
    fn own_body(&self, session: &Session) -> Option<&'static str> {
        self.shot(session)?.layer
    }

    /// What is of the whole take, and not of one tick. Returns the trail, if it is shown.
    fn draw_take<'a>(
        &self,
        session: &'a Session,
        sketch: &mut Sketch,
        labels: &mut Labels,
    ) -> Trail<'a> {
        let shown = session.shown();
        let subject = shown.explanation.subject;
        let with_trails = !self.legend.hidden.contains(Layer::TRAIL.name);
        ghosts::draw(session, self.fan, with_trails, sketch, labels);
        if self.shot(session).is_none() {
            plumb::draw(session, subject, theme::TEXT, sketch);
        }
        // A callout is about the take as it was played, and would be in the way of other work.
        if !session.is_driving() && session.step().is_none() && self.purpose != Purpose::Editing {
            let own = shown.take.callouts(None, shown.tick);
            callouts::draw_callouts(&own, shown.take.level().origin(), theme::TEXT, sketch, labels);
        }
        if !with_trails {
            return Trail::default();
        }
        let trail = Trail::of(session, shown);
        let colors = TrailColors::of(session);
        trail.draw(sketch, shown, &colors);
        trail.draw_dots(sketch, shown, &colors);
        ghosts::draw_poses(session, sketch);
        callouts::draw_findings(session, sketch);
        trail
    }

    /// The tick's own shapes. Returns them, if they are to be picked among.
    fn draw_marks<'a>(
        &'a self,
        session: &'a Session,
        sketch: &mut Sketch,
        labels: &mut Labels,
        drawn: &mut Drawn,
        picks: bool,
    ) -> Vec<&'a Mark> {
        let explanation = session.explanation();
        let hidden = &self.legend.hidden;
        let mut visible = Visible::new(explanation, session.step(), hidden, self.own_body(session));
        if let Some(changes) =
            session.step_changes().filter(|_| self.purpose != Purpose::Presenting)
        {
            visible =
                visible.picking_out(explanation, changes.salient().iter().filter_map(|it| it.step));
            ghosts::draw_steps_before(changes, hidden, sketch);
        }
        let mut pickable = Vec::new();
        visible.for_each(|mark, pen| {
            drawn.add(mark);
            if let Shape::Label(at, text) = &mark.shape {
                labels.add(*at, text, theme::color(mark.tone));
            } else if let Shape::Skin(skin) = &mark.shape
                && self.materials
                // Any other tone was chosen by the system, and means something.
                && matches!(mark.tone, Tone::Paint(_))
            {
                sketch.coated_skin(skin, pen);
            } else if mark.layer == Layer::FIGURE.name {
                sketch.figure_shape(&mark.shape, pen);
            } else {
                sketch.shape(&mark.shape, pen);
            }
            if picks {
                pickable.push(mark);
            }
        });
        pickable
    }

    /// What the user has selected, or is pointing at in a panel.
    fn draw_highlights(&self, session: &Session, sketch: &mut Sketch, labels: &mut Labels) {
        let shown = session.shown();
        if let Some((from, to)) = self.ray {
            let pen = Pen { on_top: true, ..Pen::new(egui::Color32::WHITE, 1.0, 2.4) };
            [Shape::Line(from, to), Shape::Point(to)].iter().for_each(|it| sketch.shape(it, pen));
        }
        if let Some(key) = session.selection().filter(|_| self.purpose == Purpose::Editing) {
            for [from, to] in shown.take.level().outline(key, shown.take.level_time(shown.tick)) {
                sketch.shape(&Shape::Line(from, to), Pen::new(theme::SELECTION, 1.0, 2.0));
            }
        }
        let Purpose::Inspecting(Some(pointed)) = &self.purpose else { return };
        for (name, at) in shown.explanation.joints.iter().filter(|it| it.0 == *pointed) {
            let pen = Pen { on_top: true, ..Pen::new(theme::color(Tone::Orange), 1.0, 6.0) };
            sketch.shape(&Shape::Point(*at), pen);
            labels.add(*at, name, theme::color(Tone::Orange));
        }
    }

    fn frame(&self, session: &Session, sketch: Sketch) -> gpu::Frame {
        let shown = session.shown();
        let level = shown.take.level().clone();
        let level_time = shown.take.level_time(shown.tick);
        let subject = shown.explanation.subject;
        let shot = self.shot(session);
        let cutaway = match shot {
            _ if !self.cutaway => None,
            Some(shot) => Some(shot.dither),
            None => Some(cutaway::hole(&level, level_time, subject, &sketch.lens)),
        };
        gpu::Frame {
            section: self.veil.plane(session, &sketch.lens),
            sketch,
            level,
            level_time,
            subject,
            cutaway,
            is_game_camera: shot.is_some(),
            has_shadows: self.shadows,
            read_materials: self.material_files.ready_in_level(),
            hidden: self.veil.hidden.clone(),
            view: usize::from(self.is_second),
        }
    }
}
