//! Rust functions that a script calls straight from Luau, and the values that they return.
#![expect(unsafe_code, reason = "a function of Luau's C interface")]

use std::ffi::c_int;
use std::panic::{AssertUnwindSafe, catch_unwind};

use glam::{Quat, Vec3};
use mlua::{Function, Lua, WeakLua, ffi};

use super::stack::{Datum, Stack};

/// What a function can return. It is made once the function's own work is done.
pub trait Returned {
    /// Pushes each value, after all else that it needs the stack for, and says how many there are.
    fn push_onto(self, stack: Stack) -> c_int;
}

/// One value that a function can return.
pub trait Make {
    fn make(self, stack: Stack<'_>) -> Datum<'_>;
}

/// A function that takes its arguments from the stack. `work` must only read from that: an exception of
/// Luau's, such as for want of memory, cannot pass the place where a panic is caught.
pub fn function<R: Returned, F: Fn(Stack) -> Result<R, String> + 'static>(
    lua: &Lua,
    work: F,
) -> mlua::Result<Function> {
    unsafe extern "C-unwind" fn call<R: Returned, F: Fn(Stack) -> Result<R, String>>(
        state: *mut ffi::lua_State,
    ) -> c_int {
        // SAFETY: the upvalue is the box that is stored below, and lives as long as this function.
        let (machine, work) = unsafe {
            &**ffi::lua_touserdata(state, ffi::lua_upvalueindex(1)).cast::<Box<(WeakLua, F)>>()
        };
        let Some(lua) = machine.try_upgrade() else { return 0 };
        // SAFETY: Luau is calling this function with that state.
        let stack = unsafe { Stack::new(&lua, state) };
        // A panic that went through Luau would leave its stack in the middle of a call.
        let cause = match catch_unwind(AssertUnwindSafe(|| work(stack))) {
            Ok(Ok(returned)) => return returned.push_onto(stack),
            Ok(Err(cause)) => cause,
            Err(panic) => {
                let formatted = panic.downcast_ref::<String>().map(String::as_str);
                let words = formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
                format!("this call met a bug in Quarterstep: {words}")
            }
        };
        stack.push(Datum::Text(cause.as_bytes()));
        // SAFETY: the message is on top.
        unsafe { ffi::lua_error(state) }
    }

    let upvalue = Box::new((lua.weak(), work));
    // SAFETY: the closure takes the userdata as its one upvalue, and Luau drops that with it.
    unsafe {
        lua.exec_raw((), |state| {
            ffi::lua_newuserdata_t(state, upvalue);
            ffi::lua_pushcclosure(state, call::<R, F>, 1);
        })
    }
}

fn push_all<const COUNT: usize>(stack: Stack, data: [Datum; COUNT]) -> c_int {
    for datum in data {
        stack.push(datum);
    }
    COUNT as c_int
}

impl Make for Datum<'static> {
    fn make(self, _: Stack<'_>) -> Datum<'_> {
        self
    }
}

impl Make for f32 {
    fn make(self, _: Stack<'_>) -> Datum<'_> {
        Datum::Number(self.into())
    }
}

impl Make for Vec3 {
    fn make(self, _: Stack<'_>) -> Datum<'_> {
        Datum::Vector(self)
    }
}

impl Make for Quat {
    fn make(self, _: Stack<'_>) -> Datum<'_> {
        Datum::Rotation(self)
    }
}

impl Make for String {
    fn make(self, stack: Stack<'_>) -> Datum<'_> {
        stack.hold(Datum::Text(self.as_bytes()))
    }
}

impl Returned for () {
    fn push_onto(self, _: Stack) -> c_int {
        0
    }
}

impl<A: Make> Returned for A {
    fn push_onto(self, stack: Stack) -> c_int {
        push_all(stack, [self.make(stack)])
    }
}

impl<A: Make, B: Make> Returned for (A, B) {
    fn push_onto(self, stack: Stack) -> c_int {
        push_all(stack, [self.0.make(stack), self.1.make(stack)])
    }
}

impl<A: Make, B: Make, C: Make> Returned for (A, B, C) {
    fn push_onto(self, stack: Stack) -> c_int {
        push_all(stack, [self.0.make(stack), self.1.make(stack), self.2.make(stack)])
    }
}
