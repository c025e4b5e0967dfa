//! The structs and numbers of `quarterstep.h`, which says what each means.
#![allow(missing_docs, reason = "the header has them")]

use std::ffi::{c_char, c_void};

pub const VERSION: u32 = 1;

pub const FIELD_NUMBER: i32 = 0;
pub const FIELD_WHOLE: i32 = 1;
pub const FIELD_SWITCH: i32 = 2;
pub const FIELD_VECTOR: i32 = 3;
pub const FIELD_CHOICE: i32 = 4;
pub const FIELD_PLACE: i32 = 5;
pub const FIELD_BUTTON: i32 = 6;
pub const FIELD_AXIS: i32 = 7;
pub const FIELD_STICK: i32 = 8;
pub const FIELD_STICK3: i32 = 9;
pub const FIELD_LAYER: i32 = 10;
pub const FIELD_FINDING: i32 = 11;

pub const VALUE_NUMBER: i32 = 0;
pub const VALUE_VECTOR: i32 = 1;
pub const VALUE_POSITION: i32 = 2;
pub const VALUE_WORD: i32 = 3;

pub const NOTE_PUSH: i32 = 0;
pub const NOTE_POP: i32 = 1;
pub const NOTE_SUMMARY: i32 = 2;
pub const NOTE_PRINT: i32 = 3;

pub const SHAPE_POINT: i32 = 0;
pub const SHAPE_LINE: i32 = 1;
pub const SHAPE_ARROW: i32 = 2;
pub const SHAPE_SPHERE: i32 = 3;
pub const SHAPE_CAPSULE: i32 = 4;
pub const SHAPE_POLYGON: i32 = 5;
pub const SHAPE_LABEL: i32 = 6;
pub const SHAPE_LIMB: i32 = 7;
pub const SHAPE_BLOCK: i32 = 8;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Hit {
    pub distance: f32,
    pub point: Vec3,
    pub normal: Vec3,
    pub face_normal: Vec3,
    pub velocity: Vec3,
    pub index: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Body {
    pub radius: f32,
    pub height: f32,
    pub up: Vec3,
    pub max_slope: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Touched {
    pub floor: Vec3,
    pub wall: Vec3,
    pub ceiling: Vec3,
}

pub type Text = *const c_char;
pub type Function = unsafe extern "C" fn(*mut c_void, *mut Context);

#[repr(C)]
pub struct Context {
    pub size: u32,
    pub dt: f32,
    pub time: f64,
    pub start: Vec3,
    pub line: i32,
    pub file: Text,
    pub layer: Text,
    pub api: *const Api,
    pub host: *mut c_void,
}

#[repr(C)]
#[derive(Default)]
pub struct Description {
    pub size: u32,
    pub state_version: u32,
    pub state_size: usize,
    pub title: Text,
    pub init: Option<Function>,
    pub step: Option<Function>,
    pub record: Option<Function>,
    pub draw: Option<Function>,
    pub save: Option<Function>,
    pub load: Option<unsafe extern "C" fn(*mut c_void, *const c_void, usize)>,
    pub destroy: Option<unsafe extern "C" fn(*mut c_void)>,
    pub jumps_when: Text,
    pub solid: f32,
    pub walks: bool,
    pub guard: Option<unsafe extern "C" fn(Function, *mut c_void, *mut Context)>,
    pub api: *const Api,
    pub host: *mut c_void,
}

#[repr(C)]
#[derive(Default)]
pub struct Field {
    pub size: u32,
    pub kind: i32,
    pub name: Text,
    pub variable: *mut c_void,
    pub initial: Vec3,
    pub least: f32,
    pub greatest: f32,
    pub unit: Text,
    pub words: Text,
    pub doc: Text,
}

#[repr(C)]
pub struct Shape {
    pub size: u32,
    pub kind: i32,
    pub points: *const Vec3,
    pub count: u32,
    pub radius: f32,
    pub rotation: [f32; 4],
    pub color: i32,
    pub text: Text,
}

type Cx = *mut Context;

#[repr(C)]
pub struct Api {
    pub size: u32,
    pub declare: unsafe extern "C" fn(*mut Description, *const Field),
    pub cast: unsafe extern "C" fn(Cx, Vec3, Vec3, f32, Vec3, f32, *mut Hit) -> bool,
    pub fan: unsafe extern "C" fn(Cx, Vec3, f32, *const Vec3, u32, f32, *mut Hit) -> u32,
    pub overlap: unsafe extern "C" fn(Cx, Vec3, Vec3, f32, *mut Hit, u32) -> u32,
    pub closest: unsafe extern "C" fn(Cx, Vec3, f32, *mut Hit) -> bool,
    pub slide: unsafe extern "C" fn(Cx, *const Body, *mut Vec3, *mut Vec3, *mut Touched),
    pub snap: unsafe extern "C" fn(Cx, *const Body, *mut Vec3, f32, *mut Hit) -> bool,
    pub random: unsafe extern "C" fn(Cx) -> f32,
    pub channel: unsafe extern "C" fn(Cx, i32, Text, Vec3, Text),
    pub finding: unsafe extern "C" fn(Cx, Text, Text, Text),
    pub value: unsafe extern "C" fn(Cx, i32, Text, Vec3, Text),
    pub note: unsafe extern "C" fn(Cx, i32, Text, i32),
    pub shape: unsafe extern "C" fn(Cx, *const Shape),
    pub mannequin: unsafe extern "C" fn(Cx, Vec3, Vec3, Vec3, Text, f32, f32),
    pub camera: unsafe extern "C" fn(Cx, Vec3, Vec3, Vec3, f32),
    pub map: unsafe extern "C" fn(Cx, Text, *const f32, u32, u32, Text),
    pub keep: unsafe extern "C" fn(Cx, *const c_void, usize),
}
