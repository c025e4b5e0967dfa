//! Ends a call that runs on for ever, or takes ever more memory.

use std::cell::Cell;
use std::ffi::c_int;
use std::time::{Duration, Instant};

use mlua::{Lua, VmState, ffi};

/// For one call of `init`, `step` or `draw`, or for loading.
const MOST_TIME: Duration = Duration::from_secs(1);
/// A longer gap between two looks at the clock is most likely a machine that slept.
const LONGEST_GAP: Duration = Duration::from_millis(400);
const MOST_MEGABYTES: usize = 64;
/// Luau offers an interrupt at each call and each turn of a loop. One in so many is taken.
const INTERRUPT_INTERVAL: u32 = 32;

type Interrupt = unsafe extern "C-unwind" fn(*mut ffi::lua_State, c_int);

// A thread runs one call at a time.
thread_local! {
    static COUNTDOWN: Cell<u32> = const { Cell::new(0) };
    /// mlua's own, which costs more than a script's own work if it is entered every time.
    static FULL_INTERRUPT: Cell<Option<Interrupt>> = const { Cell::new(None) };
    static LAST_LOOK: Cell<Option<Instant>> = const { Cell::new(None) };
    static SPENT: Cell<Duration> = const { Cell::new(Duration::ZERO) };
    static BREACH: Cell<Option<Breach>> = const { Cell::new(None) };
}

#[derive(Clone, Copy)]
pub enum Breach {
    Time,
    Memory,
}

impl Breach {
    pub fn cause(self) -> String {
        match self {
            Self::Time => {
                "it was still running after a second; is this an endless loop?".to_owned()
            }
            Self::Memory => format!("it ran out of memory; a script can use {MOST_MEGABYTES} MB"),
        }
    }
}

#[expect(unsafe_code, reason = "mlua cannot skip interrupts")]
pub fn install(lua: &Lua) -> mlua::Result<()> {
    lua.set_interrupt(look);

    unsafe extern "C-unwind" fn now_and_then(state: *mut ffi::lua_State, gc: c_int) {
        let is_from_the_collector = gc >= 0;
        if is_from_the_collector {
            return;
        }
        if let Some(left) = COUNTDOWN.get().checked_sub(1) {
            return COUNTDOWN.set(left);
        }
        if let Some(full) = FULL_INTERRUPT.get() {
            // SAFETY: it is called as Luau would have called it.
            unsafe { full(state, gc) }
        }
    }
    // SAFETY: the state is live, and owns its callbacks. The closure leaves the stack alone.
    unsafe {
        lua.exec_raw((), |state| {
            FULL_INTERRUPT.set((*ffi::lua_callbacks(state)).interrupt.replace(now_and_then));
        })
    }
}

/// Runs a script's own code. This limit stops one huge allocation, and the interrupt's stops many small
/// ones sooner, while there is still room to find their line. It is lifted between calls, since under
/// it mlua makes a protected call for each key that it sets.
pub fn limited<T>(lua: &Lua, work: impl FnOnce() -> T) -> T {
    // It fails only for a machine that mlua did not make.
    let before = lua.set_memory_limit((2 * MOST_MEGABYTES) << 20).unwrap_or_default();
    let result = work();
    _ = lua.set_memory_limit(before);
    result
}

pub fn begin_call() {
    COUNTDOWN.set(INTERRUPT_INTERVAL);
    LAST_LOOK.set(None);
    SPENT.set(Duration::ZERO);
    BREACH.set(None);
}

/// The limit that this call has gone past, even if the script caught the error.
pub fn breach() -> Option<Breach> {
    BREACH.get()
}

fn look(lua: &Lua) -> mlua::Result<VmState> {
    let now = Instant::now();
    if let Some(last) = LAST_LOOK.replace(Some(now)) {
        SPENT.set(SPENT.get() + (now - last).min(LONGEST_GAP));
    }
    if SPENT.get() > MOST_TIME {
        BREACH.set(BREACH.get().or(Some(Breach::Time)));
    }
    if lua.used_memory() > MOST_MEGABYTES << 20 {
        BREACH.set(BREACH.get().or(Some(Breach::Memory)));
    }
    // After a breach the countdown stays at zero. Every interrupt then fails, so `pcall` cannot go on.
    if let Some(breach) = BREACH.get() {
        return Err(mlua::Error::runtime(breach.cause()));
    }
    COUNTDOWN.set(INTERRUPT_INTERVAL);
    Ok(VmState::Continue)
}
