//! A script's state as plain data, which can be copied and sent to another thread.

use std::cmp::Ordering;
use std::ffi::c_int;
use std::sync::Arc;

use glam::{Quat, Vec3};
use mlua::{Lua, Table};

use super::constants::Constants;
use super::stack::{self, Datum, Stack, TableSlot};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    /// The first is the state itself. They refer to each other by index, so two may share a third.
    pub tables: Vec<Entries>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entries {
    /// In the order of their keys.
    pub pairs: Vec<(Item, Item)>,
    pub metatable: Option<Item>,
    /// The table in which it was first met, and its key there.
    pub parent: Option<(usize, Item)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Switch(bool),
    Number(f64),
    Vector(Vec3),
    Rotation(Quat),
    Text(Arc<[u8]>),
    Table(usize),
    /// A table or a function that loading made, by its number.
    Constant(u32),
}

impl Item {
    pub fn text(&self) -> Option<&str> {
        let Self::Text(bytes) = self else { return None };
        str::from_utf8(bytes).ok()
    }

    /// The stack begins with the list of constants, and `tables` are the state's.
    #[inline]
    fn datum<'own, 'a: 'own>(
        &'own self,
        stack: Stack<'a>,
        tables: &[TableSlot<'a>],
    ) -> Datum<'own> {
        match self {
            Self::Switch(is_on) => Datum::Switch(*is_on),
            Self::Number(number) => Datum::Number(*number),
            Self::Vector(vector) => Datum::Vector(*vector),
            Self::Rotation(quat) => Datum::Rotation(*quat),
            Self::Text(bytes) => Datum::Text(bytes),
            Self::Table(index) => Datum::Table(tables[*index]),
            Self::Constant(number) => match stack.get(1) {
                Datum::Table(constants) => stack.item(constants, *number as c_int + 1),
                _ => Datum::Nil,
            },
        }
    }

    /// The order of keys: numbers first, so that a list is rebuilt as one.
    #[inline]
    pub fn compare(&self, other: &Self) -> Ordering {
        let rank = |item: &Self| match item {
            Self::Number(_) => 0,
            Self::Text(_) => 1,
            Self::Switch(_) => 2,
            _ => 3,
        };
        let bits = |vector: &Vec3| vector.to_array().map(f32::to_bits);
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => a.total_cmp(b),
            // The first letter most often decides, and spares a call.
            (Self::Text(a), Self::Text(b)) => a.first().cmp(&b.first()).then_with(|| a.cmp(b)),
            (Self::Switch(a), Self::Switch(b)) => a.cmp(b),
            (Self::Vector(a), Self::Vector(b)) => bits(a).cmp(&bits(b)),
            _ => rank(self).cmp(&rank(other)),
        }
    }
}

impl State {
    pub fn rebuild(&self, lua: &Lua, constants: &Constants) -> mlua::Result<Table> {
        stack::protected(lua, &constants.values, |stack| {
            // All are made before any is filled, since one may hold another.
            let mut tables = Vec::with_capacity(self.tables.len());
            for entries in &self.tables {
                let places = entries.pairs.iter().zip(1..);
                let listed = places
                    .take_while(|((key, _), at)| *key == Item::Number(f64::from(*at)))
                    .count();
                tables.push(stack.new_table(listed, entries.pairs.len() - listed));
            }
            for (entries, &table) in self.tables.iter().zip(&tables) {
                for (key, item) in &entries.pairs {
                    stack.set(table, key.datum(stack, &tables), item.datum(stack, &tables));
                }
                if let Some(metatable) = &entries.metatable
                    && let Datum::Table(metatable) = metatable.datum(stack, &tables)
                {
                    stack.set_metatable(table, metatable);
                }
            }
            Datum::Table(tables[0])
        })
    }

    /// Such as `state.balls[2].owner`.
    pub fn path(&self, table: usize, key: &Item) -> String {
        let mut parts = Vec::new();
        let mut place = Some((table, key));
        while let Some((table, key)) = place {
            parts.push(match key {
                Item::Number(number) => format!("[{number}]"),
                other => format!(".{}", other.text().unwrap_or("?")),
            });
            place = self.tables[table].parent.as_ref().map(|(table, key)| (*table, key));
        }
        parts.push("state".to_owned());
        parts.into_iter().rev().take(12).collect()
    }

    /// Roughly its bytes.
    pub fn weight(&self) -> usize {
        self.tables.iter().map(|entries| 100 + 80 * entries.pairs.len()).sum()
    }
}
