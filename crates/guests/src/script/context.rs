//! `cx`: the table through which a script reaches the SDK's context.

use std::cell::{OnceCell, RefCell};
use std::ptr::NonNull;
use std::rc::Rc;
use std::sync::Arc;

use mlua::{Function, Lua, MultiValue, Table, Value};
use quarterstep_sdk::explain::SourceLine;
use quarterstep_sdk::host::{self, Sample, intern};
use quarterstep_sdk::{Context, Error, Result};

use super::args::Args;
use super::native::{self, Returned};
use super::stack::Datum;
use super::{Program, faults};
use crate::toolkit::Note;

/// What a machine's functions share with it.
#[derive(Default)]
pub struct Link {
    /// Set only while [`Self::lend`] runs.
    context: RefCell<Option<NonNull<()>>>,
    /// Set once the script has loaded.
    pub program: OnceCell<Arc<Program>>,
}

/// One call of one of `cx`'s methods.
pub struct Call<'a, 'tick> {
    pub cx: &'a mut Context<'tick>,
    pub program: &'a Program,
    pub args: Args<'a>,
}

impl Call<'_, '_> {
    pub fn note(&mut self, note: Note) {
        if let Some(explanation) = self.cx.explanation() {
            note.add_to(explanation);
        }
    }
}

impl Link {
    /// Lets the script's calls reach `cx` while `work` runs.
    pub fn lend<T>(&self, cx: &mut Context, work: impl FnOnce() -> T) -> T {
        struct Loan<'a>(&'a Link);
        impl Drop for Loan<'_> {
            fn drop(&mut self) {
                self.0.context.take();
            }
        }
        let _loan = Loan(self);
        self.context.replace(Some(NonNull::from(cx).cast()));
        work()
    }

    /// Gives `work` the context, with the script's line as that of any step that it adds.
    #[expect(unsafe_code, reason = "a machine outlives the contexts that it is lent")]
    fn with<T>(&self, lua: &Lua, work: impl FnOnce(&mut Context) -> Result<T>) -> Result<T> {
        let unavailable = || Error::new("this works only inside `init`, `step` and `draw`");
        let borrowed = self.context.try_borrow_mut().map_err(|_| unavailable())?;
        // SAFETY: `lend` holds the only other reference, and does not use it. The borrow above keeps
        // a second from being made, and `work` cannot keep this one, whose lifetimes it does not know.
        let cx = unsafe { borrowed.ok_or_else(unavailable)?.cast::<Context>().as_mut() };
        if let Some(explanation) = cx.explanation() {
            let line = faults::current_line(lua);
            host::set_source(explanation, line.map(|(file, line)| SourceLine::new(&file, line)));
        }
        work(cx)
    }
}

/// Fills in the table `cx`.
pub struct Methods<'a> {
    pub lua: &'a Lua,
    pub link: &'a Rc<Link>,
    pub table: &'a Table,
}

impl Methods<'_> {
    pub fn add<R: Returned>(
        &self,
        name: &'static str,
        method: impl Fn(&mut Call) -> Result<R> + 'static,
    ) -> mlua::Result<()> {
        self.table.raw_set(name, self.function(name, method)?)
    }

    pub fn function<R: Returned>(
        &self,
        name: &'static str,
        method: impl Fn(&mut Call) -> Result<R> + 'static,
    ) -> mlua::Result<Function> {
        let link = self.link.clone();
        let own_address = self.table.to_pointer();
        native::function(self.lua, move |stack| {
            let mut args = Args::new(stack);
            if !matches!(args.datum(), Datum::Table(it) if stack.address(it.slot()) == own_address)
            {
                return Err(format!("write `cx:{name}(…)`, with a colon"));
            }
            let result = link.with(stack.lua, |cx| {
                let program = link.program.get().ok_or_else(|| Error::new("it has not loaded"))?;
                method(&mut Call { cx, program, args })
            });
            result.map_err(|mut error| {
                error.key = None;
                format!("cx:{name}: {error}")
            })
        })
    }

    /// Adds the methods that write to the take.
    pub fn add_records(&self) -> mlua::Result<()> {
        self.add("channel", channel)?;
        self.add("finding", finding)?;
        self.add("random", |call| Ok(call.cx.random()))
    }
}

fn channel(call: &mut Call) -> Result<()> {
    let name = call.args.text("name")?;
    let value = call.args.datum();
    let unit = if call.args.skip_nil() { None } else { Some(call.args.text("unit")?) };
    let word;
    let sample = match value {
        Datum::Nil => return Ok(()),
        Datum::Switch(is_on) => Sample::Number(Some(f32::from(is_on))),
        Datum::Number(number) => Sample::Number(Some(number as f32)),
        Datum::Vector(vector) => Sample::Vector(Some(vector)),
        Datum::Text(bytes) => {
            word = String::from_utf8_lossy(bytes);
            Sample::Word(Some(&word))
        }
        _ => {
            let wanted = "a number, a boolean, a vector, a string or nil";
            return Err(call.args.mismatch("value", wanted, value));
        }
    };
    let entry = call.program.channels.entry(&name, unit.as_deref().unwrap_or_default(), sample);
    host::write(call.cx, &entry);
    Ok(())
}

fn finding(call: &mut Call) -> Result<()> {
    let kind: String = call.args.next("kind")?;
    let message: String = call.args.next("message")?;
    let channel: Option<String> = call.args.next("channel")?;
    call.program.declaration.check_finding(&kind)?;
    call.cx.finding(intern::text(&kind), channel.as_deref().unwrap_or_default(), &message);
    Ok(())
}

/// Replaces the globals that would reach outside the take: `print` and random numbers.
pub fn install_globals(lua: &Lua, link: &Rc<Link>) -> mlua::Result<()> {
    let own = link.clone();
    let print = move |lua: &Lua, values: MultiValue| {
        // A `__tostring` is the script's own code, so it runs whether or not the tick is explained.
        let words = values.iter().map(Value::to_string).collect::<mlua::Result<Vec<_>>>()?;
        // While the script loads there is no tick to print on.
        _ = own.with(lua, |cx| {
            if let Some(explanation) = cx.explanation() {
                Note::Print(words.join("  ")).add_to(explanation);
            }
            Ok(())
        });
        Ok(())
    };
    lua.globals().set("print", lua.create_function(print)?)?;

    let own = link.clone();
    let random = move |lua: &Lua, bounds: (Option<f64>, Option<f64>)| {
        let share = own.with(lua, |cx| Ok(f64::from(cx.random())));
        let share = share.map_err(|error| mlua::Error::runtime(format!("math.random: {error}")))?;
        let [least, greatest] = match bounds {
            (None, _) => return Ok(share),
            (Some(greatest), None) => [1.0, greatest.trunc()],
            (Some(least), Some(greatest)) => [least.trunc(), greatest.trunc()],
        };
        if least > greatest {
            return Err(mlua::Error::runtime("math.random: the interval is empty"));
        }
        Ok(least + (share * (greatest - least + 1.0)).floor())
    };
    let seed = |_: &Lua, ()| -> mlua::Result<()> {
        Err(mlua::Error::runtime("random numbers follow the scene's `seed`; remove this call"))
    };
    let math: Table = lua.globals().get("math")?;
    math.set("random", lua.create_function(random)?)?;
    math.set("randomseed", lua.create_function(seed)?)
}
