//! The parts of glTF's JSON that are used. Nothing else in a file is looked at, so nothing else
//! can refuse it.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Error, Result};

/// An index or a count. The specification lets it be written as `3.0`.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(try_from = "f64")]
pub(super) struct Whole(pub usize);

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        if number < 0.0 || number.fract() != 0.0 {
            return Err(format!("expected a whole number from 0, found {number}"));
        }
        Ok(Self(number as usize))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Root {
    pub scene: Option<Whole>,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub accessors: Vec<Accessor>,
    pub buffer_views: Vec<View>,
    pub buffers: Vec<Buffer>,
    // A level can do without these, so each is parsed only when it is needed.
    pub skins: Vec<Value>,
    pub animations: Vec<Value>,
    pub materials: Value,
    pub textures: Value,
    pub images: Value,
    pub samplers: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Scene {
    pub nodes: Vec<Whole>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    pub name: Value,
    pub children: Option<Vec<Whole>>,
    pub mesh: Option<Whole>,
    pub skin: Option<Whole>,
    pub matrix: Option<[f32; 16]>,
    pub translation: Option<[f32; 3]>,
    pub rotation: Option<[f32; 4]>,
    pub scale: Option<[f32; 3]>,
    pub extensions: Value,
}

#[derive(Deserialize)]
pub(super) struct Mesh {
    #[serde(default)]
    pub primitives: Vec<Primitive>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Primitive {
    pub attributes: BTreeMap<String, Whole>,
    pub indices: Option<Whole>,
    pub mode: Option<Whole>,
    material: Value,
    pub extensions: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accessor {
    pub buffer_view: Option<Whole>,
    pub byte_offset: Option<Whole>,
    pub component_type: Whole,
    #[serde(default)]
    pub normalized: bool,
    pub count: Whole,
    #[serde(rename = "type")]
    pub kind: String,
    pub sparse: Option<Sparse>,
}

#[derive(Deserialize)]
pub(super) struct Sparse {
    pub count: Whole,
    pub indices: SparseArray,
    pub values: SparseArray,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SparseArray {
    pub buffer_view: Whole,
    #[serde(default)]
    pub byte_offset: Whole,
    /// Only the indices have one.
    #[serde(default)]
    pub component_type: Whole,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct View {
    pub buffer: Whole,
    pub byte_offset: Option<Whole>,
    pub byte_length: Whole,
    pub byte_stride: Option<Whole>,
    #[serde(default)]
    pub extensions: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Buffer {
    pub uri: Option<String>,
    pub extensions: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Skin {
    pub joints: Vec<Whole>,
    pub inverse_bind_matrices: Option<Whole>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Animation {
    pub channels: Vec<Channel>,
    pub samplers: Vec<Sampler>,
}

#[derive(Deserialize)]
pub(super) struct Channel {
    pub sampler: Whole,
    pub target: Target,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Target {
    pub node: Option<Whole>,
    pub path: String,
    pub extensions: Value,
}

#[derive(Deserialize)]
pub(super) struct Sampler {
    pub input: Whole,
    pub output: Whole,
    #[serde(default)]
    pub interpolation: String,
}

impl Primitive {
    /// The index of its material.
    pub fn material(&self) -> Option<usize> {
        index(&self.material)
    }
}

/// An index that is not a whole number counts as none.
pub(super) fn index(json: &Value) -> Option<usize> {
    Whole::deserialize(json).ok().map(|index| index.0)
}

/// A name that is not text counts as none.
pub(super) fn name(json: &Value) -> &str {
    json.as_str().unwrap_or_default()
}

/// Parses a part that was left as JSON.
pub(super) fn parse<T: DeserializeOwned>(what: &str, json: &Value) -> Result<T> {
    T::deserialize(json).map_err(|error| Error::new(format!("{what} is not valid: {error}")))
}

pub(super) fn item<'a, T>(what: &str, list: &'a [T], index: usize) -> Result<&'a T> {
    list.get(index).ok_or_else(|| missing(what, index))
}

pub(super) fn missing(what: &str, index: usize) -> Error {
    Error::new(format!("{what} {index} does not exist"))
}
