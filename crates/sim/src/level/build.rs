use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{BVec3, DMat3, DVec3};
use quarterstep_assets::import::{self, Model};
use quarterstep_mechanics::collision::Mesh;
use quarterstep_mechanics::math::rotation_matrix;
use quarterstep_sdk::host::Named;

use super::picking::{Part, PlacedFile};
use super::pieces::{Motion, Piece, Pieces, UpAxis};
use super::primitives::{self, Soup};
use super::{Body, Imported, Level, Objects, rock};
use crate::{Error, Loading, Result};

/// The origin moves in steps this large, so a level near its file's origin keeps that one.
const ORIGIN_STEP: f64 = 256.0;
/// `f32` has 8 mm steps this far from the origin, which is most of a skin.
pub(crate) const MAX_EXTENT: f64 = 100_000.0;

/// All that a level depends on, but for the contents of its files.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Recipe {
    pub pieces: Pieces,
    /// What the paths of its meshes are relative to.
    pub folder: PathBuf,
    /// Without it, the origin is near the level's middle.
    pub origin: Option<[f64; 3]>,
    pub given: Option<Given>,
}

/// The geometry that a game or a recording brings with it.
#[derive(Clone, Debug)]
pub(crate) struct Given(pub Arc<Model>);

impl PartialEq for Given {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// A piece's triangles, turned but not yet moved to its centre.
struct Placed {
    key: String,
    corners: [DVec3; 8],
    soup: Soup,
    center: DVec3,
    motion: Motion,
    is_rock: bool,
    rotation: DMat3,
    imported: Option<Imported>,
}

impl Placed {
    fn new<Shape>(key: String, piece: &Piece<Shape>, soup: Soup) -> Self {
        let (mut placed, rotation) =
            (Self::still(key, soup), rotation_matrix(piece.placement.rotation));
        for corner in placed.soup.as_flattened_mut().iter_mut().chain(&mut placed.corners) {
            *corner = rotation * *corner;
        }
        Self {
            center: piece.placement.center.into(),
            motion: piece.motion.clone(),
            rotation,
            ..placed
        }
    }

    fn still(key: String, soup: Soup) -> Self {
        let (least, greatest) = import::bounds(soup.iter().flatten().copied()).unwrap_or_default();
        let corners = std::array::from_fn(|side| {
            DVec3::select(BVec3::from([1, 2, 4].map(|bit| side & bit != 0)), greatest, least)
        });
        Self {
            key,
            corners,
            soup,
            center: DVec3::ZERO,
            motion: Motion::default(),
            is_rock: false,
            rotation: DMat3::IDENTITY,
            imported: None,
        }
    }

