//! A sandboxed Luau machine with one script loaded. It holds nothing of any take between calls.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use mlua::chunk::ChunkMode;
use mlua::{Function, Lua, LuaOptions, StdLib, Table, Value, Variadic};
use quarterstep_sdk::{Context, Error, Result};

use super::args::{in_words, internal};
use super::constants::Constants;
use super::context::{self, Link, Methods};
use super::running::Tables;
use super::sources::{Sources, at_line};
use super::{Program, declare, drawing, faults, given, limits, mathematics, quaternion, queries};

/// They load code, or show the collector at work, or reach round the sandbox.
const REMOVED: [&str; 6] =
    ["loadstring", "getfenv", "setfenv", "collectgarbage", "gcinfo", "newproxy"];
/// A thread keeps the machines of so many scripts: the newest version, and some for ghosts.
const MOST_KEPT: usize = 4;

thread_local! {
    /// The one that was used last comes last.
    #[expect(clippy::vec_box, reason = "one is taken out and put back on every tick")]
    static KEPT: RefCell<Vec<Box<Machine>>> = const { RefCell::new(Vec::new()) };
}

pub struct Machine {
    pub cx: Table,
    pub constants: Constants,
    /// The last take's parameters and so on, which the next call most likely needs too.
    pub tables: Tables,
    module: Table,
    /// It is asked for on every tick.
    step: Option<Function>,
    /// What the prelude reads, and whether that now says that the tick is explained.
    tick: (Table, Cell<bool>),
    caller: Rc<Caller>,
    link: Rc<Link>,
    pub lua: Lua,
}

/// Calls a script's functions, and finds the line of an error.
struct Caller {
    sources: Arc<Sources>,
    xpcall: Function,
    handler: Function,
    /// What the handler made of the last error.
    fault: Rc<RefCell<Option<Error>>>,
    /// What each file returned, or `None` while it runs.
    modules: RefCell<BTreeMap<String, Option<Value>>>,
}

impl Caller {
    fn new(lua: &Lua, sources: &Arc<Sources>) -> mlua::Result<Self> {
        let fault = Rc::new(RefCell::new(None));
        let own_fault = fault.clone();
        let own_sources = sources.clone();
        let handler = lua.create_function(move |lua, raised: Value| {
            own_fault.replace(Some(faults::describe(lua, &raised, &own_sources)));
            Ok(())
        })?;
        let xpcall = lua.globals().get("xpcall")?;
        Ok(Self { sources: sources.clone(), xpcall, handler, fault, modules: RefCell::default() })
    }

    fn call(&self, lua: &Lua, function: &Function, args: &[&Table]) -> Result<Value> {
        let all = (function, &self.handler, Variadic::from_iter(args.iter().copied()));
        let outcome = limits::limited(lua, || self.xpcall.call::<(bool, Value)>(all));
        let unplaced = |cause: String| Error::new(cause).in_source(self.sources.main());
        match (outcome, limits::breach()) {
            (Ok((true, returned)), None) => Ok(returned),
            // With no room left, even the handler can fail.
            (_, breach) => Err(self
                .fault
                .take()
                .unwrap_or_else(|| unplaced(breach.unwrap_or(limits::Breach::Memory).cause()))),
        }
    }

    fn run_file(&self, lua: &Lua, name: &str) -> Result<Value> {
        let bytecode = self.sources.bytecode(name)?;
        let chunk = lua.load(&*bytecode).set_name(format!("={name}")).set_mode(ChunkMode::Binary);
        self.modules.borrow_mut().insert(name.to_owned(), None);
        let returned = self.call(lua, &chunk.into_function().map_err(internal)?, &[])?;
        self.modules.borrow_mut().insert(name.to_owned(), Some(returned.clone()));
        Ok(returned)
    }

    fn require(&self, lua: &Lua, wanted: &str, has_loaded: bool) -> Result<Value> {
        let from = faults::current_line(lua).map(|(file, _)| file).unwrap_or_default();
        let name = Sources::resolve(&from, wanted)?;
        let known = self.modules.borrow().get(&name).cloned();
        match known {
            Some(Some(returned)) => Ok(returned),
            Some(None) => Err(Error::new(format!("`{name}` and this file require each other"))),
            // A pack must know all of a script's files without playing it.
            None if has_loaded => Err(Error::new("call `require` at the top of the file")),
            None => self.run_file(lua, &name),
        }
    }
}

impl Machine {
    /// Loads a script for the first time, which reads its files and its declaration.
    pub fn first(sources: &Arc<Sources>) -> Result<Arc<Program>> {
        let machine = Self::load(sources)?;
        let read = declare::read(&machine.module, sources);
        let (declaration, channels) = read.map_err(|error| sources.locate(error))?;
        let constants = machine.constants.names.clone();
        let program =
            Arc::new(Program { sources: sources.clone(), declaration, channels, constants });
        machine.link.program.get_or_init(|| program.clone());
        machine.keep();
        Ok(program)
    }

