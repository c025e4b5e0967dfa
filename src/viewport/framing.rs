//! Places the camera, and stores its place in the scene.

use glam::DVec3;
use quarterstep_sim::Edit;
use serde_json::{Value, json};

use super::camera::{Camera, MAX_PITCH};
use super::legend::Legend;
use super::veil::Veil;
use super::{Viewport, gizmo};
use crate::model::Session;

pub(super) fn own_camera(session: &Session) -> Camera {
    let (view, origin) = (session.view(), session.shown().take.level().origin());
    let target = view
        .target
        .map_or(session.explanation().subject.center, |t| (DVec3::from(t) - origin).as_vec3());
    Camera {
        target,
        yaw: view.yaw,
        pitch: view.pitch,
        distance: view.distance,
        is_orthographic: view.orthographic,
    }
}

impl Viewport {
    pub fn reset_camera(&mut self, session: &Session) {
        (self.camera, self.follows) = (own_camera(session), session.view().target.is_none());
        self.game_camera = session.view().game_camera;
        self.is_on_axis = false;
        self.veil.section = Veil::of(&session.view()).section;
    }

    /// Takes the layers of the session's stop, and eases over to its camera.
    pub fn show_stop(&mut self, session: &Session) {
        self.glide = Some((self.shown_camera(), 0.0));
        self.legend = Legend::new(session.scene().system(), &session.view());
        self.reset_camera(session);
    }

    /// Eases round to look from the positive end of an axis or, if it does already, from the other.
    pub fn look_along(&mut self, axis: usize) {
        let ends =
            [[(90.0, 0.0), (-90.0, 0.0)], [(0.0, 90.0), (0.0, -90.0)], [(0.0, 0.0), (180.0, 0.0)]];
        let [near, far] = ends[axis];
        let (yaw, pitch) = if (self.camera.yaw, self.camera.pitch) == near { far } else { near };
        self.glide = Some((self.shown_camera(), 0.0));
        self.is_on_axis |= !self.camera.is_orthographic;
        self.camera = Camera { yaw, pitch, is_orthographic: true, ..self.camera };
        self.game_camera = false;
    }

    pub fn toggle_orthographic(&mut self) {
        self.camera.is_orthographic ^= true;
        self.is_on_axis = false;
        self.game_camera = false;
    }

    pub fn frame_actor(&mut self, session: &Session) {
        let subject = session.explanation().subject;
        self.camera.frame(subject.center, 2.4 * subject.radius);
        self.game_camera = false;
    }

    pub fn frame_level(&mut self, session: &Session) {
        let (least, greatest) = session.shown().take.level().bounds();
        self.camera.frame(least.midpoint(greatest), 0.5 * least.distance(greatest));
        (self.follows, self.game_camera) = (false, false);
    }

    /// Returns false if nothing that has a place is selected.
    pub fn frame_selection(&mut self, session: &Session) -> bool {
        let (level, Some(key)) = (session.shown().take.level(), session.selection()) else {
            return false;
        };
        let handles = session.scene().handles(session.explanation()).into_iter();
        let own = handles.filter(|it| it.object == key || it.key == it.object && it.owner == key);
        let outline = level
            .outline(key, session.shown().take.level_time(session.shown().tick))
            .into_iter()
            .flatten();
        let points = own.map(|it| (it.position - level.origin()).as_vec3()).chain(outline);
        let bounds = points.map(|it| (it, it)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let Some((least, greatest)) = bounds else { return false };
        self.camera.frame(least.midpoint(greatest), (0.6 * least.distance(greatest)).max(3.0));
        (self.follows, self.game_camera) = (false, false);
        true
    }

    /// Where a new object goes: in view, on the grid, and clear of what the camera looks at.
    pub fn free_spot(&self, session: &Session) -> DVec3 {
        let aside = self.camera.rotation() * glam::Vec3::X * 0.25 * self.camera.distance;
        let spot = session.shown().take.level().origin() + (self.camera.target + aside).as_dvec3();
        (spot / gizmo::GRID).round() * gizmo::GRID
    }

    /// The camera, and the layers that are not as `usual` has them, as keys of a view.
    fn as_keys(&self, session: &Session, usual: &quarterstep_sim::View) -> Value {
        let round = |number: f32| (f64::from(number) * 100.0).round() / 100.0;
        let target = session.shown().take.level().origin() + self.camera.target.as_dvec3();
        let target = (!self.follows).then(|| (target * 100.0).round() / 100.0);
        let Camera { yaw, pitch, distance, is_orthographic, .. } = self.camera;
        let (hidden, usually) =
            (&self.legend.hidden, Legend::new(session.scene().system(), usual).hidden);
        let [show, hide] = [usually.difference(hidden), hidden.difference(&usually)]
            .map(|layers| Some(layers.collect::<Vec<_>>()).filter(|it| !it.is_empty()));
        let focus = Some(session.explanation().focus).filter(|&it| it != usual.focus);
        json!({
            "yaw": round(yaw), "pitch": round(pitch.clamp(-MAX_PITCH, MAX_PITCH)), "distance": round(distance.clamp(0.2, 1e4)),
            "target": target, "game_camera": (self.game_camera != usual.game_camera).then_some(self.game_camera),
            "focus": focus, "show": show, "hide": hide,
            "orthographic": (is_orthographic != usual.orthographic).then_some(is_orthographic),
        })
    }

    /// The edit that makes this the scene's own view.
    pub fn store_view(&self, session: &Session) -> Edit {
        let mut keys = self.as_keys(session, &Default::default());
        keys["materials"] = self.materials.then_some(true).into();
        keys["section"] = self.veil.section.map(|it| (it.at * 100.0).round() / 100.0).into();
        keys["section_axis"] = self.veil.section.map(|it| it.axis).filter(|&axis| axis != 1).into();
        let unset = keys.as_object().into_iter().flatten().filter(|(_, value)| value.is_null());
        let removed: Vec<_> = unset.map(|(key, _)| Edit::remove(&format!("view.{key}"))).collect();
        Edit::all(removed.into_iter().chain([Edit::set("view", keys)]))
    }

    /// This view, as a bookmark's.
    pub fn as_stop_view(&self, session: &Session) -> Value {
        let mut keys = self.as_keys(session, session.scene().view());
        keys["follow"] = self.follows.then_some(true).into();
        keys
    }
}
