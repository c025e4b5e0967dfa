use glam::Vec3;

use super::{Event, Mover, NEGLIGIBLE, Plane, Slide, clip_velocity};
use crate::Observer;
use crate::collision::{Capsule, Collision, Contact};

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
        slide.capsule = capsule;
        slide.planes = planes_in_the_way(mover, &contacts, &hit_from_here);
        let allowed = clip_velocity(wanted, slide.planes.iter().map(|plane| plane.normal));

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

        // The next round has what is left of the move, and one more plane to avoid.
        if moved.length() >= NEGLIGIBLE {
            hit_from_here.clear();
        }
        hit_from_here.push(Plane { point: hit.point, normal: hit.normal });
        wanted *= 1.0 - moved.length() / allowed.length();
    }
}

/// What is touching, what sweeps from this place have hit, and a wall for each that is too steep.
fn planes_in_the_way<W: Collision + ?Sized>(
    mover: &Mover<W>,
    contacts: &[Contact],
    hits: &[Plane],
) -> Vec<Plane> {
    let mut planes = Vec::new();
    for contact in contacts {
        planes.push(Plane { point: contact.point, normal: contact.normal });
    }
    for hit in hits {
        let is_known = planes.iter().any(|plane| plane.normal.distance(hit.normal) <= 1e-4);
        if !is_known {
            planes.push(*hit);
        }
    }
    for index in 0..planes.len() {
        if let Some(normal) = mover.wall_for(planes[index].normal) {
            planes.push(Plane { point: planes[index].point, normal });
        }
    }
    planes
}
