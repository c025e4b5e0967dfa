//! Loads the library, and takes down what it declares.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::path::Path;

use glam::Vec3;
use quarterstep_sdk::{Error, Result};

use super::abi;
use super::api::{API, text, tone_of};
use crate::declaration::{Declaration, Field, Input, Kind, OwnLayer, leaves, shortest};
use crate::protocol::MOST_STATE_BYTES;

const MOST_DECLARED: usize = 2000;
const MOST_DOTS: usize = 5;
/// An address this near to one of our locals is on the stack.
const STACK_BYTES: usize = 1 << 20;

pub struct Mechanic {
    pub own: abi::Description,
    pub declaration: Declaration,
    /// In the order of a frame's settings.
    pub settings: Vec<Variable>,
    pub inputs: Vec<Variable>,
}

/// One of the library's, which is set before each call.
#[derive(Clone, Copy)]
pub struct Variable {
    kind: i32,
    address: *mut c_void,
}

impl Variable {
    /// How many of a frame's input numbers it takes.
    pub fn controls(self) -> usize {
        match self.kind {
            abi::FIELD_STICK => 2,
            abi::FIELD_STICK3 => 3,
            _ => 1,
        }
    }

    /// A single number is in `x`.
    pub fn set(self, value: Vec3) {
        // SAFETY: the header's wrapper for each kind takes a pointer of this type.
        unsafe {
            match self.kind {
                abi::FIELD_NUMBER | abi::FIELD_AXIS => self.address.cast::<f32>().write(value.x),
                abi::FIELD_WHOLE | abi::FIELD_CHOICE => {
                    self.address.cast::<i32>().write(value.x as i32)
                }
                abi::FIELD_SWITCH | abi::FIELD_BUTTON => {
                    self.address.cast::<bool>().write(value.x > 0.0)
                }
                _ => self.address.cast::<[f32; 3]>().write(value.to_array()),
            }
        }
    }
}

#[derive(Default)]
struct Draft {
    declaration: Declaration,
    /// By key, such as `params.air.drag`.
    variables: BTreeMap<String, Variable>,
    mistake: Option<Error>,
}

impl Mechanic {
    pub fn load(path: &Path) -> Result<Self> {
        // SAFETY: running the library's code is what this process is for.
        let library = unsafe { libloading::Library::new(path) }.map_err(|error| {
            let cause = error.to_string().replace(&format!("{}: ", path.display()), "");
            Error::new(format!("it cannot be loaded: {cause}"))
        })?;
        let library = Box::leak(Box::new(library));
        let missing =
            |_| Error::new("it has no mechanic; write `QSM_MECHANIC(it) { … }` in one file");

        // SAFETY: these are the signatures that the header gives to these names.
        let version = unsafe {
            library.get::<unsafe extern "C" fn() -> u32>(b"quarterstep_version").map_err(missing)?()
        };
        if !(1..=abi::VERSION).contains(&version) {
            return Err(Error::new(format!(
                "it was built with version {version} of quarterstep.h, and this Quarterstep has version {}",
                abi::VERSION
            )));
        }
        let mut draft = Draft::default();
        let mut own = abi::Description {
            size: size_of::<abi::Description>() as u32,
            api: &API,
            host: (&raw mut draft).cast(),
            ..abi::Description::default()
        };
        // SAFETY: as above. `own` and the draft that it points to outlive the call.
        unsafe {
            type Describe = unsafe extern "C" fn(*mut abi::Description);
            library.get::<Describe>(b"quarterstep_describe").map_err(missing)?(&raw mut own);
        }
        draft.finish(own)
    }
}

/// # Safety
/// Both pointers must be as the header's wrappers pass them.
pub unsafe extern "C" fn declare(it: *mut abi::Description, field: *const abi::Field) {
    // SAFETY: `host` is the draft for as long as the library is describing itself.
    let (draft, field) = unsafe { (&mut *(*it).host.cast::<Draft>(), &*field) };
    // SAFETY: a field's texts are strings or null.
    let texts = [field.name, field.unit, field.words, field.doc].map(|it| unsafe { text(it) });
    if let Err(error) = draft.add(field, texts.each_ref().map(|it| &**it)) {
        draft.mistake.get_or_insert(error.at_key(&*texts[0]));
    }
}