    /// Names its triangles, which are those of `body` from `first` on, once moved by `shift`.
    fn name(&self, body: u32, mut first: u32, shift: DVec3, names: &mut Vec<Named>) {
        let Some(imported) = &self.imported else { return };
        let mut soup = self.soup.iter();
        for (section, object) in imported.solid_sections() {
            // Triangles without area are dropped, and take no number.
            let own = soup.by_ref().take(section.triangles.len());
            let kept = own.filter(|it| Mesh::keeps(&it.map(|corner| (corner + shift).as_vec3())));
            let end = first + kept.count() as u32;
            names.push(Named {
                body,
                triangles: first..end,
                object: section.object.clone(),
                material: section.material.clone(),
                is_hidden: !object.is_in_sight(),
            });
            first = end;
        }
    }
}

/// An error names the key at fault.
pub(super) fn build(
    recipe: &Recipe,
    read_model: impl Fn(&Path) -> Result<Arc<Model>>,
    loading: &Loading,
) -> Result<Level> {
    let pieces = &recipe.pieces;
    let mut placed = Placing::default();
    let too_many = |error: Error| error.at_key("level");
    placed.add_all("box", &pieces.r#box, primitives::block).map_err(too_many)?;
    placed.add_all("ramp", &pieces.ramp, primitives::ramp).map_err(too_many)?;
    placed.add_all("stairs", &pieces.stairs, primitives::stairs).map_err(too_many)?;
    placed.add_all("sphere", &pieces.sphere, primitives::sphere).map_err(too_many)?;
    placed.add_all("cylinder", &pieces.cylinder, primitives::cylinder).map_err(too_many)?;
    placed.add_all("tube", &pieces.tube, primitives::tube).map_err(too_many)?;
    placed.add_all("room", &pieces.room, primitives::room).map_err(too_many)?;
    for (index, piece) in pieces.mesh.iter().enumerate() {
        let key = format!("level.mesh.{index}");
        let path = recipe.folder.join(&piece.shape.path);
        let model = read_model(&path).and_then(|it| it.check_is_level(&path).map(|()| it));
        let model =
            model.map_err(|error| Error::new(error.to_string()).at_key(format!("{key}.path")))?;
        let objects = Objects::chosen(&model, &piece.shape.objects, &key)?;
        let imported = Imported { model, objects, scale: piece.shape.scale, up: piece.shape.up };
        let solid = Placed::new(key, piece, imported.solid());
        placed.add(Placed { imported: Some(imported), ..solid }).map_err(too_many)?;
    }
    if let Some(Given(model)) = &recipe.given {
        let objects = Objects::of(model, false);
        let imported = Imported { model: model.clone(), objects, scale: 1.0, up: UpAxis::Y };
        // No key names it, since the scene cannot edit it.
        let solid = Placed::still(String::new(), imported.solid());
        placed.add(Placed { imported: Some(imported), ..solid }).map_err(too_many)?;
    }
    let built = placed.pieces.len();
    for (index, piece) in pieces.rock.iter().enumerate() {
        let key = format!("level.rock.{index}");
        let soup = rock::boulder(&piece.shape).map_err(|error| error.at_key(&key))?;
        placed.add(Placed::new(key, piece, soup)).map_err(too_many)?;
    }
    let caves = rock::caves(&pieces.cave)?;
    placed.add(Placed::still("level.cave.0".into(), caves)).map_err(too_many)?;
    placed.pieces[built..].iter_mut().for_each(|piece| piece.is_rock = true);
    loading.report(format!("Sorting {} triangles", placed.triangles), import::READ_SHARE);
    let level = assemble(&placed.pieces, recipe.origin.map(DVec3::from));
    level.map_err(|error| error.at_key("level"))
}

#[derive(Default)]
struct Placing {
    pieces: Vec<Placed>,
    triangles: usize,
}

impl Placing {
    fn add(&mut self, piece: Placed) -> Result<()> {
        // What does not collide may still be drawn, so all of a file counts.
        let of_file = piece.imported.as_ref().map(|imported| imported.model.triangles.len());
        self.triangles += of_file.unwrap_or(piece.soup.len());
        self.pieces.push(piece);
        import::check_triangle_count(self.triangles)
    }

    fn add_all<Shape>(
        &mut self,
        kind: &str,
        pieces: &[Piece<Shape>],
        build: fn(&Shape) -> Soup,
    ) -> Result<()> {
        pieces.iter().enumerate().try_for_each(|(index, piece)| {
            self.add(Placed::new(format!("level.{kind}.{index}"), piece, build(&piece.shape)))
        })
    }
}

impl Level {
    pub(crate) fn of_triangles(triangles: Soup) -> Result<Self> {
        assemble(&[Placed::still(String::new(), triangles)], None)
    }
}

fn assemble(placed: &[Placed], origin: Option<DVec3>) -> Result<Level> {
    let corners =
        placed.iter().flat_map(|p| p.soup.iter().flatten().map(|&corner| corner + p.center));
    let nothing = origin.unwrap_or_default();
    let (least, greatest) = import::bounds(corners).unwrap_or((nothing, nothing));
    let origin =
        origin.unwrap_or((least.midpoint(greatest) / ORIGIN_STEP).round() * ORIGIN_STEP + 0.0);
    let extent = (greatest - origin).max(origin - least).max_element();
    if extent > MAX_EXTENT {
        return Err(Error::new(format!(
            "the level reaches {extent:.0} m from its middle, and the limit is {MAX_EXTENT} m. \
             If a mesh is not in metres, set its `scale`"
        )));
    }

    let shifted = |piece: &Placed, by: DVec3| -> Vec<_> {
        piece.soup.iter().map(|corners| corners.map(|corner| (corner + by).as_vec3())).collect()
    };
    let (fixed, moving): (Vec<_>, Vec<_>) =
        placed.iter().partition(|p| p.motion.travel == [0.0; 3] && p.motion.spin == [0.0; 3]);
    let body = |piece: &Placed| Body {
        mesh: Mesh::new(shifted(piece, DVec3::ZERO)),
        center: (piece.center - origin).as_vec3(),
        motion: piece.motion.clone(),
        is_rock: piece.is_rock,
    };
    let part = |piece: &Placed, body, triangles, shift| Part {
        key: piece.key.clone(),
        body,
        triangles,
        center: (piece.center - origin).as_vec3(),
        corners: piece.corners.map(|corner| corner.as_vec3()),
        is_rock: piece.is_rock,
        file: piece.imported.clone().map(|imported| PlacedFile {
            imported,
            rotation: piece.rotation,
            shift,
        }),
    };
    let mut names = Vec::new();
    // Rock is placed last, and so its triangles are the last.
    let (mut triangles, mut parts, mut rock) = (Vec::new(), Vec::new(), 0);
    for piece in fixed {
        let first = triangles.len();
        let shift = piece.center - origin;
        piece.name(0, first as u32, shift, &mut names);
        triangles.extend(shifted(piece, shift).into_iter().filter(Mesh::keeps));
        rock += if piece.is_rock { triangles.len() - first } else { 0 };
        parts.push(part(piece, 0, first..triangles.len(), shift));
    }
    for (piece, id) in moving.iter().zip(1..) {
        piece.name(id, 0, DVec3::ZERO, &mut names);
        parts.push(part(piece, id, 0..piece.soup.len(), DVec3::ZERO));
    }
    static BUILT: AtomicU64 = AtomicU64::new(0);
    Ok(Level {
        number: BUILT.fetch_add(1, Ordering::Relaxed),
        origin,
        rock,
        parts,
        names: names.into(),
        fixed: Mesh::new(triangles),
        bodies: moving.into_iter().map(body).collect(),
        bounds: ((least - origin).as_vec3(), (greatest - origin).as_vec3()),
    })
}
