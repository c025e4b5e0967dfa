//! Which files' materials the view needs, and what it says about them.

use std::sync::{Arc, Weak};

use eframe::egui::{self, RichText, Ui};
use quarterstep_sim::Level;
use quarterstep_sim::explain::{Shape, Tone};
use quarterstep_sim::import::materials::MaterialFile;

use crate::model::Session;
use crate::theme;

/// How many warnings fit in a tooltip.
const LISTED_WARNINGS: usize = 12;

#[derive(Clone, Default)]
pub struct MaterialFiles {
    /// The level that `of_level` was found in. Looking through it again would be slow.
    level: Weak<Level>,
    of_level: Vec<Arc<MaterialFile>>,
    /// Those, and the files of the rigs in view.
    all: Vec<Arc<MaterialFile>>,
}

impl MaterialFiles {
    pub fn update(&mut self, session: &Session) {
        let level = session.shown().take.level();
        if self.level.as_ptr() != Arc::as_ptr(level) {
            self.level = Arc::downgrade(level);
            let models = level.drawn().into_iter().filter_map(|batch| batch.source);
            self.of_level = models.filter_map(|(model, _)| model.materials().cloned()).collect();
        }
        let mut wanted: Vec<_> = self.of_level.iter().collect();
        for mark in &session.explanation().marks {
            if let Shape::Skin(skin) = &mark.shape {
                wanted.extend(skin.materials());
            }
        }
        self.all.clear();
        for file in wanted {
            if !self.all.iter().any(|other| Arc::ptr_eq(other, file)) {
                self.all.push(file.clone());
            }
        }
    }

    pub fn all(&self) -> &[Arc<MaterialFile>] {
        &self.all
    }

    /// How many of the level's have been read.
    pub fn ready_in_level(&self) -> usize {
        self.of_level.iter().filter(|file| file.get().is_some()).count()
    }

    /// A few words, unless all is well.
    pub fn news_ui(&self, ui: &mut Ui) {
        let mut read = self.all.iter().filter_map(|file| file.get());
        let warnings: Vec<_> = read.clone().flat_map(|materials| &materials.warnings).collect();
        let yellow = theme::color(Tone::Yellow);
        let words = if self.all.iter().any(|file| file.get().is_none()) {
            RichText::new("Reading materials…").color(theme::TEXT)
        } else if warnings.len() == 1 {
            RichText::new("1 material warning").color(yellow)
        } else if warnings.len() > 1 {
            RichText::new(format!("{} material warnings", warnings.len())).color(yellow)
        } else if !read.any(|materials| materials.has_any) {
            RichText::new("Nothing here has materials").color(theme::TEXT)
        } else {
            return;
        };
        let plate = egui::Frame::new().fill(theme::OVERLAY).corner_radius(4.0);
        let label = plate.inner_margin(egui::vec2(8.0, 3.0)).show(ui, |ui| ui.label(words)).inner;
        if !warnings.is_empty() {
            label.on_hover_ui(|ui| {
                for warning in warnings.iter().take(LISTED_WARNINGS) {
                    ui.label(*warning);
                }
                if warnings.len() > LISTED_WARNINGS {
                    ui.weak(format!("and {} more", warnings.len() - LISTED_WARNINGS));
                }
            });
        }
    }
}
