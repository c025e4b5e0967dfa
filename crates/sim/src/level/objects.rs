//! The named objects of a level file, and which of them a scene shows and collides with.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use quarterstep_assets::import::{Model, Section};

use super::conventions::{self, COLLIDER, Purpose, SOLID};
use super::pieces::ObjectChoices;
use crate::{Error, Result};

/// All the triangles of a level file that have one name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeshObject {
    /// Its name in the file, which may be empty.
    pub name: Arc<str>,
    /// How many triangles it has.
    pub triangles: usize,
    /// Whether it is drawn.
    pub is_shown: bool,
    /// Whether queries meet it.
    pub collides: bool,
    /// What it is for unless the scene says otherwise.
    usual: Purpose,
}

/// What can be turned on and off for each [`MeshObject`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ObjectSwitch {
    /// Whether it is drawn.
    Shown,
    /// Whether queries meet it.
    Collides,
}

/// A file's objects, in the order of their names.
#[derive(Clone, Debug)]
pub(crate) struct Objects(pub Vec<MeshObject>);

impl MeshObject {
    /// Whether a user who looks at the level sees it, or sees what it is the hull of.
    pub(super) fn is_in_sight(&self) -> bool {
        self.is_shown || self.usual == COLLIDER
    }
}

impl Objects {
    /// As the file has them, with or without the engines' naming conventions.
    pub fn of(model: &Model, follows_conventions: bool) -> Self {
        let mut counts: BTreeMap<&Arc<str>, usize> = BTreeMap::new();
        for section in &model.sections {
            *counts.entry(&section.object).or_default() += section.triangles.len();
        }
        let names: Vec<&str> = counts.keys().map(|name| &***name).collect();
        let mut purposes = vec![SOLID; names.len()];
        if follows_conventions {
            purposes = conventions::purposes(&names);
        }
        let object = |((name, triangles), usual): ((&Arc<str>, usize), Purpose)| MeshObject {
            name: name.clone(),
            triangles,
            is_shown: usual.is_shown,
            collides: usual.collides,
            usual,
        };
        Self(counts.into_iter().zip(purposes).map(object).collect())
    }

    /// As the scene's mesh with this key has them.
    pub fn chosen(model: &Model, choices: &ObjectChoices, key: &str) -> Result<Self> {
        let mut objects = Self::of(model, choices.conventions);
        let lists = [
            (ObjectSwitch::Shown, [&choices.hide, &choices.show]),
            (ObjectSwitch::Collides, [&choices.collision_off, &choices.collision_on]),
        ];
        for (switch, [off, on]) in lists {
            let [off_key, on_key] = switch.keys(key);
            objects.set(switch, off, false).map_err(|error| error.at_key(&off_key))?;
            objects.set(switch, on, true).map_err(|error| error.at_key(&on_key))?;
            let off: BTreeSet<_> = off.iter().collect();
            if let Some(name) = on.iter().find(|name| off.contains(name)) {
                return Err(Error::new(format!("`{name}` is also in `{off_key}`")).at_key(on_key));
            }
        }
        Ok(objects)
    }

    fn set(&mut self, switch: ObjectSwitch, names: &[String], is_on: bool) -> Result<()> {
        for name in names {
            let Some(index) = self.index_of(name) else {
                let known = self.0.iter().map(|object| &*object.name);
                return Err(Error::unknown_among_many("object", name, known));
            };
            match switch {
                ObjectSwitch::Shown => self.0[index].is_shown = is_on,
                ObjectSwitch::Collides => self.0[index].collides = is_on,
            }
        }
        Ok(())
    }

    fn index_of(&self, name: &str) -> Option<usize> {
        self.0.binary_search_by(|object| (*object.name).cmp(name)).ok()
    }

    /// Each of the file's sections, with the object that it is part of.
    pub fn sections<'a>(
        &'a self,
        model: &'a Model,
    ) -> impl Iterator<Item = (&'a Section, &'a MeshObject)> {
        let sections = model.sections.iter();
        sections.filter_map(|section| Some((section, &self.0[self.index_of(&section.object)?])))
    }

    /// How many of them the conventions gave a purpose of their own.
    pub fn marked(&self) -> usize {
        self.0.iter().filter(|object| object.usual != SOLID).count()
    }
}

impl ObjectSwitch {
    /// Whether it is on for an object.
    pub fn is_on(self, object: &MeshObject) -> bool {
        match self {
            Self::Shown => object.is_shown,
            Self::Collides => object.collides,
        }
    }

    /// Whether it is on for an object that the scene says nothing about.
    pub(crate) fn is_usually_on(self, object: &MeshObject) -> bool {
        match self {
            Self::Shown => object.usual.is_shown,
            Self::Collides => object.usual.collides,
        }
    }

    /// The keys of a mesh's lists of the objects that it is turned off for, and on for.
    pub(crate) fn keys(self, mesh: &str) -> [String; 2] {
        let lists = match self {
            Self::Shown => ["hide", "show"],
            Self::Collides => ["collision_off", "collision_on"],
        };
        lists.map(|list| format!("{mesh}.{list}"))
    }
}
