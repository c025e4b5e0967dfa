//! glTF's base colours, and the textures and vertex colours that multiply them.

use std::collections::BTreeMap;
use std::path::Path;

use base64::Engine;
use glam::{DAffine2, DVec2};
use serde_json::Value;

use super::geometry::Geometry;
use super::reader::Reader;
use super::schema::{Primitive, Root, index, missing, name};
use crate::materials::{Corner, Draft, Image, Paint, Sampler, Wrap, find_file};
use crate::{Error, Result};

const NEAREST: usize = 9728;
const CLAMP_TO_EDGE: usize = 33071;
const MIRRORED_REPEAT: usize = 33648;
/// Nothing is blended. A see-through material is solid, but for where it is all but clear.
const BLEND_CUTOFF: f64 = 0.1;

/// How one primitive is covered.
pub(super) struct Covering {
    finish: Option<usize>,
    uvs: Vec<[f64; 2]>,
    colors: Vec<[f64; 3]>,
}

impl Covering {
    pub fn coat(&self, draft: &mut Draft, vertices: [usize; 3], is_mirrored: bool) {
        let corner = |vertex: usize| {
            let uv = self.uvs.get(vertex).copied().unwrap_or_default();
            Corner::new(uv, self.colors.get(vertex).copied().unwrap_or([1.0; 3]))
        };
        draft.add_coat(self.finish, vertices.map(corner), is_mirrored);
    }
}

/// The draft's index for each material that is in use, with its texture and without.
#[derive(Default)]
pub(super) struct Palette(BTreeMap<(usize, bool), usize>);

impl Palette {
    pub fn covering(
        &mut self,
        reader: &Reader,
        primitive: &Primitive,
        geometry: &Geometry,
        draft: &mut Draft,
    ) -> Covering {
        let colors = colors(geometry).unwrap_or_else(|error| {
            draft.warn(format!("some vertex colours are not shown: {error}"));
            Vec::new()
        });
        let listed = primitive.material().and_then(|at| Some((at, reader.root.materials.get(at)?)));
        let Some((index, material)) = listed else {
            return Covering { finish: None, uvs: Vec::new(), colors };
        };
        let (_, texture) = base_color(material);
        let mut uvs = Vec::new();
        if texture.is_object() {
            match read_uvs(geometry, texture) {
                Ok(read) => uvs = read,
                Err(error) => draft.warn(format!("material {index} has no texture: {error}")),
            }
        }
        let is_textured = !uvs.is_empty();
        let finish = self.0.entry((index, is_textured)).or_insert_with(|| {
            let paint = paint(reader, material, is_textured, draft);
            draft.add_paint(paint)
        });
        Covering { finish: Some(*finish), uvs, colors }
    }
}

/// The images of base colours that are files, and that exist.
pub(super) fn sidecars(root: &Root, path: &Path) -> Vec<String> {
    let mut names = Vec::new();
    for material in root.materials.as_array().into_iter().flatten() {
        let texture = listed(&root.textures, &base_color(material).1["index"]);
        if let Some(uri) = listed(&root.images, &texture["source"])["uri"].as_str()
            && !uri.starts_with("data:")
        {
            names.extend(find_image(path, uri));
        }
    }
    names
}

/// The factor and the texture.
fn base_color(material: &Value) -> (&Value, &Value) {
    let older = &material["extensions"]["KHR_materials_pbrSpecularGlossiness"];
    let usual = &material["pbrMetallicRoughness"];
    if older.is_object() && usual["baseColorTexture"].is_null() {
        return (&older["diffuseFactor"], &older["diffuseTexture"]);
    }
    (&usual["baseColorFactor"], &usual["baseColorTexture"])
}

/// Null if there is no such item.
fn listed<'a>(list: &'a Value, at: &Value) -> &'a Value {
    &list[index(at).unwrap_or(usize::MAX)]
}

