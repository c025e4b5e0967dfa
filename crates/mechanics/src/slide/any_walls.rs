use glam::Vec3;

use super::{Event, Mover, NEGLIGIBLE, Plane, Slide, clip_velocity};
use crate::Observer;
use crate::collision::{Capsule, Collision};

/// Each round clips the *original* direction against all that is touching now. Clipping the
/// previous round's result instead is what makes other solvers shake or reverse in corners.
pub(super) fn slide<W: Collision + ?Sized, E: From<Event>>(
    mover: &Mover<W>,
    capsule: Capsule,
    mut wanted: Vec3,
    observer: &mut impl Observer<E>,
) -> Slide {
    let mut slide = Slide { capsule, planes: Vec::new(), iterations: 0, dropped: false };
    let mut hit_from_here: Vec<Plane> = Vec::new();
    loop {
        let (capsule, contacts) = mover.push_out(slide.capsule, observer);
        let mut planes: Vec<_> =
            contacts.iter().map(|c| Plane { point: c.point, normal: c.normal }).collect();
        for hit in &hit_from_here {
            if planes.iter().all(|plane| plane.normal.distance(hit.normal) > 1e-4) {
                planes.push(*hit);
            }
        }
        let upright =
            |plane: &Plane| Some(Plane { normal: mover.upright(plane.normal)?, ..*plane });
        planes.extend(planes.iter().filter_map(upright).collect::<Vec<_>>());
        let allowed = clip_velocity(wanted, planes.iter().map(|plane| plane.normal));
        (slide.capsule, slide.planes) = (capsule, planes);

        if slide.iterations >= mover.params.max_iterations {
            slide.dropped = allowed.length() >= NEGLIGIBLE;
            if slide.dropped {
                observer.observe(|| Event::Dropped { capsule, motion: allowed }.into());
            }
            return slide;
        }

        let (moved, hit) = mover.advance(capsule, allowed);
        observer.observe(|| {
            let planes = slide.planes.clone();
            Event::Iteration { capsule, wanted, planes, allowed, moved, hit }.into()
        });
        slide.capsule = capsule.moved(moved);
        slide.iterations += 1;
        let Some(hit) = hit else { return slide };
        if moved.length() >= NEGLIGIBLE {
            hit_from_here.clear();
        }
        hit_from_here.push(Plane { point: hit.point, normal: hit.normal });
        wanted *= 1.0 - moved.length() / allowed.length();
    }
}
