//! Names that are made at run time, for fields that are `&'static`.
//!
//! Each distinct value is kept once for the life of the program, so asking again costs no memory.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

pub fn text(text: &str) -> &'static str {
    static KEPT: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = kept.get(text) {
        return known;
    }
    let new = &*text.to_owned().leak();
    kept.insert(new);
    new
}

pub fn names(names: &[&'static str]) -> &'static [&'static str] {
    static KEPT: Mutex<BTreeSet<&'static [&'static str]>> = Mutex::new(BTreeSet::new());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = kept.get(names) {
        return known;
    }
    let new = &*names.to_vec().leak();
    kept.insert(new);
    new
}
