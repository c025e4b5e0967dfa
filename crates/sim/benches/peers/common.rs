//! The levels, and the clock.

use std::path::{Path, PathBuf};
use std::time::Instant;

use glam::{Vec3, vec3};

/// The file that `QUARTERSTEP_BENCH_LEVEL` names, or else the corpus's OBJ levels and zdm2.glb, if it is there.
pub fn levels() -> Vec<PathBuf> {
    if let Some(path) = std::env::var_os("QUARTERSTEP_BENCH_LEVEL") {
        return vec![path.into()];
    }
    let beside_checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus");
    let corpus = std::env::var_os("QUARTERSTEP_CORPUS").map_or(beside_checkout, PathBuf::from);
    let files = std::fs::read_dir(corpus.join("levels")).into_iter().flatten().flatten();
    let mut levels: Vec<_> = files.map(|file| file.path()).collect();
    levels.retain(|path| {
        path.extension().is_some_and(|it| it == "obj") || path.ends_with("zdm2.glb")
    });
    levels.sort();
    levels
}

/// Hills in cells of 0.7 m, with `reach` cells each way from the origin.
pub fn rough_ground(reach: i16) -> impl Iterator<Item = [Vec3; 3]> {
    let corner = |x: i16, z: i16| {
        let (x, z) = (f32::from(x) * 0.7, f32::from(z) * 0.7);
        vec3(x, libm::sinf(0.6 * x) * libm::cosf(0.9 * z) * 1.5 + 0.2 * libm::sinf(x * z), z)
    };
    let cells = (-reach..reach).flat_map(move |x| (-reach..reach).map(move |z| (x, z)));
    cells.flat_map(move |(x, z)| {
        let [a, b, c, d] = [corner(x, z), corner(x, z + 1), corner(x + 1, z + 1), corner(x + 1, z)];
        [[a, b, c], [a, c, d]]
    })
}

/// The seconds that it takes, and its result.
pub fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = std::hint::black_box(work());
    (start.elapsed().as_secs_f64(), result)
}
