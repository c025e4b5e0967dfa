//! What a step is known by from one tick to another.

use std::collections::HashMap;

use quarterstep_sim::explain::{Explanation, Step};

/// From the top of the tree down: each step's name, and how many before it in its stage have that name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StepPath(Vec<(String, usize)>);

/// A label may have a figure in it that changes, and an id does not.
fn name_of(step: &Step) -> &str {
    if step.id.is_empty() { &step.label } else { &step.id }
}

/// Each step's stage, name, and count of namesakes before it.
fn places(explanation: &Explanation) -> Vec<(Option<usize>, &str, usize)> {
    let mut counts = HashMap::new();
    let mut places = Vec::new();
    for step in &explanation.steps {
        let count = counts.entry((step.parent, name_of(step))).or_insert(0);
        places.push((step.parent, name_of(step), *count));
        *count += 1;
    }
    places
}

/// For each step of `own`, the same step in `other`.
pub fn counterparts(own: &Explanation, other: &Explanation) -> Vec<Option<usize>> {
    let by_place: HashMap<_, _> = places(other).into_iter().zip(0..).collect();
    let mut found = Vec::<Option<usize>>::new();
    for (parent, name, count) in places(own) {
        // A stage comes before its steps, so its own counterpart is known by now.
        let their_parent = match parent {
            Some(parent) => found[parent].map(Some),
            None => Some(None),
        };
        found.push(their_parent.and_then(|parent| by_place.get(&(parent, name, count)).copied()));
    }
    found
}

impl StepPath {
    pub fn of(explanation: &Explanation, step: usize) -> Self {
        let places = places(explanation);
        let lineage = std::iter::successors(places.get(step), |place| places.get(place.0?));
        let mut path: Vec<_> = lineage.map(|&(_, name, count)| (name.to_owned(), count)).collect();
        path.reverse();
        Self(path)
    }

    pub fn find(&self, explanation: &Explanation) -> Option<usize> {
        let steps = &explanation.steps;
        let mut found = None::<usize>;
        for (name, count) in &self.0 {
            let span = found.map_or(0..steps.len(), |stage| steps[stage].span.clone());
            let is_namesake =
                |&it: &usize| steps[it].parent == found && name_of(&steps[it]) == name;
            found = Some(span.filter(is_namesake).nth(*count)?);
        }
        found
    }
}
