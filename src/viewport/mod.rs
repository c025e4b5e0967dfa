//! The 3D view of the level, the actor and the shapes of one tick.
//!
//! It draws the session's [shown](Session::shown) take and tick, and not the playhead's. The figure,
//! the trail, the ghosts and the moving bodies then agree, however late an explanation is.

// A kind of shape, glyph or key that is added later must not be dropped here unseen.
#![warn(clippy::wildcard_enum_match_arm)]

mod callouts;
mod camera;
mod caption;
mod crowding;
mod cutaway;
mod diagram;
mod excerpt;
mod framing;
mod ghosts;
mod gizmo;
mod gpu;
mod grab;
mod handles;
mod inset;
mod labels;
mod legend;
mod map;
mod marks;
mod materials;
mod navigation;
mod overlay;
mod pad;
mod picking;
mod picture;
mod plates;
mod plumb;
mod ruler;
mod sketch;
mod status;
mod still;
mod swatch;
mod toolbar;
mod trail;
mod trail_colors;
mod veil;

use std::sync::Arc;

use eframe::egui::{self, Rect, Sense, Ui};
use glam::{DVec3, Vec3};
use quarterstep_sim::Layer;
use quarterstep_sim::explain::Shot;
use quarterstep_sim::import::materials::MaterialFile;