    /// Gives `work` this thread's machine for a script.
    pub fn with<T>(program: &Arc<Program>, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let is_its = |it: &Self| it.link.program.get().is_some_and(|own| Arc::ptr_eq(own, program));
        let kept = KEPT.with_borrow_mut(|kept| {
            Some(kept.remove(kept.iter().rposition(|machine| is_its(machine))?))
        });
        let mut machine = match kept {
            Some(machine) => machine,
            None => Self::load(&program.sources)?,
        };
        machine.link.program.get_or_init(|| program.clone());
        // After an error it is dropped, since it may be full, or have a changed upvalue.
        let result = work(&mut machine)?;
        machine.keep();
        Ok(result)
    }

    fn keep(self: Box<Self>) {
        KEPT.with_borrow_mut(|kept| {
            if kept.len() >= MOST_KEPT {
                kept.remove(0);
            }
            kept.push(self);
        });
    }

    fn load(sources: &Arc<Sources>) -> Result<Box<Self>> {
        limits::begin_call();
        let link = Rc::new(Link::default());
        let (lua, caller) = sandbox(sources, &link).map_err(internal)?;
        let tick = lua.create_table().map_err(internal)?;
        let cx = make_cx(&lua, &link, &tick).map_err(internal)?;

        let module = caller.run_file(&lua, sources.main())?;
        let Value::Table(module) = module else {
            let wanted = "a script must end with `return { init = …, step = … }`";
            let cause = format!("{wanted}, and this one returns {}", in_words(&module));
            return Err(Error::new(cause).in_source(sources.main()));
        };

        let mut roots = vec![("script".to_owned(), Value::Table(module.clone()))];
        let modules = caller.modules.borrow().clone();
        roots.extend(modules.into_iter().filter_map(|(name, returned)| Some((name, returned?))));
        roots.retain(|(_, root)| root.is_table() || root.is_function());
        let strict = given::strict_metatable(&lua).map_err(internal)?;
        for (name, table) in [("globals", lua.globals()), ("cx", cx.clone()), ("strict", strict)] {
            roots.push((name.to_owned(), Value::Table(table)));
        }
        let constants = Constants::freeze(&lua, roots).map_err(internal)?;
        Ok(Box::new(Self {
            cx,
            constants,
            tables: Tables::default(),
            step: module.raw_get("step").ok(),
            module,
            tick: (tick, Cell::new(false)),
            caller,
            link,
            lua,
        }))
    }

    /// Calls `init`, `step` or `draw`. One that the script does not have returns nil.
    pub fn call(&self, name: &str, args: &[&Table], cx: &mut Context) -> Result<Value> {
        let Some(function) = self.function(name) else { return Ok(Value::Nil) };
        let (tick, was_explained) = &self.tick;
        let is_explained = cx.explanation().is_some();
        if was_explained.replace(is_explained) != is_explained {
            tick.raw_set("is_explained", is_explained).map_err(internal)?;
        }
        limits::begin_call();
        let returned = self.link.lend(cx, || self.caller.call(&self.lua, &function, args))?;
        self.constants.check(&self.lua, &self.caller.sources)?;
        Ok(returned)
    }

    fn function(&self, name: &str) -> Option<Function> {
        if name == "step" { self.step.clone() } else { self.module.raw_get(name).ok() }
    }

    /// Gives an error in what a function left behind the line on which that function begins.
    pub fn blame(&self, name: &str, error: Error) -> Error {
        let Some(info) = self.function(name).map(|function| function.info()) else { return error };
        at_line(error, info.source.unwrap_or_default().trim_start_matches('='), info.line_defined)
    }
}

/// A machine with no files, processes, network or clock.
fn sandbox(sources: &Arc<Sources>, link: &Rc<Link>) -> mlua::Result<(Lua, Rc<Caller>)> {
    let text = StdLib::STRING | StdLib::UTF8;
    let numbers = StdLib::MATH | StdLib::VECTOR | StdLib::BIT;
    let lua = Lua::new_with(StdLib::TABLE | text | numbers, LuaOptions::new())?;
    for name in REMOVED {
        lua.globals().set(name, Value::Nil)?;
    }
    mathematics::install(&lua)?;
    quaternion::install(&lua)?;
    context::install_globals(&lua, link)?;

    let caller = Rc::new(Caller::new(&lua, sources)?);
    let own_caller = Rc::downgrade(&caller);
    let own_link = link.clone();
    let require = move |lua: &Lua, wanted: String| {
        let Some(caller) = own_caller.upgrade() else { return Ok(Value::Nil) };
        caller.require(lua, &wanted, own_link.program.get().is_some()).map_err(mlua::Error::runtime)
    };
    lua.globals().set("require", lua.create_function(require)?)?;
    lua.sandbox(true)?;
    limits::install(&lua)?;
    Ok((lua, caller))
}

fn make_cx(lua: &Lua, link: &Rc<Link>, tick: &Table) -> mlua::Result<Table> {
    let table = lua.create_table()?;
    let methods = Methods { lua, link, table: &table };
    methods.add_records()?;
    queries::add(&methods)?;
    drawing::add(&methods, tick)?;
    Ok(table)
}
