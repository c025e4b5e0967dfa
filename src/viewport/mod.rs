//! The 3D view of the level, the actor and the shapes of one tick.
//!
//! It draws the session's [shown](Session::shown) take and tick, and not the playhead's. The figure,
//! the trail, the ghosts and the moving bodies then agree, however late an explanation is.

// A kind of shape, glyph or key that is added later must not be dropped here unseen.
#![warn(clippy::wildcard_enum_match_arm)]

mod camera;
mod caption;
mod cutaway;
mod diagram;
mod excerpt;
mod framing;
mod ghosts;
mod gizmo;
mod gpu;
mod grab;
mod handles;
mod legend;
mod map;
mod marks;
mod materials;
mod navigation;
mod overlay;
mod picking;
mod sketch;
mod status;
mod still;
mod trail;

use std::sync::Arc;

use eframe::egui::{self, Rect, Sense, Ui};
use glam::{DVec3, Vec3};
use quarterstep_sim::Layer;
use quarterstep_sim::explain::{Shape, Shot, Tone};
use quarterstep_sim::import::materials::MaterialFile;

use crate::model::{Command, Session, Tool};
use crate::theme;
use crate::widgets::command_button;
use camera::{Camera, Lens, Viewpoint};
pub use caption::caption_ui;
pub use excerpt::Excerpt;
pub use gpu::release as release_gpu;
pub use grab::NEAR_ENOUGH;
use marks::Visible;
use materials::MaterialFiles;
use overlay::Labels;
use picking::Pick;
use sketch::{Pen, Sketch};
use status::{status_ui, step_title};
pub use still::{Studio, with_studio};
use trail::Trail;

/// How long the camera takes from one stop of a tour to the next.
const GLIDE_SECONDS: f32 = 0.7;

#[derive(Clone, PartialEq)]
pub enum Purpose {
    /// With the joint that the pointer is on in the skeleton tree.
    Inspecting(Option<String>),
    Editing,
    Presenting,
}

pub struct Viewport {
    /// Whether the camera's target moves with the actor.
    pub follows: bool,
    /// Whether geometry between the camera and the actor dithers away.
    pub cutaway: bool,
    /// Whether it looks through the game's own camera.
    pub game_camera: bool,
    /// Whether meshes and rigs from files have their base colours and textures.
    pub materials: bool,
    material_files: MaterialFiles,
    pub handles: handles::Handles,
    grab: grab::Grab,
    camera: Camera,
    /// The camera that it is easing away from, and how far it has got.
    glide: Option<(Camera, f32)>,
    /// The level's origin when the camera was last placed.
    origin: DVec3,
    legend: legend::Legend,
    /// The lens of the last frame.
    lens: Option<Lens>,
    /// The ray of the cell of a 2D view that the pointer was on in the last frame.
    ray: Option<(Vec3, Vec3)>,
    purpose: Purpose,
}

impl Viewport {
    pub fn new(session: &Session) -> Self {
        let view = session.view();
        Self {
            follows: view.target.is_none(),
            cutaway: true,
            materials: view.materials,
            material_files: MaterialFiles::default(),
            camera: framing::own_camera(session),
            glide: None,
            game_camera: view.game_camera,
            origin: session.shown().take.level().origin(),
            legend: legend::Legend::new(session.scene().system(), &view),
            handles: handles::Handles::default(),
            grab: grab::Grab::default(),
            lens: None,
            ray: None,
            purpose: Purpose::Inspecting(None),
        }
    }

    /// The same camera and layers, for a film.
    pub fn copy(&self) -> Self {
        let (legend, handles) = (self.legend.clone(), handles::Handles::default());
        Self {
            legend,
            handles,
            grab: grab::Grab::default(),
            material_files: self.material_files.clone(),
            glide: None,
            ray: None,
            purpose: Purpose::Inspecting(None),
            ..*self
        }
    }

    /// The files whose materials the last frame needed. It draws those that have been read.
    pub fn material_files(&self) -> &[Arc<MaterialFile>] {
        self.material_files.all()
    }

    fn find_material_files(&mut self, session: &Session) {
        if self.materials {
            self.material_files.update(session);
        } else {
            self.material_files = MaterialFiles::default();
        }
    }

    fn shown_camera(&self) -> Camera {
        self.glide.map_or(self.camera, |(from, share)| {
            from.towards(self.camera, share * share * (3.0 - 2.0 * share))
        })
    }

    /// Where a point of the level was on the screen in the last frame.
    #[cfg(test)]
    pub fn on_screen(&self, point: Vec3) -> Option<egui::Pos2> {
        self.lens?.project(point)
    }

    #[cfg(test)]
    pub fn arm_length(&self, at: Vec3) -> Option<f32> {
        Some(gizmo::SIZE * self.lens?.metres_per_point(at))
    }

    #[cfg(test)]
    pub fn marked_ray(&self) -> Option<(Vec3, Vec3)> {
        self.ray
    }

