//! Luau's mathematics comes from the platform's C library, whose last digits differ from one machine
//! to the next. This gives it `libm`'s.

use mlua::{Lua, Table, Vector};
use quarterstep_mechanics::math::angle_between;

use super::args::vec3;

type OfOne = fn(f64) -> f64;
type OfTwo = fn(f64, f64) -> f64;

const OF_ONE: [(&str, OfOne); 11] = [
    ("sin", libm::sin),
    ("cos", libm::cos),
    ("tan", libm::tan),
    ("asin", libm::asin),
    ("acos", libm::acos),
    ("atan", libm::atan),
    ("sinh", libm::sinh),
    ("cosh", libm::cosh),
    ("tanh", libm::tanh),
    ("exp", libm::exp),
    ("log10", libm::log10),
];
const OF_TWO: [(&str, OfTwo); 2] = [("atan2", libm::atan2), ("pow", libm::pow)];

/// Luau's `^` calls C's `pow` by name, and has no hook. So the program is linked with this one.
#[expect(unsafe_code, reason = "it takes the name of a function of the C library")]
// SAFETY: it has that function's signature and meaning.
#[unsafe(no_mangle)]
extern "C" fn pow(base: f64, exponent: f64) -> f64 {
    libm::pow(base, exponent)
}

// Libraries that are loaded later, such as a user's or a graphics driver, keep the platform's own.
#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "Rust cannot set a symbol's visibility")]
mod hidden {
    std::arch::global_asm!(".hidden pow");
}

/// The compiler would otherwise go straight to its own versions of these.
pub fn replaced_builtins() -> impl Iterator<Item = String> {
    let names = OF_ONE.map(|(name, _)| name).into_iter().chain(OF_TWO.map(|(name, _)| name));
    names.chain(["log"]).map(|name| format!("math.{name}"))
}

pub fn install(lua: &Lua) -> mlua::Result<()> {
    // Using it makes sure that it is linked.
    std::hint::black_box(pow as extern "C" fn(f64, f64) -> f64);

    let math: Table = lua.globals().get("math")?;
    for (name, function) in OF_ONE {
        math.set(name, lua.create_function(move |_, x: f64| Ok(function(x)))?)?;
    }
    for (name, function) in OF_TWO {
        math.set(name, lua.create_function(move |_, (x, y): (f64, f64)| Ok(function(x, y)))?)?;
    }
    math.set("log", lua.create_function(|_, (x, base): (f64, Option<f64>)| Ok(log(x, base)))?)?;

    let angle = |_: &Lua, (a, b, axis): (Vector, Vector, Option<Vector>)| {
        let [a, b] = [a, b].map(vec3);
        let is_clockwise = axis.is_some_and(|axis| a.cross(b).dot(vec3(axis)) < 0.0);
        let angle = angle_between(a, b);
        Ok(if is_clockwise { -angle } else { angle })
    };
    lua.globals().get::<Table>("vector")?.set("angle", lua.create_function(angle)?)
}

fn log(x: f64, base: Option<f64>) -> f64 {
    match base {
        None => libm::log(x),
        Some(2.0) => libm::log2(x),
        Some(10.0) => libm::log10(x),
        Some(base) => libm::log(x) / libm::log(base),
    }
}
