//! Quarterstep's library interface, for Rust. It needs no crate. Units are metres and seconds, +Y is
//! up and -Z is forward.
#![allow(dead_code, reason = "a mechanic uses only some of it")]
#![allow(unsafe_code, reason = "it calls a table of C functions")]
#![allow(
    clippy::undocumented_unsafe_blocks,
    reason = "each call is as `quarterstep.h` describes it"
)]

pub mod abi;

use std::ffi::{CString, c_void};
use std::marker::PhantomData;
use std::ops::{Add, Mul, RangeInclusive, Sub};
use std::panic::Location;
use std::ptr;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

pub use abi::{Body, Hit, Touched, Vec3};

/// A mechanic's state at one tick. It is copied between processes, so it must hold no reference.
pub trait Mechanic: Copy {
    type Params: Default;
    type Input: Default;

    /// Binds a field to each slider and each input.
    fn describe<'a>(
        it: &mut Description<'a>,
        params: &'a mut Self::Params,
        input: &'a mut Self::Input,
    );
    fn new(params: &Self::Params, cx: &mut Context) -> Self;
    fn step(&mut self, params: &Self::Params, input: &Self::Input, cx: &mut Context);
    /// Writes the channels that follow from the state, at tick 0 too.
    fn record(&self, _params: &Self::Params, _cx: &mut Context) {}
    /// Draws the actor, only for the tick in view.
    fn draw(&self, _params: &Self::Params, _cx: &mut Context) {}
}

/// Makes a mechanic that of this library. Write it once.
macro_rules! export {
    ($mechanic:ty) => {
        #[allow(unsafe_code, reason = "Quarterstep looks for these two names")]
        const _: () = {
            #[unsafe(no_mangle)]
            extern "C" fn quarterstep_version() -> u32 {
                $crate::quarterstep::abi::VERSION
            }

            #[unsafe(no_mangle)]
            extern "C" fn quarterstep_describe(it: &mut $crate::quarterstep::abi::Description) {
                $crate::quarterstep::describe::<$mechanic>(it);
            }
        };
    };
}
pub(crate) use export;

#[derive(Clone, Copy)]
pub enum Color {
    White,
    Grey,
    Dark,
    Blue,
    Green,
    Yellow,
    Orange,
    Red,
    Pink,
}

pub const fn vec3(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3 { x, y, z }
}

impl Vec3 {
    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }
}

