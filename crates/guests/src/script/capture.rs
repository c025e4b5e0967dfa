//! Copies a script's table into a [`State`].

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::Arc;

use mlua::{Lua, Table};
use quarterstep_sdk::{Error, Result};

use super::args::internal;
use super::constants::Constants;
use super::stack::{self, Datum, Stack, TableSlot};
use super::state::{Entries, Item, State};

/// A string counts as one more for each so many bytes.
const BYTES_IN_A_VALUE: usize = 16;
const MOST_VALUES: usize = 100_000;
/// How many strings are remembered. It is a prime, since addresses are multiples of 8.
const RECENT_TEXTS: usize = 251;
const LONGEST_RECENT_TEXT: usize = 64;

thread_local! {
    /// Most strings are those of the tick before. Each is looked for by its address in Luau.
    static RECENT: RefCell<[Option<Arc<[u8]>>; RECENT_TEXTS]> =
        const { RefCell::new([const { None }; RECENT_TEXTS]) };
}

struct Capture<'a> {
    stack: Stack<'a>,
    constants: &'a Constants,
    state: State,
    /// One for each of the state's.
    tables: Vec<TableSlot<'a>>,
    indices: BTreeMap<*const c_void, usize>,
    count: usize,
}

pub fn capture(lua: &Lua, root: &Table, constants: &Constants) -> Result<State> {
    let mut captured = Ok(State::default());
    let walked = stack::protected::<()>(lua, root, |stack| {
        if let Datum::Table(root) = stack.get(1) {
            captured = Capture::all(stack, root, constants);
        }
        Datum::Nil
    });
    walked.map_err(internal)?;
    captured
}

/// A copy of the bytes, or one that has been made already.
fn shared(bytes: &[u8]) -> Arc<[u8]> {
    if bytes.len() > LONGEST_RECENT_TEXT {
        return bytes.into();
    }
    RECENT.with_borrow_mut(|recent| {
        let place = &mut recent[bytes.as_ptr().addr() % RECENT_TEXTS];
        match place {
            Some(text) if **text == *bytes => text.clone(),
            _ => place.insert(bytes.into()).clone(),
        }
    })
}

impl<'a> Capture<'a> {
    fn all(stack: Stack<'a>, root: TableSlot<'a>, constants: &'a Constants) -> Result<State> {
        let mut capture = Self {
            stack,
            constants,
            state: State { tables: Vec::with_capacity(4) },
            tables: Vec::with_capacity(4),
            indices: BTreeMap::new(),
            count: 0,
        };
        capture.state.tables.push(Entries::default());
        capture.tables.push(root);
        let mut index = 0;
        while index < capture.tables.len() {
            capture.table(index)?;
            index += 1;
        }
        Ok(capture.state)
    }

    fn table(&mut self, index: usize) -> Result<()> {
        let table = self.tables[index];

        // Keys are sorted before values are looked at, so that the tables are numbered in one order.
        let mut found = Vec::with_capacity(12);
        for (key, value) in self.stack.pairs(table) {
            match self.plain(key) {
                Some(Item::Rotation(_)) | None => {
                    let key = self.stack.in_words(key);
                    let cause = format!("the state has {key} as a key; use numbers or strings");
                    return Err(Error::new(cause));
                }
                Some(key) => found.push((key, value)),
            }
            self.count += 1;
            self.check_size()?;
        }
        found.sort_unstable_by(|a, b| a.0.compare(&b.0));

        let mut pairs = Vec::with_capacity(found.len());
        for (key, value) in found {
            let item = match self.plain(value) {
                Some(item) => item,
                None => self.object(index, &key, value)?,
            };
            self.check_size()?;
            pairs.push((key, item));
        }
        self.state.tables[index].pairs = pairs;
        if let Some(metatable) = self.stack.metatable(table) {
            // It counts, or a chain of metatables could be of any length.
            self.count += 1;
            self.check_size()?;
            let key = Item::Text(shared(b"metatable"));
            let metatable = self.object(index, &key, Datum::Table(metatable))?;
            self.state.tables[index].metatable = Some(metatable);
        }
        Ok(())
    }

    #[inline]
    fn check_size(&self) -> Result<()> {
        if self.count <= MOST_VALUES {
            return Ok(());
        }
        Err(Error::new(format!("the state has grown past its limit of {MOST_VALUES} values")))
    }

    #[inline]
    fn plain(&mut self, datum: Datum) -> Option<Item> {
        Some(match datum {
            Datum::Switch(is_on) => Item::Switch(is_on),
            Datum::Number(number) => Item::Number(number),
            Datum::Vector(vector) => Item::Vector(vector),
            Datum::Rotation(quat) => Item::Rotation(quat),
            Datum::Text(bytes) => {
                self.count += bytes.len() / BYTES_IN_A_VALUE;
                Item::Text(shared(bytes))
            }
            _ => return None,
        })
    }

    /// A table or a function, under `key` in the table `parent`.
    fn object(&mut self, parent: usize, key: &Item, datum: Datum<'a>) -> Result<Item> {
        let address = match datum {
            Datum::Table(table) => self.stack.address(table.slot()),
            Datum::Other(slot) => self.stack.address(slot),
            _ => std::ptr::null(),
        };
        if let Some(number) = self.constants.number_of(address) {
            return Ok(Item::Constant(number));
        }
        let Datum::Table(table) = datum else {
            return Err(Error::new(format!(
                "`{}` is {} that was made during the take, which cannot be kept; \
                 define functions at the top of the file",
                self.state.path(parent, key),
                self.stack.in_words(datum)
            )));
        };
        if address == self.stack.address(self.tables[0].slot()) {
            return Ok(Item::Table(0));
        }
        let index = *self.indices.entry(address).or_insert(self.tables.len());
        if index == self.tables.len() {
            self.tables.push(table);
            let parent = Some((parent, key.clone()));
            self.state.tables.push(Entries { parent, ..Entries::default() });
        }
        Ok(Item::Table(index))
    }
}
