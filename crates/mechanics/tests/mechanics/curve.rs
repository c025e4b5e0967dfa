use glam::vec2;
use quarterstep_mechanics::curve::Curve;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

fn random_curve(rng: &mut Pcg64) -> Curve {
    let count = rng.random_range(2..9_u8);
    let key = |index: u8| {
        [
            (f32::from(index) + rng.random_range(0.0..0.9)) / f32::from(count),
            rng.random_range(-2.0..2.0),
        ]
    };
    Curve::new(Vec::from_iter((0..count).map(key)))
}

#[test]
fn it_meets_each_key_goes_one_way_between_two_and_is_level_outside() {
    let mut rng = Pcg64::seed_from_u64(1);
    for _ in 0..500 {
        let curve = random_curve(&mut rng);
        let keys = curve.keys();
        for pair in keys.windows(2) {
            let [[x0, y0], [x1, y1]] = [pair[0], pair[1]];
            assert_eq!(curve.at(x0), y0);
            let along = (0..=50_u8).map(|step| curve.at(x0 + (x1 - x0) * f32::from(step) / 50.0));
            let along: Vec<f32> = along.collect();
            assert!((along[50] - y1).abs() < 1e-3, "{curve:?}");
            assert!(
                along.windows(2).all(|it| (it[1] - it[0]) * (y1 - y0).signum() > -1e-5),
                "{curve:?}"
            );
        }
        assert_eq!(curve.at(-1.0), keys[0][1]);
        assert_eq!(curve.at(2.0), keys[keys.len() - 1][1]);
    }
}

#[test]
fn it_has_no_corner_at_a_key() {
    let curve = Curve::new([[0.0, 0.0], [0.3, 0.1], [0.6, 0.9], [1.0, 1.0]]);
    for x in [0.3, 0.6] {
        let before = (curve.at(x) - curve.at(x - 1e-3)) / 1e-3;
        let after = (curve.at(x + 1e-3) - curve.at(x)) / 1e-3;
        assert!((before - after).abs() < 0.05, "{before} and {after}");
    }
}

#[test]
fn the_defaults_change_no_bit() {
    let mut rng = Pcg64::seed_from_u64(2);
    for _ in 0..1000 {
        let stick = vec2(rng.random_range(-1.0..1.0), rng.random_range(-1.0..1.0));
        assert_eq!(Curve::default().reshape(stick), stick);
        assert_eq!(Curve::flat(1.0).at(stick.x), 1.0);
    }
}
