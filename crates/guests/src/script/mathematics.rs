//! Luau's mathematics comes from the platform's C library, whose last digits differ from one machine
//! to the next. This gives it `libm`'s.

use std::ffi::c_int;

use mlua::{Lua, Table, Vector, ffi};
use quarterstep_mechanics::math::angle_between;

use super::args::vec3;

/// A function of Luau's own interface. Through mlua a call would cost several times its sine.
macro_rules! bare {
    ($name:literal, $function:path, $($place:literal),+) => {{
        #[expect(unsafe_code, reason = "see above")]
        unsafe extern "C-unwind" fn call(state: *mut ffi::lua_State) -> c_int {
            // SAFETY: Luau calls it with a live state, which has room for a result.
            unsafe { ffi::lua_pushnumber(state, $function($(ffi::luaL_checknumber(state, $place)),+)) };
            1
        }
        ($name, call as ffi::lua_CFunction)
    }};
}

const FUNCTIONS: [(&str, ffi::lua_CFunction); 13] = [
    bare!("sin", libm::sin, 1),
    bare!("cos", libm::cos, 1),
    bare!("tan", libm::tan, 1),
    bare!("asin", libm::asin, 1),
    bare!("acos", libm::acos, 1),
    bare!("atan", libm::atan, 1),
    bare!("sinh", libm::sinh, 1),
    bare!("cosh", libm::cosh, 1),
    bare!("tanh", libm::tanh, 1),
    bare!("exp", libm::exp, 1),
    bare!("log10", libm::log10, 1),
    bare!("atan2", libm::atan2, 1, 2),
    bare!("pow", libm::pow, 1, 2),
];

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
    let names = FUNCTIONS.into_iter().map(|(name, _)| name);
    names.chain(["log"]).map(|name| format!("math.{name}"))
}

pub fn install(lua: &Lua) -> mlua::Result<()> {
    // Using it makes sure that it is linked.
    std::hint::black_box(pow as extern "C" fn(f64, f64) -> f64);

    let math: Table = lua.globals().get("math")?;
    for (name, function) in FUNCTIONS {
        #[expect(unsafe_code, reason = "it is a bare function")]
        // SAFETY: each keeps to Luau's protocol, as above.
        math.set(name, unsafe { lua.create_c_function(function) }?)?;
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
