//! All that a script makes while it loads is constant from then on: a seek could not restore it.
//!
//! Tables are frozen. An upvalue cannot be, so each is compared with its first value after every call.
#![expect(unsafe_code, reason = "mlua has no access to upvalues")]

use std::collections::{HashMap, HashSet, VecDeque};
use std::ffi::{CStr, c_int, c_void};

use mlua::{Function, Lua, Table, Value, ffi};
use quarterstep_sdk::{Error, Result};

use super::args::internal;
use super::faults;
use super::sources::Sources;

pub struct Constants {
    /// The tables and functions that a state may refer to, from 1. Every machine numbers them alike.
    pub values: Table,
    /// Such as `Modes.run`, for a saved state.
    pub names: Vec<String>,
    numbers: HashMap<*const c_void, u32>,
    upvalues: Vec<Upvalue>,
    /// Each upvalue's function and then its first value.
    watch_list: Table,
}

struct Upvalue {
    function: Function,
    index: c_int,
    name: String,
    /// That of its first value, if that is a table or a function. Otherwise it is null.
    address: *const c_void,
}

/// The name and the value of a function's upvalue, counted from 1.
fn upvalue(lua: &Lua, function: &Function, index: c_int) -> mlua::Result<Option<(String, Value)>> {
    let mut name = None;
    // SAFETY: the function is the one argument. A name that is not null is a string of the function's.
    let (_, value): (Value, Value) = unsafe {
        lua.exec_raw(function, |state| {
            let found = ffi::lua_getupvalue(state, 1, index);
            if !found.is_null() {
                name = Some(CStr::from_ptr(found).to_string_lossy().into_owned());
            }
        })?
    };
    Ok(name.map(|name| (name, value)))
}

impl Constants {
    /// Freezes all that can be reached from `roots`.
    pub fn freeze(lua: &Lua, roots: Vec<(String, Value)>) -> mlua::Result<Self> {
        let mut constants = Self {
            values: lua.create_table()?,
            names: Vec::new(),
            numbers: HashMap::new(),
            upvalues: Vec::new(),
            watch_list: lua.create_table()?,
        };
        let mut seen = HashSet::new();
        let mut named: VecDeque<_> = roots.into();
        // What is stored under a table or a function comes in the order of addresses, and so gets no number.
        let mut unnamed = Vec::new();
        loop {
            let (name, value) = match named.pop_front() {
                Some((name, value)) => (Some(name), value),
                None => match unnamed.pop() {
                    Some(value) => (None, value),
                    None => return Ok(constants),
                },
            };
            if !seen.insert(value.to_pointer()) {
                continue;
            }
            for (part, child) in constants.freeze_one(lua, &value)? {
                match (&name, part) {
                    // A chain of tables must not make ever longer names.
                    (Some(name), Some(part)) if name.len() > 60 => named.push_back((part, child)),
                    (Some(name), Some(part)) => named.push_back((format!("{name}.{part}"), child)),
                    _ => unnamed.push(child),
                }
            }
            if let Some(name) = name {
                constants.numbers.insert(value.to_pointer(), constants.names.len() as u32);
                constants.values.raw_push(value)?;
                constants.names.push(name);
            }
        }
    }

    /// Returns the tables and functions that it holds, each with its key if that is plain.
    fn freeze_one(
        &mut self,
        lua: &Lua,
        value: &Value,
    ) -> mlua::Result<Vec<(Option<String>, Value)>> {
        let is_object = |value: &Value| value.is_table() || value.is_function();
        let mut children = Vec::new();
        if let Value::Table(table) = value {
            table.set_readonly(true);
            table.for_each(|key: Value, value: Value| {
                if is_object(&key) {
                    children.push((None, key.clone()));
                }
                if is_object(&value) {
                    let is_plain = !is_object(&key) && !key.is_userdata();
                    children.push((if is_plain { key.to_string().ok() } else { None }, value));
                }
                Ok(())
            })?;
            children.sort_by(|a, b| a.0.cmp(&b.0));
            children
                .extend(table.metatable().map(|it| (Some("meta".to_owned()), Value::Table(it))));
        }
        if let Value::Function(function) = value
            && function.info().what != "C"
            && function.info().source.as_deref() != Some(faults::PRELUDE)
        {
            let mut index = 1;
            while let Some((name, value)) = upvalue(lua, function, index)? {
                let place = 2 * self.upvalues.len();
                self.watch_list.raw_set(place + 1, function)?;
                self.watch_list.raw_set(place + 2, &value)?;
                self.upvalues.push(Upvalue {
                    function: function.clone(),
                    index,
                    name: name.clone(),
                    address: if is_object(&value) { value.to_pointer() } else { std::ptr::null() },
                });
                if is_object(&value) {
                    children.push((Some(name), value));
                }
                index += 1;
            }
        }
        Ok(children)
    }

    /// Counted from 0, as the names are.
    pub fn number_of(&self, address: *const c_void) -> Option<u32> {
        self.numbers.get(&address).copied()
    }

    /// Refuses an upvalue that has been given another value.
    pub fn check(&self, lua: &Lua, sources: &Sources) -> Result<()> {
        let Some(changed) = self.first_changed(lua).map_err(internal)? else { return Ok(()) };
        let info = changed.function.info();
        let file = info.source.unwrap_or_default();
        let first_line = info.line_defined.ok_or_else(|| Error::new(faults::KEEP_IT_IN_STATE))?;
        Err(faults::hidden_state(sources, file.trim_start_matches('='), first_line, &changed.name))
    }

    fn first_changed(&self, lua: &Lua) -> mlua::Result<Option<&Upvalue>> {
        let mut changed = None;
        // SAFETY: the list is the one argument, and has a function and a value for each upvalue. Luau
        // makes room for each push. A function stays in the second slot while its upvalues are read.
        unsafe {
            lua.exec_raw::<()>(&self.watch_list, |state| {
                for (place, upvalue) in (0..).step_by(2).zip(&self.upvalues) {
                    if upvalue.index == 1 {
                        ffi::lua_settop(state, 1);
                        ffi::lua_rawgeti_(state, 1, place + 1);
                    }
                    ffi::lua_getupvalue(state, 2, upvalue.index);
                    let is_same = if upvalue.address.is_null() {
                        ffi::lua_rawgeti_(state, 1, place + 2);
                        let is_nan = |index| ffi::lua_rawequal(state, index, index) == 0;
                        ffi::lua_rawequal(state, -1, -2) != 0 || is_nan(-1) && is_nan(-2)
                    } else {
                        // The list keeps the first value alive, so no other can have its address.
                        ffi::lua_topointer(state, -1) == upvalue.address
                    };
                    if !is_same {
                        changed = Some(upvalue);
                        return;
                    }
                }
            })?;
        }
        Ok(changed)
    }
}
