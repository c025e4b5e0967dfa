//! The legend, whose rows are also the switches of the layers.

use std::collections::{BTreeMap, BTreeSet};

use eframe::egui::{self, Align2, Rect, Sense, Ui, vec2};
use quarterstep_sim::explain::{Mark, Tone};
use quarterstep_sim::{Layer, SystemInfo, View};

use super::swatch::{Form, Swatch};
use super::trail::Trail;
use super::trail_colors::TrailColors;
use crate::model::Session;
use crate::theme;
use crate::widgets::{Icon, clipped_text};

const WIDTH: f32 = 160.0;
const ROW_HEIGHT: f32 = 16.0;

struct Row {
    title: String,
    swatch: Swatch,
    /// The layer that a click on it shows or hides.
    layer: Option<&'static Layer>,
}

/// What each layer has drawn in one frame.
#[derive(Default)]
pub struct Drawn(Vec<(&'static str, Swatch)>);

impl Drawn {
    #[inline]
    pub fn add(&mut self, mark: &Mark) {
        // Comparing addresses is much faster, and a name that gets in twice does no harm.
        let known = self.0.iter().rposition(|(layer, _)| std::ptr::eq(*layer, mark.layer));
        let index = known.unwrap_or(self.0.len());
        if known.is_none() {
            self.0.push((mark.layer, Swatch::default()));
        }
        self.0[index].1.add(mark);
    }
}

#[derive(Clone)]
pub struct Legend {
    pub hidden: BTreeSet<&'static str>,
    /// Those that the user has clicked. Their rows stay, so that they can be clicked again.
    switched: BTreeSet<&'static str>,
    /// What each layer has drawn. During playback they add up, or the rows would flicker.
    drawn: BTreeMap<&'static str, Swatch>,
    lists_all: bool,
}

impl Legend {
    pub fn new(system: &SystemInfo, view: &View) -> Self {
        let listed = |list: &[String], name| list.iter().any(|listed| listed == name);
        let layers = system.layers.iter();
        let hidden = layers
            .filter(|l| listed(&view.hide, l.name) || !l.shown && !listed(&view.show, l.name));
        Self {
            hidden: hidden.map(|layer| layer.name).collect(),
            switched: BTreeSet::new(),
            drawn: BTreeMap::new(),
            lists_all: false,
        }
    }

    fn note_what_is_drawn(&mut self, Drawn(fresh): Drawn, is_moving: bool) {
        if !is_moving {
            self.drawn.clear();
        }
        for (layer, swatch) in fresh {
            let known = self.drawn.entry(layer).or_default();
            if known.colors.is_empty() || swatch.form > known.form {
                *known = swatch;
            }
        }
    }

    fn rows(&self, session: &Session, is_interactive: bool) -> Vec<Row> {
        let mut rows = Vec::new();
        let plain = |title: String, form, colors| Row {
            title,
            swatch: Swatch::new(form, colors),
            layer: None,
        };
        for layer in session.scene().system().layers {
            let is_shown = !self.hidden.contains(layer.name);
            let mut title = layer.title.to_owned();
            let mut swatch = self.drawn.get(layer.name).cloned();
            let mut key = Vec::new();
            if layer.name == Layer::TRAIL.name && is_shown {
                let colors = TrailColors::of(session);
                title = colors
                    .title()
                    .unwrap_or(format!("Trail: dots {} s apart", Trail::beat(session.shown())));
                swatch = Some(Swatch::new(Form::Trail, vec![theme::TRAIL]));
                key = colors.key();
            }
            // A 2D view has its own title and key, so only its switch is wanted here.
            let has_diagram =
                is_shown && session.explanation().diagrams.iter().any(|it| it.layer == layer.name);
            if is_interactive
                && (self.lists_all || has_diagram || self.switched.contains(layer.name))
            {
                swatch.get_or_insert(Swatch::new(Form::Outline, vec![theme::DIM_TEXT]));
            }
            rows.extend(swatch.map(|swatch| Row { title, swatch, layer: Some(layer) }));
            rows.extend(
                key.into_iter()
                    .map(|(name, colors)| plain(format!("  {name}"), Form::Line, colors)),
            );
        }
        if !session.poses().is_empty() && !self.hidden.contains(Layer::TRAIL.name) {
            rows.push(plain(
                "At other times".to_owned(),
                Form::Solid,
                vec![theme::TRAIL.gamma_multiply(0.55)],
            ));
        }
        for (ghost, _) in session.ghosts.visible() {
            rows.push(plain(
                ghost.variant.name.clone(),
                Form::Trail,
                vec![theme::color(ghost.tone)],
            ));
        }
        if !session.shown().take.findings().is_empty() && !self.hidden.contains(Layer::TRAIL.name) {
            rows.push(plain(
                "A finding begins".to_owned(),
                Form::Dot,
                vec![theme::color(Tone::Red)],
            ));
        }
        rows
    }

    /// Returns the area that it covers.
    pub fn ui(&mut self, ui: &Ui, session: &Session, drawn: Drawn, is_interactive: bool) -> Rect {
        let is_scrubbed = ui.input(|input| input.pointer.any_down());
        self.note_what_is_drawn(drawn, !is_interactive || session.transport.playing || is_scrubbed);
        let rows = self.rows(session, is_interactive);
        let size =
            vec2(WIDTH, ROW_HEIGHT * (rows.len() + usize::from(is_interactive)) as f32 + 8.0);
        let plate = Align2::RIGHT_TOP.align_size_within_rect(size, ui.max_rect().shrink(8.0));
        ui.painter().rect_filled(plate, 4.0, theme::OVERLAY);
        let mut rect =
            Rect::from_min_size(plate.min + vec2(4.0, 4.0), vec2(WIDTH - 8.0, ROW_HEIGHT));
        if is_interactive {
            self.heading_ui(ui, rect);
            rect = rect.translate(vec2(0.0, ROW_HEIGHT));
        }
        for row in rows {
            self.row_ui(ui, rect, &row);
            rect = rect.translate(vec2(0.0, ROW_HEIGHT));
        }
        plate
    }

    fn heading_ui(&mut self, ui: &Ui, rect: Rect) {
        let response = switch(ui, rect, "All layers", self.lists_all);
        self.lists_all ^=
            response.on_hover_text("List every layer, or only those in use").clicked();
        let (words, icon) = if self.lists_all { ("fewer", Icon::Up) } else { ("more", Icon::Down) };
        let (left, right) =
            (rect.left_center() + vec2(4.0, 0.0), rect.right_center() - vec2(9.0, 0.0));
        ui.painter().text(left, Align2::LEFT_CENTER, "LAYERS", theme::small(), theme::DIM_TEXT);
        ui.painter().text(
            right - vec2(9.0, 0.0),
            Align2::RIGHT_CENTER,
            words,
            theme::small(),
            theme::DIM_TEXT,
        );
        icon.paint(ui.painter(), right, theme::DIM_TEXT);
    }

    fn row_ui(&mut self, ui: &Ui, rect: Rect, row: &Row) {
        let is_shown = row.layer.is_none_or(|layer| !self.hidden.contains(layer.name));
        if let Some(layer) = row.layer
            && switch(ui, rect, layer.title, is_shown).on_hover_text(layer.doc).clicked()
        {
            self.switched.insert(layer.name);
            if !self.hidden.remove(layer.name) {
                self.hidden.insert(layer.name);
            }
        }
        let at = |x: f32| rect.left_center() + vec2(x, 0.0);
        row.swatch.paint(
            ui,
            Rect::from_center_size(at(14.0), vec2(20.0, 8.0)),
            if is_shown { 1.0 } else { 0.3 },
        );
        let color = if is_shown { theme::TEXT } else { theme::DIM_TEXT.gamma_multiply(0.75) };
        clipped_text(
            ui,
            at(31.0),
            Align2::LEFT_CENTER,
            &row.title,
            theme::small(),
            color,
            rect.width() - 31.0,
        );
    }
}

fn switch(ui: &Ui, rect: Rect, title: &str, on: bool) -> egui::Response {
    let response = ui.interact(rect, ui.scope_id().with(("layer", title)), Sense::click());
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::CheckBox, true, on, title));
    if response.hovered() {
        ui.painter().rect_filled(rect, 3.0, theme::RULE);
    }
    response
}
