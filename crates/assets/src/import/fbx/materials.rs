//! FBX's diffuse or base colours, and the textures that take their place.

use std::collections::BTreeMap;
use std::path::Path;

use glam::{DQuat, DVec3};
use ufbx::{Material, Mesh, Node, Scene, Texture};

use super::mesh::Triangle;
use super::scene::vector;
use crate::Result;
use crate::import::rig_file::NO_COLOR;
use crate::materials::{Corner, Draft, Image, Paint, Sampler, Wrap, find_file};

pub(super) struct Palette {
    /// The draft's index for each material that is in use, with its texture and without.
    finishes: BTreeMap<(u32, bool), usize>,
    is_from_blender: bool,
}

impl Palette {
    pub fn new(scene: &Scene) -> Self {
        let is_from_blender = scene.metadata.exporter == ufbx::Exporter::BlenderBinary;
        Self { finishes: BTreeMap::new(), is_from_blender }
    }

    /// Covers the next triangle.
    pub fn coat(
        &mut self,
        draft: &mut Draft,
        node: &Node,
        mesh: &Mesh,
        triangle: &Triangle,
        is_mirrored: bool,
    ) {
        let Some(material) = node.materials.get(triangle.material) else {
            return draft.add_coat(None, [Corner::PLAIN; 3], is_mirrored);
        };
        let texture = texture(material).filter(|_| mesh.vertex_uv.exists);
        let key = (material.element.typed_id, texture.is_some());
        let finish = self.finishes.entry(key).or_insert_with(|| {
            let paint = paint(material, texture, draft);
            draft.add_paint(paint)
        });
        let mut corners = [Corner::PLAIN; 3];
        if let Some(texture) = texture {
            corners = triangle.corners.map(|corner| {
                Corner::new(uv(mesh, texture, corner, self.is_from_blender), [1.0; 3])
            });
        }
        draft.add_coat(Some(*finish), corners, is_mirrored);
    }
}

/// The textures of base colours that exist as files.
pub(super) fn sidecars(scene: &Scene, path: &Path) -> Vec<String> {
    let textures = scene.materials.iter().filter_map(|material| texture(material));
    textures.filter_map(|texture| find_file(path, "", file_name(texture)).ok()).collect()
}

/// Of a layered texture or a shader's graph, the first image.
fn texture(material: &Material) -> Option<&Texture> {
    let base = material.pbr.base_color.texture.as_ref();
    let texture = base.or(material.fbx.diffuse_color.texture.as_ref())?;
    texture.file_textures.first().map(|file| &**file)
}

fn file_name(texture: &Texture) -> &str {
    let names = [&texture.relative_filename, &texture.absolute_filename, &texture.filename];
    names.into_iter().find(|name| !name.is_empty()).unwrap_or(&texture.element.name)
}

fn uv(mesh: &Mesh, texture: &Texture, corner: usize, is_from_blender: bool) -> [f64; 2] {
    let named = mesh.uv_sets.iter().find(|set| *set.name == *texture.uv_set);
    let uvs = named.map_or(&mesh.vertex_uv, |set| &set.vertex_uv);
    let Some(uv) = uvs.indices.get(corner).and_then(|&at| uvs.values.get(at as usize)) else {
        return [0.0; 2];
    };
    let mut uv = DVec3::new(uv.x, uv.y, 0.0);
    if texture.has_uv_transform {
        let ufbx::Transform { translation, rotation, scale } = texture.uv_transform;
        let mut scale = vector(scale);
        let mut rotation = DQuat::from_xyzw(rotation.x, rotation.y, rotation.z, rotation.w);
        // Maya writes what the UVs are multiplied by. Blender writes the inverse of that, and of
        // its turn.
        if is_from_blender {
            scale = scale.recip();
            rotation = rotation.conjugate();
        }
        uv = rotation * (uv * scale) + vector(translation);
    }
    // FBX's v runs up the picture.
    [uv.x, 1.0 - uv.y]
}

fn paint(material: &Material, texture: Option<&Texture>, draft: &mut Draft) -> Paint {
    let base = &material.pbr.base_color;
    let ufbx::Vec4 { x, y, z, .. } = base.value_vec4;
    let mut color = [x as f32, y as f32, z as f32];
    // Under a texture, Maya writes black.
    if !base.has_value || (base.texture.is_some() && color == [0.0; 3]) {
        color = NO_COLOR;
    }
    let Some(texture) = texture else { return Paint { color, ..Paint::default() } };
    let image = draft.image(file_name(texture), |path| read_image(texture, path));
    let wrap = [texture.wrap_u, texture.wrap_v].map(|mode| match mode {
        ufbx::WrapMode::Repeat => Wrap::Repeat,
        ufbx::WrapMode::Clamp => Wrap::Clamp,
    });
    let masks = [
        &material.pbr.opacity,
        &material.fbx.transparency_color,
        &material.fbx.transparency_factor,
    ];
    let cutoff = if masks.iter().any(|mask| mask.texture.is_some()) { 0.5 } else { 0.0 };
    Paint { color, image, is_tinted: false, sampler: Sampler { wrap, is_pixelated: false }, cutoff }
}

fn read_image(texture: &Texture, path: &Path) -> Result<Image> {
    if texture.content.is_empty() {
        return find_file(path, "", file_name(texture)).map(Image::File);
    }
    Ok(Image::Embedded(texture.content.to_vec()))
}
