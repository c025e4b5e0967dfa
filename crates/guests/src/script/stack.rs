//! Luau's own stack, for what a script does on every tick.
//!
//! mlua makes a counted reference of each string and table that passes, and a protected call of each
//! allocation. That costs a script more than its own code and its queries together.
//!
//! A [`Stack`] is one call of a C function. Nothing that it has handed out is popped before that call
//! returns, so a slot stays what it was, and a string's bytes stay alive. Luau makes room for each push
//! itself, and raises its errors as C++ exceptions, which run Rust's destructors.
#![expect(unsafe_code, reason = "this is the safe face of Luau's C interface")]

use std::ffi::{CStr, c_int, c_void};
use std::marker::PhantomData;

use glam::{Quat, Vec3};
use mlua::{FromLuaMulti, IntoLua, IntoLuaMulti, Lua, Table, Value, ffi};

/// Marks the userdata that holds a quaternion's four numbers. mlua tags none of its own.
const ROTATION_TAG: c_int = 1;
/// The place in the registry through which a value is handed to mlua.
const HANDOVER: &CStr = c"handover";

#[derive(Clone, Copy)]
pub struct Stack<'a> {
    pub lua: &'a Lua,
    state: *mut ffi::lua_State,
}

/// A script's value: itself if it is plain, and otherwise where it is.
#[derive(Clone, Copy)]
pub enum Datum<'a> {
    Nil,
    Switch(bool),
    Number(f64),
    Vector(Vec3),
    Rotation(Quat),
    Text(&'a [u8]),
    Table(TableSlot<'a>),
    Other(Slot<'a>),
    Kept(Kept),
}

/// A place on the stack.
#[derive(Clone, Copy)]
pub struct Slot<'a>(c_int, PhantomData<Stack<'a>>);

/// One that is known to hold a table.
#[derive(Clone, Copy)]
pub struct TableSlot<'a>(Slot<'a>);

impl<'a> TableSlot<'a> {
    pub fn slot(self) -> Slot<'a> {
        self.0
    }
}

/// A value that lasts as long as its machine, and is quick to push.
#[derive(Clone, Copy)]
pub struct Kept(c_int);

impl Kept {
    pub fn new(lua: &Lua, value: impl IntoLua) -> mlua::Result<Self> {
        let mut number = ffi::LUA_REFNIL;
        // SAFETY: the value is the one argument.
        unsafe { lua.exec_raw::<()>(value, |state| number = ffi::lua_ref(state, 1)) }?;
        Ok(Self(number))
    }
}

/// Call it once for a machine, before all else here.
pub fn install(lua: &Lua, rotation_metatable: Table) -> mlua::Result<()> {
    // SAFETY: the table is the one argument. Each of the two setters pops a value.
    unsafe {
        lua.exec_raw(rotation_metatable, |state| {
            ffi::lua_setuserdatametatable(state, ROTATION_TAG);
            ffi::lua_pushboolean(state, 0);
            ffi::lua_rawsetfield(state, ffi::LUA_REGISTRYINDEX, HANDOVER.as_ptr());
        })
    }
}

/// Runs `work` on a stack that begins with `args`, and converts the value that it returns.
pub fn protected<R: FromLuaMulti>(
    lua: &Lua,
    args: impl IntoLuaMulti,
    work: impl for<'a> FnOnce(Stack<'a>) -> Datum<'a>,
) -> mlua::Result<R> {
    // SAFETY: the closure is a call of its own. The result goes to its first slot, and the rest is dropped.
    unsafe {
        lua.exec_raw(args, |state| {
            let stack = Stack { lua, state };
            stack.push(work(stack));
            if stack.count() > 1 {
                ffi::lua_replace(state, 1);
            }
            ffi::lua_settop(state, 1);
        })
    }
}

