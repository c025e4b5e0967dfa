use glam::Vec3;

use quarterstep_mechanics::collision::Surface;

use super::marks::{Emphasis, Mark, Shape, Tone};
use super::{Explanation, Reading, SHAPES, Step};

/// Fills in one step. In a tick that is not being explained, it does nothing.
#[derive(Debug)]
pub struct StepBuilder<'a> {
    explanation: Option<&'a mut Explanation>,
    index: usize,
}

impl<'a> StepBuilder<'a> {
    pub(super) fn of(explanation: &'a mut Explanation, index: usize) -> Self {
        Self { explanation: Some(explanation), index }
    }

    pub(crate) fn idle() -> Self {
        Self { explanation: None, index: 0 }
    }

    fn change(&mut self, change: impl FnOnce(&mut Step)) -> &mut Self {
        if let Some(explanation) = &mut self.explanation {
            change(&mut explanation.steps[self.index]);
        }
        self
    }

    fn mark(&mut self, mark: Mark) -> &mut Self {
        if let Some(explanation) = &mut self.explanation {
            explanation.marks.push(Mark { step: Some(self.index), ..mark });
        }
        self
    }

    /// Its place among the explanation's steps.
    pub fn index(&self) -> usize {
        self.index
    }

    /// Gives it the id that [`Description::suspects`](crate::Description::suspects) knows it by. A
    /// finding in a channel `NAME.…` opens on the step whose id is `NAME`.
    pub fn id(&mut self, id: &str) -> &mut Self {
        self.change(|step| id.clone_into(&mut step.id))
    }

    /// Says how it came out, in a few words and a colour. Red is for what went wrong.
    pub fn summary(&mut self, tone: Tone, summary: impl Into<String>) -> &mut Self {
        self.change(|step| {
            step.tone = Some(tone);
            step.summary = summary.into();
        })
    }

    /// Adds a number and its unit, which may be empty.
    pub fn number(&mut self, name: &'static str, number: f32, unit: &'static str) -> &mut Self {
        self.change(|step| step.values.push((name, Reading::Number(number.into(), unit))))
    }

    /// Adds a direction, a velocity or the like.
    pub fn vector(&mut self, name: &'static str, vector: Vec3) -> &mut Self {
        self.change(|step| step.values.push((name, Reading::Vector(vector.as_dvec3()))))
    }

    /// Adds a place, which is shown in file coordinates.
    pub fn point(&mut self, name: &'static str, point: Vec3) -> &mut Self {
        let Some(explanation) = &self.explanation else { return self };
        let in_file = explanation.origin + point.as_dvec3();
        self.change(|step| step.values.push((name, Reading::Vector(in_file))))
    }

    /// Adds which triangle a query met. If the level's file has names, that reads "Grate_03,
    /// triangle 1412", and its material follows.
    pub fn surface(&mut self, surface: Surface) -> &mut Self {
        let Some(explanation) = &self.explanation else { return self };
        let triangle = surface.triangle;
        let material = explanation.material_of(surface).map(str::to_owned);
        let words = match explanation.object_of(surface) {
            Some(object) => format!("{object}, triangle {triangle}"),
            None => format!("triangle {triangle} of body {}", surface.body.0),
        };
        self.text("surface", words);
        if let Some(material) = material {
            self.text("material", material);
        }
        self
    }

    /// Adds some words.
    pub fn text(&mut self, name: &'static str, text: impl Into<String>) -> &mut Self {
        self.change(|step| step.values.push((name, Reading::Text(text.into()))))
    }

    /// Adds a value of an enum, spelled as it is in a scene file.
    pub fn choice(&mut self, name: &'static str, choice: &impl serde::Serialize) -> &mut Self {
        self.change(|step| {
            let value = serde_json::to_value(choice).unwrap_or_default();
            let spelling = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            step.values.push((name, Reading::Text(spelling)));
        })
    }

    /// Pictures it with a shape on [`Layer::SHAPES`](crate::Layer::SHAPES).
    pub fn shape(&mut self, tone: Tone, shape: Shape) -> &mut Self {
        self.draw(SHAPES, tone, Emphasis::Normal, shape)
    }

    /// Pictures it with a shape on any layer.
    pub fn draw(
        &mut self,
        layer: &'static str,
        tone: Tone,
        emphasis: Emphasis,
        shape: Shape,
    ) -> &mut Self {
        self.mark(Mark::new(layer, tone, emphasis, shape))
    }

    /// Adds a shape that would be clutter unless this step is the one being looked at.
    pub fn detail(&mut self, layer: &'static str, tone: Tone, shape: Shape) -> &mut Self {
        let mark = Mark::new(layer, tone, Emphasis::Normal, shape);
        self.mark(Mark { only_when_selected: true, ..mark })
    }

    /// Shows these shapes in place of their layer's own, while this step is being looked at.
    pub fn stand_in(&mut self, layer: &'static str, shapes: Vec<(Tone, Shape)>) -> &mut Self {
        for (tone, shape) in shapes {
            let mark = Mark::new(layer, tone, Emphasis::Normal, shape);
            self.mark(Mark { only_when_selected: true, stands_in: true, ..mark });
        }
        self
    }
}
