//! Pulling the trail and tuning with a margin, on a throw whose closed form is known.

use glam::{DVec3, dvec3};
use quarterstep_sim::lab::{Goal, Progress, Pull, Spot, Tune};
use quarterstep_sim::{Document, Edit, Freedom, Take};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

/// It is thrown along X, and slides on from where it lands.
const THROW: &str = "
return {
    params = {
        colour = { default = 1, min = 0, max = 9 },
        along = { default = 4, min = 0, max = 20 },
        up = { default = 6, min = 0, max = 20 },
    },
    init = function(cx) return { position = cx.start, t = 0, x = cx.start.x } end,
    step = function(state, params, input, cx)
        state.t += cx.dt
        local height = params.up * state.t - 5 * state.t * state.t
        state.position = vector.create(state.x + params.along * state.t, math.max(height, 0), 0)
    end,
}";

fn throw(more: &str) -> Document {
    let text = format!("format = 1\nsystem = 'throw.luau'\nduration = 4\n{more}");
    Document::with_scripts("throw", &text, &[("throw.luau", THROW)]).unwrap()
}

/// `along` and `up` once the point has been pulled, and how far it is from the goal.
fn pulled(document: &Document, spot: Spot, goal: Goal) -> (f64, f64, f64) {
    let pulled = Pull::grab(document.scene(), spot).unwrap().solve(goal);
    let scene = document.scene().with(pulled.edit()).unwrap();
    assert_eq!(spot.place_in(&Take::simulate(&scene).unwrap()), Some(pulled.place));
    assert!(scene.written("colour").is_null());
    let [along, up] = ["along", "up"].map(|key| scene.value(key).as_f64().unwrap());
    (along, up, pulled.miss)
}

#[test]
fn a_tick_a_peak_and_a_landing_are_pulled_to_the_values_of_the_closed_form() {
    for seed in 0..12 {
        let mut rng = Pcg64::seed_from_u64(seed);
        let rate = [30, 60, 144][seed as usize % 3];
        let document = throw(&format!("tick_rate = {rate}"));
        let x = rng.random_range(1.0..9.0);
        let y = rng.random_range(0.5..5.0);

        let (along, up, _) = pulled(&document, Spot::Tick(rate / 2), Goal::at(dvec3(x, y, 0.0)));
        assert!((0.5 * along - x).abs() < 0.02, "seed {seed}: {along}");
        assert!((0.5 * up - 1.25 - y).abs() < 0.02, "seed {seed}: {up}");

        let (along, up, _) = pulled(&document, Spot::Peak(0), Goal::at(dvec3(x, y, 7.0)));
        assert!((up * up / 20.0 - y).abs() < 0.02, "seed {seed}: {up}");
        assert_eq!(along, 4.0, "seed {seed}");

        // It is seen from the side, and the depth that the pointer gives is wrong.
        let (along, up, _) =
            pulled(&document, Spot::Landing(0), Goal::seen_along(dvec3(x, 0.0, 3.0), DVec3::Z));
        assert!((along * up / 5.0 - x).abs() < 0.03, "seed {seed}: {along} and {up}");
    }
}

#[test]
fn only_the_chosen_values_move_within_their_ranges_and_the_rest_of_the_way_is_the_miss() {
    let document = throw("[[tune]]\nkey = 'up'\nmin = 5\nmax = 8");
    let (along, up, miss) = pulled(&document, Spot::Landing(0), Goal::at(dvec3(10.0, 0.0, 0.0)));
    assert_eq!((along, up), (4.0, 8.0));
    assert!((miss - 3.6).abs() < 0.01, "{miss}");

    let refusal = Pull::grab(throw("").scene(), Spot::Tick(0)).err().unwrap();
    assert_eq!(refusal.to_string(), "no parameter moves this point of the trail");
}

/// The peak is from 3.2 to 5 m for an `up` from 8 to 10.
const HIGH_ENOUGH: &str = "[[expect]]\nmetric = 'max(position.y)'\nmin = 3.2\nmax = 5\n";

#[test]
fn tuning_leaves_a_margin_unless_told_not_to_and_its_room_is_true() {
    let mut tune = Tune::new(vec![throw(HIGH_ENOUGH).scene().clone()]);
    tune.freedoms = vec![Freedom::new("up", 0.0, 20.0)];
    tune.margin = 0.03;
    let tuned = tune.run(&Progress::default()).unwrap();
    let up = tuned.values[0].1.as_f64().unwrap();
    assert!((8.0 / 0.97..8.6).contains(&up), "{up}");
    let [least, greatest] = tuned.room[0];
    assert!((8.0..=0.971 * up).contains(&least), "{least}");
    assert!((9.3..=10.0).contains(&greatest), "{greatest}");

    tune.margin = 0.0;
    let up = tune.run(&Progress::default()).unwrap().values[0].1.as_f64().unwrap();
    assert!((8.0..8.05).contains(&up), "{up}");
}

#[test]
fn a_start_is_tuned_like_a_parameter_and_is_no_preset() {
    let mut document = throw("[[expect]]\nmetric = 'final(position.x)'\nmin = 19\nmax = 20");
    let entry = serde_json::json!({ "key": "setup.position.x", "min": -5, "max": 5 });
    document.apply(Edit::append("tune", [entry])).unwrap();
    let mut tune = Tune::new(vec![document.scene().clone()]);
    tune.margin = 0.03;
    let tuned = tune.run(&Progress::default()).unwrap();
    let x = tuned.values[0].1.as_f64().unwrap();
    assert!((3.3..=3.7).contains(&x), "{x}");
    let refusal =
        tuned.save_preset(&tempfile::tempdir().unwrap().path().join("a.toml")).unwrap_err();
    assert!(refusal.to_string().contains("a preset holds only parameters"), "{refusal}");
}