fn colors(geometry: &Geometry) -> Result<Vec<[f64; 3]>> {
    if let Ok(colors) = geometry.attribute::<3>("COLOR_0") {
        return Ok(colors);
    }
    let with_alpha = geometry.attribute::<4>("COLOR_0")?;
    Ok(with_alpha.into_iter().map(|[r, g, b, _]| [r, g, b]).collect())
}

fn read_uvs(geometry: &Geometry, texture: &Value) -> Result<Vec<[f64; 2]>> {
    let transform = &texture["extensions"]["KHR_texture_transform"];
    let set = index(&transform["texCoord"]).or(index(&texture["texCoord"])).unwrap_or(0);
    let mut uvs = geometry.attribute::<2>(&format!("TEXCOORD_{set}"))?;
    if uvs.is_empty() {
        return Err(Error::new(format!("a mesh lacks `TEXCOORD_{set}`")));
    }
    let pair = |json: &Value, default| DVec2::from([0, 1].map(|at| number(&json[at], default)));
    let scale = pair(&transform["scale"], 1.0);
    let (sin, cos) = libm::sincos(number(&transform["rotation"], 0.0));
    // The turn is anticlockwise in a picture whose v runs down.
    let picture_from_mesh = DAffine2::from_cols(
        DVec2::new(cos, -sin) * scale.x,
        DVec2::new(sin, cos) * scale.y,
        pair(&transform["offset"], 0.0),
    );
    for uv in &mut uvs {
        *uv = picture_from_mesh.transform_point2(DVec2::from(*uv)).into();
    }
    Ok(uvs)
}

fn number(json: &Value, default: f64) -> f64 {
    json.as_f64().unwrap_or(default)
}

fn paint(reader: &Reader, material: &Value, is_textured: bool, draft: &mut Draft) -> Paint {
    let root = reader.root;
    let (factor, texture) = base_color(material);
    let color = [0, 1, 2].map(|channel| number(&factor[channel], 1.0) as f32);
    if !is_textured {
        return Paint { color, ..Paint::default() };
    }
    let texture = listed(&root.textures, &texture["index"]);
    let sampler = listed(&root.samplers, &texture["sampler"]);
    let wrap = ["wrapS", "wrapT"].map(|key| match index(&sampler[key]) {
        Some(CLAMP_TO_EDGE) => Wrap::Clamp,
        Some(MIRRORED_REPEAT) => Wrap::Mirror,
        _ => Wrap::Repeat,
    });
    let cutoff = match name(&material["alphaMode"]) {
        "MASK" => number(&material["alphaCutoff"], 0.5) / number(&factor[3], 1.0).max(1e-6),
        "BLEND" => BLEND_CUTOFF,
        _ => 0.0,
    };
    let mut image = None;
    if let Some(source) = index(&texture["source"]) {
        let json = &root.images[source];
        let label = match json["uri"].as_str() {
            Some(uri) if !uri.starts_with("data:") => uri.to_owned(),
            _ => format!("image {source} {}", name(&json["name"])).trim_end().to_owned(),
        };
        image = draft.image(&label, |path| read_image(reader, source, path));
    } else {
        draft.warn("a texture is not shown: it has no PNG or JPEG image".to_owned());
    }
    let sampler = Sampler { wrap, is_pixelated: index(&sampler["magFilter"]) == Some(NEAREST) };
    Paint { color, image, is_tinted: true, sampler, cutoff: cutoff as f32 }
}

fn read_image(reader: &Reader, source: usize, path: &Path) -> Result<Image> {
    let json = &reader.root.images[source];
    if let Some(view) = index(&json["bufferView"]) {
        return Ok(Image::Embedded(reader.bytes_of(view)?.to_vec()));
    }
    let uri = json["uri"].as_str().ok_or_else(|| missing("image", source))?;
    if let Some((_, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(',')) {
        let bytes = base64::engine::general_purpose::STANDARD.decode(data);
        return bytes.map(Image::Embedded).map_err(|_| Error::new("it is not base64"));
    }
    find_image(path, uri).map(Image::File)
}

fn find_image(path: &Path, uri: &str) -> Result<String> {
    find_file(path, "", &percent_encoding::percent_decode_str(uri).decode_utf8_lossy())
}