use crate::model::{Command, Session};
use crate::theme;
use camera::{Camera, Lens, Viewpoint};
pub use caption::caption_ui;
pub use excerpt::Excerpt;
pub use gpu::release as release_gpu;
pub use grab::NEAR_ENOUGH;
use labels::Labels;
use materials::MaterialFiles;
use picking::Pick;
use status::{status_ui, step_title};
pub use still::{Studio, with_studio};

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
    /// Whether it draws cast shadows and darkens corners, which is slow without a graphics card.
    pub shadows: bool,
    /// How much further aside each ghost is drawn than the last.
    fan: Vec3,
    /// Whether the input is shown as a small pad.
    pub shows_pad: bool,
    pub veil: veil::Veil,
    /// While the user is measuring.
    ruler: Option<ruler::Ruler>,
    plates: plates::Plates,
    /// Whether it stands beside the main view, and so needs no legend or status of its own.
    is_second: bool,
    /// Whether it is orthographic only because it looks along an axis, until it is turned away.
    is_on_axis: bool,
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
            shadows: true,
            fan: view.fan.into(),
            shows_pad: true,
            veil: veil::Veil::of(&view),
            ruler: None,
            plates: plates::Plates::default(),
            is_second: false,
            is_on_axis: false,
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
        Self {
            legend: self.legend.clone(),
            handles: handles::Handles::default(),
            veil: self.veil.clone(),
            ruler: None,
            plates: self.plates.clone(),
            grab: grab::Grab::default(),
            material_files: self.material_files.clone(),
            glide: None,
            ray: None,
            purpose: Purpose::Inspecting(None),
            ..*self
        }
    }

    /// A view to stand beside this one. It starts as a plan.
    pub fn second(&self) -> Self {
        let camera = Camera { yaw: 0.0, pitch: 90.0, is_orthographic: true, ..self.camera };
        Self { camera, is_second: true, is_on_axis: true, game_camera: false, ..self.copy() }
    }

    /// Takes all but the camera from the main view.
    pub fn mirror(&mut self, main: &Self) {
        self.legend.hidden.clone_from(&main.legend.hidden);
        self.veil.clone_from(&main.veil);
        self.cutaway = main.cutaway;
        self.shadows = main.shadows;
        self.fan = main.fan;
        self.materials = main.materials;
        self.material_files.clone_from(&main.material_files);
        self.handles.tool = main.handles.tool;
        self.handles.snaps = main.handles.snaps;
    }

    pub fn is_under(&self, pointer: egui::Pos2) -> bool {
        self.lens.is_some_and(|lens| lens.rect.contains(pointer))
    }

    pub fn toggle_fan(&mut self, session: &Session) {
        self.fan = if self.fan == Vec3::ZERO { ghosts::usual_fan(session) } else { Vec3::ZERO };
    }

    pub fn is_measuring(&self) -> bool {
        self.ruler.is_some()
    }

    pub fn toggle_ruler(&mut self) {
        self.ruler = if self.is_measuring() { None } else { Some(ruler::Ruler::default()) };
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
        let rect = ui.max_rect();
        let show_handles = purpose == Purpose::Editing;
        self.purpose = purpose;
        if let Some((_, share)) = &mut self.glide {
            *share += ui.input(|input| input.stable_dt) / GLIDE_SECONDS;
            self.glide.take_if(|(_, share)| *share >= 1.0);
            ui.ctx().request_repaint();
        }
        let response = ui.interact(rect, ui.scope_id().with("view"), Sense::click_and_drag());
        let name = if self.is_second { "Second view" } else { "Viewport" };
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, name));
        ui.set_clip_rect(rect);
        // While a handle or the trail is being placed, the level must hold still under the pointer.
        let is_placing = show_handles && response.dragged() || self.grab.is_pulling();
        self.track(session, !is_placing);
        self.find_material_files(session);

        self.veil.follow(session);

        let lens = self.lens(session, rect);
        let mut labels = Labels::default();
        let mut drawn = legend::Drawn::default();
        let picks = matches!(self.purpose, Purpose::Inspecting(_))
            && !response.dragged()
            && !session.is_driving()
            && !self.is_measuring();
        let picked = self.picture_ui(
            ui,
            session,
            lens,
            &mut labels,
            &mut drawn,
            response.hover_pos().filter(|_| picks),
        );
        overlay::compass(ui, &lens);
        commands.extend(overlay::clicked_axis(ui, &lens).map(Command::LookAlong));
        let mut measured = None;
        if let Some(ruler) = &mut self.ruler {
            measured = Some(ruler.ui(ui, &response, &lens, session, &self.veil, &mut labels));
            self.navigate(&response, &lens, session);
        } else if !session.is_driving()
            && !self.drags_ui(ui, &response, &lens, session, &mut labels, commands)
        {
            self.navigate(&response, &lens, session);
            pick_ui(&response, picked, session, commands);
        }
        if self.lens.replace(lens).is_some() && self.lens(session, rect) != lens {
            ui.ctx().request_repaint();
        }
        if self.is_second {
            labels.paint(ui, &lens, &[]);
            if let Some(words) = measured {
                status::say(ui, rect, &words, theme::TEXT);
            }
            return self.second_toolbar_ui(ui, commands);
        }
        let mut taken = vec![self.legend.ui(ui, session, drawn, true)];
        self.overlays_ui(ui, session, &lens, &mut taken, measured, commands);
        labels.paint(ui, &lens, &taken);
    }

    /// The handles and the trail. Returns whether one of them has the pointer.
    fn drags_ui(
        &mut self,
        ui: &Ui,
        response: &egui::Response,
        lens: &Lens,
        session: &Session,
        labels: &mut Labels,
        commands: &mut Vec<Command>,
    ) -> bool {
        let is_editing = self.purpose == Purpose::Editing;
        let handle_has_pointer = self.handles.ui(
            ui,
            response,
            (lens, &self.veil),
            (session, is_editing),
            labels,
            commands,
        );
        let shows_trail = !self.legend.hidden.contains(Layer::TRAIL.name);
        let is_inspecting = matches!(self.purpose, Purpose::Inspecting(_));
        if shows_trail && is_inspecting && (!handle_has_pointer || self.grab.is_pulling()) {
            return self.grab.ui(ui, response, lens, session, labels, commands);
        }
        self.grab.let_go(commands);
        handle_has_pointer
    }

    fn navigate(&mut self, response: &egui::Response, lens: &Lens, session: &Session) {
        if self.shot(session).is_some() {
            // Reaching for the view takes the free camera back.
            if response.dragged() {
                self.game_camera = false;
                self.follows = true;
            }
            return;
        }
        let rotation = self.camera.rotation();
        self.follows &= !navigation::navigate(&mut self.camera, response, lens);
        if self.is_on_axis && self.camera.rotation() != rotation {
            self.toggle_orthographic();
        }
    }

    /// The rest of what lies over the main view's picture, each added to `taken`. `measured` is what the ruler has to say.
    fn overlays_ui(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        lens: &Lens,
        taken: &mut Vec<Rect>,
        measured: Option<String>,
        commands: &mut Vec<Command>,
    ) {
        let is_presenting = self.purpose == Purpose::Presenting;
        if !is_presenting {
            taken.push(self.toolbar_ui(ui, session, commands));
        }
        if self.shows_pad {
            let over_compass = lens.rect.shrink(8.0).translate(egui::vec2(0.0, -60.0));
            taken.extend(pad::pad_ui(ui, over_compass, session));
        }
        let covered = self.plates.ui(ui, session, &self.legend.hidden, true, commands);
        if std::mem::replace(&mut self.ray, covered.ray) != covered.ray {
            ui.ctx().request_repaint();
        }
        taken.extend(covered.plates);
        if let Some(words) = measured {
            taken.push(status::say(ui, covered.free, &words, theme::TEXT));
        } else if !is_presenting
            || session.is_driving()
            || session.failure().is_some()
            || status::is_stalled(ui, session)
        {
            taken.extend(status_ui(ui, covered.free, session));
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
        session
            .explanation()
            .shot
            .filter(|_| self.game_camera || session.is_driving() && !self.is_second)
    }

    fn lens(&self, session: &Session, rect: Rect) -> Lens {
        let viewpoint =
            self.shot(session).map_or(self.shown_camera().viewpoint(), |shot| Viewpoint {
                eye: shot.position,
                rotation: shot.rotation,
                field_of_view: shot.field_of_view,
                least_aspect: 1.0,
                focus: shot.position.distance(session.explanation().subject.center),
                is_orthographic: false,
            });
        let (least, greatest) = session.shown().take.level().bounds();
        viewpoint
            .lens(rect, viewpoint.focus + viewpoint.eye.distance(least) + least.distance(greatest))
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