impl Draft {
    fn add(&mut self, field: &abi::Field, [name, unit, words, doc]: [&str; 4]) -> Result<()> {
        let number = shortest(field.initial.x);
        let range = [field.least, field.greatest].map(shortest);
        let listed: Vec<_> = words.split_whitespace().map(str::to_owned).collect();
        if !Vec3::from(field.initial).is_finite() || !range.iter().all(|end| end.is_finite()) {
            return Err(Error::new("its default and its range must be finite"));
        }
        let kind = match field.kind {
            abi::FIELD_NUMBER => Kind::Number(number, Some(range)),
            abi::FIELD_WHOLE => Kind::Whole(number, Some(range)),
            abi::FIELD_SWITCH => Kind::Switch(number != 0.0),
            abi::FIELD_VECTOR => Kind::Vector(field.initial.into(), Some(range)),
            abi::FIELD_PLACE => Kind::Vector(field.initial.into(), None),
            abi::FIELD_CHOICE => match listed.get(number as usize) {
                Some(choice) if number >= 0.0 => Kind::Choice(choice.clone(), listed),
                _ => return Err(Error::new("its default is not the index of one of its choices")),
            },
            abi::FIELD_BUTTON | abi::FIELD_AXIS | abi::FIELD_STICK | abi::FIELD_STICK3 => {
                let controls = self.bind("input", name, field)?.controls();
                let axes = if field.kind == abi::FIELD_BUTTON { 0 } else { controls };
                let input =
                    Input { name: name.to_owned(), doc: doc.to_owned(), axes, keys: listed };
                self.declaration.inputs.push(input);
                return Ok(());
            }
            abi::FIELD_LAYER => {
                self.declaration.layers.push(OwnLayer {
                    name: name.to_owned(),
                    title: if words.is_empty() { name } else { words }.to_owned(),
                    doc: doc.to_owned(),
                    tone: tone_of(number as i32)?,
                    is_hidden: false,
                });
                return Ok(());
            }
            abi::FIELD_FINDING => {
                self.declaration.findings.push(name.to_owned());
                return Ok(());
            }
            other => return Err(Error::new(format!("{other} is no kind of field"))),
        };

        let mut leaf =
            Field { doc: doc.to_owned(), unit: unit.to_owned(), ..Field::new(name, kind) };
        if field.kind == abi::FIELD_PLACE {
            leaf.role = "point".to_owned();
            self.bind("setup", name, field)?;
            return insert(&mut self.declaration.setup, name, leaf);
        }
        self.bind("params", name, field)?;
        insert(&mut self.declaration.params, name, leaf)
    }

    fn bind(&mut self, section: &str, name: &str, field: &abi::Field) -> Result<Variable> {
        let local = 0_u8;
        let is_on_the_stack =
            field.variable.addr().abs_diff((&raw const local).addr()) < STACK_BYTES;
        if field.variable.is_null() || is_on_the_stack {
            return Err(Error::new(
                "its variable must be static, since it is set before every call",
            ));
        }
        if self.variables.len() >= MOST_DECLARED || name.matches('.').count() > MOST_DOTS {
            let limits = format!("{MOST_DECLARED} things, in groups that are {MOST_DOTS} deep");
            return Err(Error::new(format!("a library can declare {limits}")));
        }
        let variable = Variable { kind: field.kind, address: field.variable };
        if self.variables.insert(format!("{section}.{name}"), variable).is_some() {
            return Err(Error::new("it is declared twice"));
        }
        Ok(variable)
    }

    fn finish(mut self, own: abi::Description) -> Result<Mechanic> {
        if let Some(mistake) = self.mistake {
            return Err(mistake);
        }
        if own.init.is_none() || own.step.is_none() {
            return Err(Error::new("its description must set `init` and `step`"));
        }
        if !(1..=MOST_STATE_BYTES).contains(&own.state_size) {
            let cause = format!("`state_size` must be from 1 to {MOST_STATE_BYTES} bytes");
            return Err(Error::new(format!("{cause}, and is {}", own.state_size)));
        }
        if own.save.is_some() != own.load.is_some() || own.destroy.is_some() && own.load.is_none() {
            return Err(Error::new("a state that owns memory needs both `save` and `load`"));
        }
        // SAFETY: both are strings or null.
        let [title, jumps_when] = [own.title, own.jumps_when].map(|it| unsafe { text(it) });
        let declaration = &mut self.declaration;
        declaration.title = title.into_owned();
        declaration.walks = own.walks;
        if !jumps_when.is_empty() {
            declaration.watch.jumps_when = Some(jumps_when.into_owned());
        }
        if own.solid > 0.0 {
            declaration.watch.solid = Some(own.solid.min(1000.0).into());
        }

        let variable = |section: &str, key: &str| self.variables[&format!("{section}.{key}")];
        let mut settings = Vec::new();
        for (section, fields) in [("params", &declaration.params), ("setup", &declaration.setup)] {
            settings.extend(leaves(fields).iter().map(|(key, _)| variable(section, key)));
        }
        let inputs =
            declaration.inputs.iter().map(|input| variable("input", &input.name)).collect();
        Ok(Mechanic { own, declaration: self.declaration, settings, inputs })
    }
}

/// Puts a field in the groups that its dotted key names.
fn insert(fields: &mut Vec<Field>, key: &str, leaf: Field) -> Result<()> {
    let clash = || Error::new("one name is both a group and a parameter");
    let Some((name, rest)) = key.split_once('.') else {
        if fields.iter().any(|field| field.name == key) {
            return Err(clash());
        }
        fields.push(Field { name: key.to_owned(), ..leaf });
        return Ok(());
    };
    if fields.iter().all(|field| field.name != name) {
        fields.push(Field::new(name, Kind::Group(Vec::new())));
    }
    match fields.iter_mut().find(|field| field.name == name) {
        Some(Field { kind: Kind::Group(inner), .. }) => insert(inner, rest, leaf),
        _ => Err(clash()),
    }
}