    pub fn ui(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        purpose: Purpose,
        commands: &mut Vec<Command>,
    ) {
        let (rect, show_handles) = (ui.max_rect(), purpose == Purpose::Editing);
        self.purpose = purpose;
        if let Some((_, share)) = &mut self.glide {
            *share += ui.input(|input| input.stable_dt) / GLIDE_SECONDS;
            self.glide.take_if(|(_, share)| *share >= 1.0);
            ui.ctx().request_repaint();
        }
        let response = ui.interact(rect, ui.scope_id().with("view"), Sense::click_and_drag());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Viewport"));
        ui.set_clip_rect(rect);
        // While a handle or the trail is being placed, the level must hold still under the pointer.
        let is_placing = show_handles && response.dragged() || self.grab.is_pulling();
        self.track(session, !is_placing);
        self.find_material_files(session);

        let lens = self.lens(session, rect);
        let mut labels = Labels::default();
        let picks = matches!(self.purpose, Purpose::Inspecting(_))
            && !response.dragged()
            && !session.is_driving();
        let picked =
            self.picture_ui(ui, session, lens, &mut labels, response.hover_pos().filter(|_| picks));
        overlay::compass(ui, &lens);
        let handle_has_pointer = !session.is_driving()
            && self.handles.ui(
                ui,
                &response,
                &lens,
                (session, show_handles),
                &mut labels,
                commands,
            );
        let shows_trail = !self.legend.hidden.contains(Layer::TRAIL.name);
        let is_inspecting = matches!(self.purpose, Purpose::Inspecting(_)) && !session.is_driving();
        let mut trail_has_pointer = false;
        if shows_trail && is_inspecting && (!handle_has_pointer || self.grab.is_pulling()) {
            trail_has_pointer = self.grab.ui(ui, &response, &lens, session, &mut labels, commands);
        } else {
            self.grab.let_go(commands);
        }
        if !handle_has_pointer && !trail_has_pointer && !session.is_driving() {
            if self.shot(session).is_none() {
                self.follows &= !navigation::navigate(&mut self.camera, &response, &lens);
            } else if response.dragged() {
                // Reaching for the view takes the free camera back.
                (self.game_camera, self.follows) = (false, true);
            }
            pick_ui(&response, picked, session, commands);
        }
        if self.lens.replace(lens).is_some() && self.lens(session, rect) != lens {
            ui.ctx().request_repaint();
        }

        let plates = diagram::diagrams_ui(ui, session, &self.legend.hidden, commands);
        if std::mem::replace(&mut self.ray, plates.ray) != plates.ray {
            ui.ctx().request_repaint();
        }
        labels.paint(ui, &lens, self.legend.ui(ui, session, true), &plates.covered);
        let is_presenting = self.purpose == Purpose::Presenting;
        if !is_presenting {
            self.toolbar_ui(ui, session, commands);
        }
        if !is_presenting
            || session.is_driving()
            || session.failure().is_some()
            || status::is_stalled(ui, session)
        {
            status_ui(ui, plates.free, session);
        }
    }

    /// Keeps the camera with the actor and with the level's origin.
    fn track(&mut self, session: &Session, may_follow: bool) {
        let origin = session.shown().take.level().origin();
        self.camera.target += (std::mem::replace(&mut self.origin, origin) - origin).as_vec3();
        // A drive can end anywhere, and the actor should still be in view when it does.
        self.follows |= session.is_driving();
        if self.follows && may_follow {
            self.camera.target = session.explanation().subject.center;
        }
    }

    /// The game's camera, if that is what is being looked through.
    fn shot(&self, session: &Session) -> Option<Shot> {
        session.explanation().shot.filter(|_| self.game_camera || session.is_driving())
    }

    fn lens(&self, session: &Session, rect: Rect) -> Lens {
        let viewpoint =
            self.shot(session).map_or(self.shown_camera().viewpoint(), |shot| Viewpoint {
                eye: shot.position,
                rotation: shot.rotation,
                field_of_view: shot.field_of_view,
                focus: shot.position.distance(session.explanation().subject.center),
            });
        let (least, greatest) = session.shown().take.level().bounds();
        viewpoint
            .lens(rect, viewpoint.focus + viewpoint.eye.distance(least) + least.distance(greatest))
    }