impl Add for Vec3 {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        vec3(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl Sub for Vec3 {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        vec3(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl Mul<f32> for Vec3 {
    type Output = Self;
    fn mul(self, factor: f32) -> Self {
        vec3(self.x * factor, self.y * factor, self.z * factor)
    }
}

fn text(text: &str) -> CString {
    CString::new(text).unwrap_or_default()
}

/// The mechanic's parameters and input, which Quarterstep writes into before each call.
static SETTINGS: AtomicPtr<()> = AtomicPtr::new(ptr::null_mut());

fn settings<'a, M: Mechanic>() -> &'a (M::Params, M::Input) {
    unsafe { &*SETTINGS.load(Relaxed).cast() }
}

#[doc(hidden)]
pub fn describe<M: Mechanic>(it: &mut abi::Description) {
    unsafe extern "C" fn init<M: Mechanic>(state: *mut c_void, cx: *mut abi::Context) {
        unsafe { state.cast::<M>().write(M::new(&settings::<M>().0, &mut Context(cx))) }
    }
    unsafe extern "C" fn step<M: Mechanic>(state: *mut c_void, cx: *mut abi::Context) {
        let (params, input) = settings::<M>();
        unsafe { (*state.cast::<M>()).step(params, input, &mut Context(cx)) }
    }
    unsafe extern "C" fn record<M: Mechanic>(state: *mut c_void, cx: *mut abi::Context) {
        unsafe { (*state.cast::<M>()).record(&settings::<M>().0, &mut Context(cx)) }
    }
    unsafe extern "C" fn draw<M: Mechanic>(state: *mut c_void, cx: *mut abi::Context) {
        unsafe { (*state.cast::<M>()).draw(&settings::<M>().0, &mut Context(cx)) }
    }
    it.state_size = size_of::<M>().max(1);
    it.init = Some(init::<M>);
    it.step = Some(step::<M>);
    it.record = Some(record::<M>);
    it.draw = Some(draw::<M>);

    let settings = Box::into_raw(Box::<(M::Params, M::Input)>::default());
    SETTINGS.store(settings.cast(), Relaxed);
    let (params, input) = unsafe { &mut *settings };
    M::describe(&mut Description(it, PhantomData), params, input);
}

/// A dot in a parameter's name makes a group, as in `air.drag`.
pub struct Description<'a>(*mut abi::Description, PhantomData<&'a mut &'a ()>);

impl<'a> Description<'a> {
    /// The texts are its name, its unit, its choices and what it does.
    fn declare<T>(
        &mut self,
        kind: i32,
        variable: *mut T,
        initial: Vec3,
        range: [f32; 2],
        texts: [&str; 4],
    ) {
        let texts = texts.map(text);
        let [name, unit, words, doc] = texts.each_ref().map(|it| it.as_ptr());
        let [least, greatest] = range;
        let size = size_of::<abi::Field>() as u32;
        let variable = variable.cast();
        let field =
            abi::Field { size, kind, name, variable, initial, least, greatest, unit, words, doc };
        unsafe { ((*(*self.0).api).declare)(self.0, &field) }
    }

    pub fn number(
        &mut self,
        name: &str,
        variable: &'a mut f32,
        initial: f32,
        range: RangeInclusive<f32>,
        unit: &str,
        doc: &str,
    ) {
        let range = [*range.start(), *range.end()];
        self.declare(
            abi::FIELD_NUMBER,
            variable,
            vec3(initial, 0.0, 0.0),
            range,
            [name, unit, "", doc],
        );
    }

    pub fn switch(&mut self, name: &str, variable: &'a mut bool, initial: bool, doc: &str) {
        let initial = vec3(f32::from(initial), 0.0, 0.0);
        self.declare(abi::FIELD_SWITCH, variable, initial, [0.0; 2], [name, "", "", doc]);
    }

    /// The variable is an index into `choices`, and the first is the default.
    pub fn choice(&mut self, name: &str, variable: &'a mut i32, choices: &[&str], doc: &str) {
        let texts = [name, "", &choices.join(" "), doc];
        self.declare(abi::FIELD_CHOICE, variable, Vec3::default(), [0.0; 2], texts);
    }

    /// A place in the scene's `[setup]`, with a handle to drag.
    pub fn place(&mut self, name: &str, variable: &'a mut Vec3, initial: Vec3, doc: &str) {
        self.declare(abi::FIELD_PLACE, variable, initial, [0.0; 2], [name, "m", "", doc]);
    }

    pub fn button(&mut self, name: &str, variable: &'a mut bool, doc: &str) {
        self.declare(abi::FIELD_BUTTON, variable, Vec3::default(), [0.0; 2], [name, "", "", doc]);
    }

    pub fn axis(&mut self, name: &str, variable: &'a mut f32, doc: &str) {
        self.declare(abi::FIELD_AXIS, variable, Vec3::default(), [0.0; 2], [name, "", "", doc]);
    }

    /// Its x is to the right, and its y is forward.
    pub fn stick(&mut self, name: &str, variable: &'a mut Vec3, doc: &str) {
        self.declare(abi::FIELD_STICK, variable, Vec3::default(), [0.0; 2], [name, "", "", doc]);
    }

    /// A kind of finding, for [`Context::finding`].
    pub fn finding(&mut self, kind: &str) {
        self.declare(
            abi::FIELD_FINDING,
            ptr::null_mut::<()>(),
            Vec3::default(),
            [0.0; 2],
            [kind, "", "", ""],
        );
    }
}

/// One call of `new`, `step`, `record` or `draw`. Each query is a step of the tick.
pub struct Context(*mut abi::Context);

impl Context {
    /// Tells Quarterstep the line of the mechanic's call, which the code pane then shows.
    #[track_caller]
    fn api(&mut self) -> &'static abi::Api {
        let caller = Location::caller();
        unsafe {
            (*self.0).file = caller.file_as_c_str().as_ptr();
            (*self.0).line = caller.line() as i32;
            &*(*self.0).api
        }
    }

    /// The tick's length.
    pub fn dt(&self) -> f32 {
        unsafe { (*self.0).dt }
    }

    /// The time at its end.
    pub fn time(&self) -> f64 {
        unsafe { (*self.0).time }
    }

    /// The scene's `setup.position`.
    pub fn start(&self) -> Vec3 {
        unsafe { (*self.0).start }
    }

    /// From 0 up to but not including 1. It follows the scene's seed.
    pub fn random(&mut self) -> f32 {
        unsafe { (self.api().random)(self.0) }
    }

    #[track_caller]
    pub fn ray(&mut self, origin: Vec3, direction: Vec3, length: f32) -> Option<Hit> {
        self.sweep([origin; 2], 0.0, direction, length)
    }

    /// Sweeps a capsule with these ends, which is a sphere if they are the same.
    #[track_caller]
    pub fn sweep(
        &mut self,
        [a, b]: [Vec3; 2],
        radius: f32,
        direction: Vec3,
        length: f32,
    ) -> Option<Hit> {
        let mut hit = Hit::default();
        let has_hit =
            unsafe { (self.api().cast)(self.0, a, b, radius, direction, length, &mut hit) };
        if has_hit { Some(hit) } else { None }
    }

    /// Sweeps a sphere along `count` directions that are spread evenly, and gives those that hit.
    #[track_caller]
    pub fn fan(&mut self, center: Vec3, radius: f32, count: u32, length: f32) -> Vec<Hit> {
        let mut hits = vec![Hit::default(); count as usize];
        let found = unsafe {
            (self.api().fan)(self.0, center, radius, ptr::null(), count, length, hits.as_mut_ptr())
        };
        hits.truncate(found as usize);
        hits
    }

    /// Up to 64 contacts of a capsule, deepest first.
    #[track_caller]
    pub fn overlap(&mut self, [a, b]: [Vec3; 2], radius: f32) -> Vec<Hit> {
        let mut hits = [Hit::default(); 64];
        let found = unsafe { (self.api().overlap)(self.0, a, b, radius, hits.as_mut_ptr(), 64) };
        hits[..found as usize].to_vec()
    }

    /// Moves a body at its velocity for one tick, along whatever it meets. `None` is a person's body.
    #[track_caller]
    pub fn slide(
        &mut self,
        body: Option<&Body>,
        position: &mut Vec3,
        velocity: &mut Vec3,
    ) -> Touched {
        let body = body.map_or(ptr::null(), ptr::from_ref);
        let mut touched = Touched::default();
        unsafe { (self.api().slide)(self.0, body, position, velocity, &mut touched) };
        touched
    }

    /// Puts a body on a floor within `depth` below it, if there is one.
    #[track_caller]
    pub fn snap(&mut self, body: Option<&Body>, position: &mut Vec3, depth: f32) -> Option<Hit> {
        let body = body.map_or(ptr::null(), ptr::from_ref);
        let mut hit = Hit::default();
        let has_floor = unsafe { (self.api().snap)(self.0, body, position, depth, &mut hit) };
        if has_floor { Some(hit) } else { None }
    }

    #[track_caller]
    fn write(&mut self, kind: i32, name: &str, numbers: Vec3, words: &str) {
        unsafe {
            (self.api().channel)(self.0, kind, text(name).as_ptr(), numbers, text(words).as_ptr())
        }
    }

    /// These four write a channel.
    pub fn channel(&mut self, name: &str, number: f32, unit: &str) {
        self.write(abi::VALUE_NUMBER, name, vec3(number, 0.0, 0.0), unit);
    }

    pub fn vector(&mut self, name: &str, vector: Vec3, unit: &str) {
        self.write(abi::VALUE_VECTOR, name, vector, unit);
    }

    /// The one named `position` leaves the trail, and the detectors watch it.
    pub fn position(&mut self, name: &str, position: Vec3) {
        self.write(abi::VALUE_POSITION, name, position, "");
    }

    pub fn state(&mut self, name: &str, state: &str) {
        self.write(abi::VALUE_WORD, name, Vec3::default(), state);
    }

    #[track_caller]
    pub fn finding(&mut self, kind: &str, message: &str) {
        unsafe {
            (self.api().finding)(self.0, text(kind).as_ptr(), text(message).as_ptr(), ptr::null())
        }
    }

    #[track_caller]
    fn note(&mut self, kind: i32, words: &str, color: Color) {
        unsafe { (self.api().note)(self.0, kind, text(words).as_ptr(), color as i32) }
    }

    /// Runs `work`, and puts the steps, values and shapes that it makes inside one step.
    #[track_caller]
    pub fn stage<T>(&mut self, label: &str, work: impl FnOnce(&mut Self) -> T) -> T {
        self.note(abi::NOTE_PUSH, label, Color::White);
        let result = work(self);
        self.note(abi::NOTE_POP, "", Color::White);
        result
    }

    /// How the innermost stage came out.
    #[track_caller]
    pub fn summary(&mut self, words: &str, color: Color) {
        self.note(abi::NOTE_SUMMARY, words, color);
    }

    /// The text becomes a step.
    #[track_caller]
    pub fn print(&mut self, words: &str) {
        self.note(abi::NOTE_PRINT, words, Color::White);
    }

    #[track_caller]
    pub fn value(&mut self, name: &str, number: f32, unit: &str) {
        let numbers = vec3(number, 0.0, 0.0);
        unsafe {
            (self.api().value)(
                self.0,
                abi::VALUE_NUMBER,
                text(name).as_ptr(),
                numbers,
                text(unit).as_ptr(),
            )
        }
    }

    #[track_caller]
    fn shape(&mut self, kind: i32, points: [Vec3; 2], radius: f32, words: &str, color: Color) {
        let words = text(words);
        let shape = abi::Shape {
            size: size_of::<abi::Shape>() as u32,
            kind,
            points: points.as_ptr(),
            count: 2,
            radius,
            rotation: [0.0, 0.0, 0.0, 1.0],
            color: color as i32,
            text: words.as_ptr(),
        };
        unsafe { (self.api().shape)(self.0, &shape) }
    }

    #[track_caller]
    pub fn line(&mut self, from: Vec3, to: Vec3, color: Color) {
        self.shape(abi::SHAPE_LINE, [from, to], 0.0, "", color);
    }

    #[track_caller]
    pub fn arrow(&mut self, from: Vec3, along: Vec3, color: Color) {
        self.shape(abi::SHAPE_ARROW, [from, along], 0.0, "", color);
    }

    #[track_caller]
    pub fn sphere(&mut self, center: Vec3, radius: f32, color: Color) {
        self.shape(abi::SHAPE_SPHERE, [center; 2], radius, "", color);
    }

    #[track_caller]
    pub fn label(&mut self, at: Vec3, words: &str, color: Color) {
        self.shape(abi::SHAPE_LABEL, [at; 2], 0.0, words, color);
    }

    /// A lit, solid capsule. Drawn in `draw`, it is part of the actor, which ghosts show too.
    #[track_caller]
    pub fn limb(&mut self, ends: [Vec3; 2], radius: f32, color: Color) {
        self.shape(abi::SHAPE_LIMB, ends, radius, "", color);
    }

    /// `motion` is "run", "idle", "fall", "launch", "land", "wave" or "float". `speed` blends "run"
    /// from standing to sprinting, and `phase` is how many times the motion has played.
    #[track_caller]
    pub fn mannequin(
        &mut self,
        feet: Vec3,
        forward: Vec3,
        up: Vec3,
        motion: &str,
        speed: f32,
        phase: f32,
    ) {
        unsafe {
            (self.api().mannequin)(self.0, feet, forward, up, text(motion).as_ptr(), speed, phase)
        }
    }
}
