//! Each system beside a ball of 65,000 triangles, against the same ball in 224.

use anyhow::{Result, ensure};
use quarterstep_sim::{Document, Take};

use crate::{median, report, timed};

const SIDES: [u32; 2] = [16, 256];

/// Ten seconds on a floor with a ball on it.
fn scene(system: &str, radius: f64, sides: u32, rest: &str) -> Result<Document> {
    let text = format!(
        "format = 1\nsystem = '{system}'\nduration = 10\n\
         [[level.box]]\ncenter = [0, -0.5, 0]\nsize = [60, 1, 60]\n\
         [[level.sphere]]\ncenter = [0.7, {radius}, 0]\nradius = {radius}\nsides = {sides}\n{rest}"
    );
    Ok(Document::from_text("dense", &text)?)
}

/// The milliseconds of its first take, which loads the level, and of a later one.
fn times(document: &Document) -> Result<[f64; 2]> {
    let (first, take) = timed(|| Take::simulate(document.scene()));
    ensure!(take?.stopped_by().is_none(), "it stops early");
    Ok([first, median(5, |_| Ok(Take::simulate(document.scene())?))?])
}

pub fn ball() -> Result<()> {
    let round = "[[input]]\nat = 0\nmove = [0, 0.8]\nturn = [1]\n";
    let boots = format!("[setup]\nposition = [-0.1, 0, 0]\nmode = 'magboots'\n{round}");
    let shell = format!("{boots}[params]\nmagboots.estimator = 'feet_shell'\n");
    let over = "[setup]\nposition = [0.65, 0, 2]\nmode = 'walk'\n[[input]]\nat = 0\nmove = [0, 0.3]\n\
                [[input]]\nat = 5\nmove = [0, -0.3]\n[params]\nwalk.step_height = 0.55\n";
    let drone =
        "[[setup.drone]]\nposition = [-3, 1.5, 0]\npatrol = [[4, 1.5, 0.2], [-3, 1.5, 0]]\n";
    let ship = "[setup]\nposition = [0.7, 3, 14]\nvelocity = [0, 0, -2]\n";
    let cases = [
        ("magboots", "locomotion", 0.25, &*boots),
        ("feet_shell", "locomotion", 0.25, &shell),
        ("ledge guard, foot IK", "locomotion", 0.25, over),
        ("drone", "drones", 1.5, drone),
        ("depth buffer, forcefield", "flight", 1.9, ship),
    ];
    for (name, system, radius, rest) in cases {
        let [_, coarse] = times(&scene(system, radius, SIDES[0], rest)?)?;
        let [first, dense] = times(&scene(system, radius, SIDES[1], rest)?)?;
        report(&format!("dense: {name}"), dense, "ms", 250.0);
        report(&format!("dense: {name}, against 16 sides"), dense / coarse, "times", 4.0);
        report(&format!("dense: {name}, loading"), first - dense, "ms", 1000.0);
    }
    Ok(())
}

/// A walk among lifts, of which only a few are ever near.
fn among_lifts(count: u32) -> Result<f64> {
    let mut rest = "[[input]]\nat = 0\nmove = [0, 0.8]\nturn = [0.3]\n".to_owned();
    for lift in 0..count {
        let x = 5 + 3 * (lift % 50);
        let z = 3 * (lift / 50);
        rest += &format!(
            "[[level.box]]\ncenter = [{x}, 1, {z}]\nsize = [1, 1, 1]\nmotion.travel = [0, 2, 0]\n"
        );
    }
    Ok(times(&scene("locomotion", 0.25, 16, &rest)?)?[1])
}

pub fn moving_pieces() -> Result<()> {
    let many = among_lifts(2000)?;
    report("moving: 10 s among 2,000 pieces", many, "ms", 1000.0);
    report("moving: ten times the pieces", many / among_lifts(200)?, "times", 12.0);
    Ok(())
}