/// Reading. None of it allocates in Luau.
impl<'a> Stack<'a> {
    /// # Safety
    ///
    /// `state` is that of a call of a C function in `lua`, which does not return while `'a` lasts.
    pub unsafe fn new(lua: &'a Lua, state: *mut ffi::lua_State) -> Self {
        Self { lua, state }
    }

    pub fn count(self) -> c_int {
        // SAFETY: the state is live.
        unsafe { ffi::lua_gettop(self.state) }
    }

    /// What is in a slot, counted from 1. Past the top it is nil.
    #[inline(always)]
    pub fn get(self, index: c_int) -> Datum<'a> {
        let state = self.state;
        let slot = Slot(index, PhantomData);
        // SAFETY: each is read as the type that Luau says it has. Only `push` makes tagged userdata.
        unsafe {
            match ffi::lua_type(state, index) {
                ffi::LUA_TNONE | ffi::LUA_TNIL => Datum::Nil,
                ffi::LUA_TBOOLEAN => Datum::Switch(ffi::lua_toboolean(state, index) != 0),
                ffi::LUA_TNUMBER => Datum::Number(ffi::lua_tonumber(state, index)),
                ffi::LUA_TINTEGER => {
                    Datum::Number(ffi::lua_tointeger64(state, index, std::ptr::null_mut()) as f64)
                }
                ffi::LUA_TVECTOR => {
                    Datum::Vector(Vec3::from_array(*ffi::lua_tovector(state, index).cast()))
                }
                ffi::LUA_TSTRING => {
                    let mut length = 0;
                    let bytes = ffi::lua_tolstring(state, index, &mut length);
                    Datum::Text(std::slice::from_raw_parts(bytes.cast(), length))
                }
                ffi::LUA_TTABLE => Datum::Table(TableSlot(slot)),
                _ => match ffi::lua_touserdatatagged(state, index, ROTATION_TAG).cast::<[f32; 4]>()
                {
                    numbers if numbers.is_null() => Datum::Other(slot),
                    numbers => Datum::Rotation(Quat::from_array(*numbers)),
                },
            }
        }
    }

    /// What tells one table or function from another.
    pub fn address(self, slot: Slot<'a>) -> *const c_void {
        // SAFETY: the slot is in use.
        unsafe { ffi::lua_topointer(self.state, slot.0) }
    }

    /// Each key and value. They stay on the stack, where a function has room for ten pairs without asking.
    pub fn pairs(self, table: TableSlot<'a>) -> impl Iterator<Item = (Datum<'a>, Datum<'a>)> {
        let mut place = 0;
        std::iter::from_fn(move || {
            // SAFETY: it is a table, and `place` is not negative.
            let next = unsafe { ffi::lua_rawiter(self.state, table.0.0, place) };
            if next < 0 {
                return None;
            }
            place = next;
            let top = self.count();
            Some((self.get(top - 1), self.get(top)))
        })
    }

    pub fn item(self, list: TableSlot<'a>, index: c_int) -> Datum<'a> {
        // SAFETY: it is a table.
        unsafe { ffi::lua_rawgeti_(self.state, list.0.0, index) };
        self.get(self.count())
    }

    pub fn metatable(self, table: TableSlot<'a>) -> Option<TableSlot<'a>> {
        // SAFETY: the slot is in use. If there is a metatable, it is pushed.
        let has_one = unsafe { ffi::lua_getmetatable(self.state, table.0.0) } != 0;
        if has_one { Some(TableSlot(self.top())) } else { None }
    }

    /// The slot as mlua has it, which is slow.
    pub fn value(self, index: c_int) -> mlua::Result<Value> {
        let hand_over = |datum| {
            self.push(datum);
            // SAFETY: it pops that. The key has been there since `install`, so nothing is allocated.
            unsafe { ffi::lua_rawsetfield(self.state, ffi::LUA_REGISTRYINDEX, HANDOVER.as_ptr()) };
        };
        if let Datum::Nil = self.get(index) {
            return Ok(Value::Nil);
        }
        hand_over(Datum::Other(Slot(index, PhantomData)));
        let value = self.lua.named_registry_value(&HANDOVER.to_string_lossy());
        hand_over(Datum::Switch(false));
        value
    }

    /// Such as "a number" or "nil".
    pub fn in_words(self, datum: Datum) -> &'static str {
        match datum {
            Datum::Nil => "nil",
            Datum::Switch(_) => "a boolean",
            Datum::Number(_) => "a number",
            Datum::Vector(_) => "a vector",
            Datum::Rotation(_) => "a quat",
            Datum::Text(_) => "a string",
            Datum::Table(_) => "a table",
            // SAFETY: the slot is in use.
            Datum::Other(slot) if unsafe { ffi::lua_isuserdata(self.state, slot.0) } != 0 => {
                "an error"
            }
            Datum::Other(_) | Datum::Kept(_) => "a function",
        }
    }

    fn top(self) -> Slot<'a> {
        Slot(self.count(), PhantomData)
    }
}

