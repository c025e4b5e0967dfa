//! A panic in a system ends its take, and nothing else.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, Once, PoisonError};

thread_local! {
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
    /// The file and line of this thread's last guarded panic.
    static PLACE: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Only a hook is told where a panic is. Each is passed on to the program's own hook, but for
/// repeats of a guarded one: a hunt would otherwise print it a thousand times.
fn install_hook() {
    static PRINTED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let earlier = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if IS_GUARDED.get()
            && let Some(location) = panic.location()
        {
            let place = format!("{}:{}", location.file(), location.line());
            PLACE.set(Some(place.clone()));
            if !PRINTED.lock().unwrap_or_else(PoisonError::into_inner).insert(place) {
                return;
            }
        }
        earlier(panic);
    }));
}

/// Runs `work`, or gives the message of its panic and where that was.
pub(crate) fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(install_hook);
    let was_guarded = IS_GUARDED.replace(true);
    let result = catch_unwind(AssertUnwindSafe(work));
    IS_GUARDED.set(was_guarded);
    result.map_err(|panic| {
        let owned = panic.downcast_ref::<String>().map(String::as_str);
        let cause = owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        match PLACE.take() {
            Some(place) => format!("{cause}, at {place}"),
            None => cause.to_owned(),
        }
    })
}

/// The sentence for a crash in our own code.
pub(crate) fn our_bug(subject: &str, cause: &str) -> String {
    format!("{subject} crashed, which is a bug in Quarterstep: {cause}.")
}
