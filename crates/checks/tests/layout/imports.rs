//! Which module of a crate names which, read from its tokens.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use pathfinding::directed::strongly_connected_components::strongly_connected_components;
use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// A path from the crate's root, such as `["scene", "edit"]`.
type Name = Vec<String>;

#[derive(Default)]
struct Module {
    is_folder: bool,
    /// Every path in it that starts within the crate.
    paths: Vec<Name>,
    /// Where each name that it has a `use` for comes from.
    imported: BTreeMap<String, Name>,
}

pub struct Crate(BTreeMap<Name, Module>);

/// Every Rust file under a folder, but for tests.
pub fn sources(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in folder.read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.file_stem().is_some_and(|stem| stem == "tests") {
            continue;
        }
        if path.is_dir() {
            files.extend(sources(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path);
        }
    }
    files
}

fn is_word(token: Option<&TokenTree>, word: &str) -> bool {
    matches!(token, Some(TokenTree::Ident(ident)) if ident == word)
}

fn is_sign(token: Option<&TokenTree>, sign: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == sign)
}

/// Reads `a::b::{c, d::e}` from the start of `tokens`. Returns how many it used.
fn read_paths(tokens: &[TokenTree], mut path: Name, found: &mut Vec<Name>) -> usize {
    let mut at = 0;
    loop {
        match tokens.get(at) {
            Some(TokenTree::Ident(ident)) => path.push(ident.to_string()),
            Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Brace => {
                let inside: Vec<_> = group.stream().into_iter().collect();
                for part in
                    inside.split(|token| is_sign(Some(token), ',')).filter(|it| !it.is_empty())
                {
                    read_paths(part, path.clone(), found);
                }
                return at + 1;
            }
            _ => break,
        }
        at += 1;
        if !is_sign(tokens.get(at), ':') || !is_sign(tokens.get(at + 1), ':') {
            break;
        }
        at += 2;
    }
    found.push(path);
    at
}

/// Collects each path as it is written, and whether it is in a `use`.
fn scan(stream: TokenStream, found: &mut Vec<(Name, bool)>) {
    let tokens: Vec<_> = stream.into_iter().collect();
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        if is_word(Some(token), "mod") && is_word(tokens.get(at + 1), "tests") {
            at += 3;
        } else if let TokenTree::Group(group) = token {
            // `pub(in crate::a)` imports nothing.
            if !is_word(group.stream().into_iter().next().as_ref(), "in") {
                scan(group.stream(), found);
            }
            at += 1;
        } else if matches!(token, TokenTree::Ident(_))
            && is_sign(tokens.get(at + 1), ':')
            && is_sign(tokens.get(at + 2), ':')
        {
            let is_use = at > 0 && is_word(tokens.get(at - 1), "use");
            let mut paths = Vec::new();
            at += read_paths(&tokens[at..], Name::new(), &mut paths);
            found.extend(paths.into_iter().map(|path| (path, is_use)));
        } else {
            at += 1;
        }
    }
}

impl Crate {
    pub fn read(src: &Path) -> Self {
        let name_of = |file: &Path| {
            let relative = file.strip_prefix(src).unwrap().with_extension("");
            let mut name: Name =
                relative.iter().map(|part| part.to_string_lossy().into_owned()).collect();
            name.pop_if(|last| last == "mod" || last == "lib");
            name
        };
        let files = sources(src);
        let names: BTreeSet<_> = files.iter().map(|file| name_of(file)).collect();
        let mut modules = BTreeMap::new();
        for file in &files {
            let own = name_of(file);
            let is_folder =
                names.iter().any(|other| other.len() > own.len() && other.starts_with(&own));
            let mut module = Module { is_folder, ..Module::default() };
            let mut written = Vec::new();
            scan(std::fs::read_to_string(file).unwrap().parse().unwrap(), &mut written);
            for (path, is_use) in written {
                let names_a_child = names.contains(&[&own[..], &path[..1]].concat());
                if !["crate", "super", "self"].contains(&path[0].as_str()) && !names_a_child {
                    continue;
                }
                let mut absolute = own.clone();
                for part in path {
                    match part.as_str() {
                        "crate" => absolute.clear(),
                        "super" => _ = absolute.pop(),
                        "self" => {}
                        _ => absolute.push(part),
                    }
                }
                if let Some(last) = absolute.last().filter(|_| is_use) {
                    module.imported.insert(last.clone(), absolute.clone());
                }
                module.paths.push(absolute);
            }
            modules.insert(own, module);
        }
        Self(modules)
    }

    /// The module that defines what a path names, through any re-exports.
    fn home_of(&self, path: &Name) -> Name {
        let depth = (0..=path.len()).rfind(|&depth| self.0.contains_key(&path[..depth])).unwrap();
        let source = path.get(depth).and_then(|item| self.0[&path[..depth]].imported.get(item));
        match source {
            Some(source) if !path.starts_with(source) => self.home_of(source),
            _ => path[..depth].to_vec(),
        }
    }

    /// Each group of sibling modules that import each other, directly or round a longer circle.
    /// Those that are all single files inside one folder are that folder's own business.
    pub fn circles(&self) -> Vec<Vec<String>> {
        let mut edges = BTreeMap::<Name, BTreeSet<Name>>::new();
        for (from, module) in &self.0 {
            for to in module.paths.iter().map(|path| self.home_of(path)) {
                // An import is one between the two siblings at which the paths part.
                let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
                if shared < from.len() && shared < to.len() {
                    edges
                        .entry(from[..=shared].to_vec())
                        .or_default()
                        .insert(to[..=shared].to_vec());
                }
            }
        }
        let nodes: Vec<_> = self.0.keys().cloned().collect();
        let groups = strongly_connected_components(&nodes, |name| {
            edges.get(name).cloned().unwrap_or_default()
        });
        let counts = |group: &Vec<Name>| {
            group[0].len() == 1 || group.iter().filter(|it| self.0[*it].is_folder).count() > 1
        };
        let circles = groups.into_iter().filter(|group| group.len() > 1 && counts(group));
        let sorted = |group: Vec<Name>| {
            Vec::from_iter(group.iter().map(|name| name.join("/")).collect::<BTreeSet<_>>())
        };
        circles.map(sorted).collect()
    }
}