    /// Draws the scene, and returns what is under `pointer`.
    fn picture_ui(
        &self,
        ui: &Ui,
        session: &Session,
        lens: Lens,
        labels: &mut Labels,
        pointer: Option<egui::Pos2>,
    ) -> Option<Pick> {
        let (take, tick, explanation) =
            (&session.shown().take, session.shown().tick, session.explanation());
        let mut sketch = Sketch::recycled(lens);
        let with_trails = !self.legend.hidden.contains(Layer::TRAIL.name);
        let trail =
            if with_trails { Trail::of(session, session.shown()) } else { Trail::default() };
        ghosts::draw(session, with_trails, &mut sketch, labels);
        trail.draw(&mut sketch, session.shown(), theme::color(Layer::TRAIL.tone));
        let shot = self.shot(session);
        let own_body = shot.and_then(|shot| shot.layer);
        let mut pickable = Vec::new();
        Visible::new(explanation, session.step(), &self.legend.hidden, own_body).for_each(
            |mark, pen| {
                if let Shape::Label(at, text) = &mark.shape {
                    labels.add(*at, text, theme::color(mark.tone));
                } else if let Shape::Skin(skin) = &mark.shape
                    && self.materials
                    // Any other tone was chosen by the system, and means something.
                    && matches!(mark.tone, Tone::Paint(_))
                {
                    sketch.coated_skin(skin, pen);
                } else {
                    sketch.shape(&mark.shape, pen);
                }
                pickable.extend(pointer.map(|_| mark));
            },
        );
        if let Some((from, to)) = self.ray {
            let pen = Pen { on_top: true, ..Pen::new(egui::Color32::WHITE, 1.0, 2.4) };
            [Shape::Line(from, to), Shape::Point(to)].iter().for_each(|it| sketch.shape(it, pen));
        }
        if let Some(key) = session.selection().filter(|_| self.purpose == Purpose::Editing) {
            for [from, to] in take.level().outline(key, take.level_time(tick)) {
                sketch.shape(&Shape::Line(from, to), Pen::new(theme::SELECTION, 1.0, 2.0));
            }
        }
        let is_pointed = |name: &String| matches!(&self.purpose, Purpose::Inspecting(Some(joint)) if joint == name);
        for (name, at) in explanation.joints.iter().filter(|it| is_pointed(&it.0)) {
            let pen = Pen { on_top: true, ..Pen::new(theme::color(Tone::Orange), 1.0, 6.0) };
            sketch.shape(&Shape::Point(*at), pen);
            labels.add(*at, name, theme::color(Tone::Orange));
        }
        let (level, level_time) = (take.level().clone(), take.level_time(tick));
        let cutaway = self.cutaway.then(|| {
            shot.map_or_else(
                || cutaway::hole(&level, level_time, explanation.subject, lens.eye),
                |shot| shot.dither,
            )
        });
        let read_materials = self.material_files.ready_in_level();
        let subject = explanation.subject;
        gpu::paint(ui, gpu::Frame { sketch, level, level_time, subject, cutaway, read_materials });
        picking::actor(&lens, pointer?, explanation)
            .or_else(|| picking::pick(&lens, pointer?, pickable.into_iter(), &trail.points))
    }

    fn toolbar_ui(&self, ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
        let corner = egui::UiBuilder::new().max_rect(ui.max_rect().shrink(8.0));
        let mut ui = ui.new_child(corner);
        ui.horizontal(|ui| {
            command_button(
                ui,
                Command::ToggleFollow,
                self.follows,
                "Keep the actor in the middle.",
                commands,
            );
            let doc = "Dither away whatever is between the camera and the actor.";
            command_button(ui, Command::ToggleCutaway, self.cutaway, doc, commands);
            command_button(ui, Command::FrameActor, false, "Move in close.", commands);
            if session.explanation().shot.is_some() {
                let doc = "Look through the camera that the system simulates.";
                command_button(ui, Command::ToggleGameCamera, self.game_camera, doc, commands);
            }
            if self.materials {
                let doc = "Show base colours and textures.";
                command_button(ui, Command::ToggleMaterials, true, doc, commands);
            }
        });
        if self.purpose == Purpose::Editing {
            ui.horizontal(|ui| self.tools_ui(ui, commands));
        }
        if self.materials {
            self.material_files.news_ui(&mut ui);
        }
    }

    fn tools_ui(&self, ui: &mut Ui, commands: &mut Vec<Command>) {
        for (tool, doc) in [
            (Tool::Move, "Drag an arm, or the middle to slide it level."),
            (Tool::Turn, "Drag a ring."),
            (Tool::Scale, "Drag an arm, or the middle for all three."),
            (Tool::Place, "Click a surface to put the selection there."),
        ] {
            command_button(ui, Command::UseTool(tool), self.handles.tool == tool, doc, commands);
        }
        ui.add_space(6.0);
        let doc =
            format!("To {} m and {}°. Holding Ctrl does the opposite.", gizmo::GRID, gizmo::ANGLE);
        command_button(ui, Command::ToggleSnap, self.handles.snaps, &doc, commands);
    }
}

fn pick_ui(
    response: &egui::Response,
    picked: Option<Pick>,
    session: &Session,
    commands: &mut Vec<Command>,
) {
    if response.clicked() {
        commands.push(match picked {
            Some(Pick::Tick(tick)) => Command::Seek(tick),
            Some(Pick::Step(step)) => Command::SelectStep(Some(step)),
            Some(Pick::Actor(actor)) => Command::Focus(actor),
            None => Command::SelectStep(None),
        });
    }
    let text = match picked.filter(|_| !session.transport.playing) {
        Some(Pick::Step(step)) => step_title(session, step),
        Some(Pick::Tick(tick)) if session.can_pull() => {
            format!("Tick {tick}. Drag it to where it should be.")
        }
        Some(Pick::Tick(tick)) => format!("Tick {tick}"),
        Some(Pick::Actor(actor)) => format!("Explain {}", session.explanation().actors[actor].name),
        None => return,
    };
    response.clone().on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text_at_pointer(text);
}