/// Writing, all of which can raise an error.
impl<'a> Stack<'a> {
    #[inline(always)]
    pub fn push(self, datum: Datum) {
        let state = self.state;
        // SAFETY: each pushes one value. A new userdata has the size that it is asked for.
        unsafe {
            match datum {
                Datum::Nil => ffi::lua_pushnil(state),
                Datum::Switch(is_on) => ffi::lua_pushboolean(state, is_on.into()),
                Datum::Number(number) => ffi::lua_pushnumber(state, number),
                Datum::Vector(it) => ffi::lua_pushvector(state, it.x, it.y, it.z),
                Datum::Rotation(quat) => {
                    let size = size_of::<[f32; 4]>();
                    let block = ffi::lua_newuserdatataggedwithmetatable(state, size, ROTATION_TAG);
                    block.cast::<[f32; 4]>().write(quat.to_array());
                }
                Datum::Text(bytes) => {
                    ffi::lua_pushlstring_(state, bytes.as_ptr().cast(), bytes.len())
                }
                Datum::Table(TableSlot(slot)) | Datum::Other(slot) => {
                    ffi::lua_pushvalue(state, slot.0)
                }
                Datum::Kept(kept) => _ = ffi::lua_rawgeti_(state, ffi::LUA_REGISTRYINDEX, kept.0),
            }
        }
    }

    /// With room for so many items of a list, and so many other keys.
    pub fn new_table(self, listed: usize, keyed: usize) -> TableSlot<'a> {
        let room = |count: usize| c_int::try_from(count).unwrap_or(0);
        // SAFETY: it pushes a table.
        unsafe { ffi::lua_createtable(self.state, room(listed), room(keyed)) };
        TableSlot(self.top())
    }

    /// A copy has its keys in place already, which makes it quicker to fill than a new table.
    pub fn copy_of(self, table: TableSlot<'a>) -> TableSlot<'a> {
        // SAFETY: it is a table, and another is pushed.
        unsafe { ffi::lua_clonetable(self.state, table.0.0) };
        TableSlot(self.top())
    }

    /// Brings a kept value onto the stack.
    pub fn fetch(self, kept: Kept) -> Datum<'a> {
        self.push(Datum::Kept(kept));
        self.get(self.count())
    }

    /// Gives a value a slot, from which it is quickest to push again.
    #[inline]
    pub fn hold(self, datum: Datum) -> Datum<'a> {
        self.push(datum);
        Datum::Other(self.top())
    }

    #[inline(always)]
    pub fn set(self, table: TableSlot<'a>, key: Datum, value: Datum) {
        self.push(key);
        self.push(value);
        // SAFETY: it is a table. The two values are popped.
        unsafe { ffi::lua_rawset(self.state, table.0.0) };
    }

    pub fn set_metatable(self, table: TableSlot<'a>, metatable: TableSlot<'a>) {
        self.push(Datum::Table(metatable));
        // SAFETY: both are tables. The second is popped.
        unsafe { ffi::lua_setmetatable(self.state, table.0.0) };
    }
}
