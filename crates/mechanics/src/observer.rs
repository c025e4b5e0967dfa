/// Receives the events of type `E` that a mechanic reports while it runs.
///
/// Pass `&mut ()` to ignore them: no event is then built, and the calls compile to nothing.
pub trait Observer<E> {
    /// Offers one event. Call `event` to build it.
    fn observe(&mut self, event: impl FnOnce() -> E);
}

impl<E> Observer<E> for () {
    #[inline(always)]
    fn observe(&mut self, _event: impl FnOnce() -> E) {}
}

impl<E> Observer<E> for Vec<E> {
    fn observe(&mut self, event: impl FnOnce() -> E) {
        self.push(event());
    }
}
