//! A posed rig as shapes.

use quarterstep_assets::{Material, Rig};
use quarterstep_mechanics::skeleton::Transform;
use smart_default::SmartDefault;

use crate::explain::{Shape, Tone};

/// How the mannequin is dressed.
#[derive(Clone, Copy, Debug, SmartDefault)]
#[non_exhaustive]
pub struct Look {
    /// The colour of the suit.
    #[default(Tone::White)]
    pub suit: Tone,
    /// The colour of the boots.
    #[default(Tone::Grey)]
    pub boots: Tone,
    /// Without it there is a face and hair, and no backpack.
    #[default = true]
    pub helmet: bool,
}

impl Look {
    /// The colour of the hair.
    pub const HAIR: Tone = Tone::Paint([176, 96, 52]);

    fn tone(self, material: Material) -> Option<Tone> {
        match (material, self.helmet) {
            (Material::Suit, _) => Some(self.suit),
            (Material::Boots, _) => Some(self.boots),
            (Material::Trim, _) | (Material::Pack, true) => Some(Tone::Shade(0.75)),
            (Material::Badge, true) => Some(Tone::Orange),
            (Material::Helmet, true) | (Material::Face, false) => Some(Tone::White),
            (Material::Visor, true) | (Material::Eyes, false) => Some(Tone::Dark),
            (Material::Hair, false) => Some(Self::HAIR),
            (Material::Paint(color), _) => Some(Tone::Paint(color)),
            _ => None,
        }
    }
}

/// A rig's skin or, if it has none, a limb for each bone.
pub(super) fn shapes(rig: &Rig, world: &[Transform], look: Look) -> Vec<(Tone, Shape)> {
    let skins = rig.skins(world);
    if !skins.is_empty() {
        let worn =
            |skin: quarterstep_assets::Skin| Some((look.tone(skin.material())?, Shape::Skin(skin)));
        return skins.into_iter().filter_map(worn).collect();
    }
    let (least, greatest) = rig.bounds(world);
    let thickest = least.distance(greatest) / 42.0;
    let limb = |(joint, parent): (usize, usize)| {
        let from = world[parent].position;
        let to = world[joint].position;
        let radius = (0.3 * from.distance(to)).min(thickest).max(0.3 * thickest);
        (look.suit, Shape::Limb(from, to, radius))
    };
    rig.links().map(limb).collect()
}
