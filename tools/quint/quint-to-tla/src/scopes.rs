//! Which instance a name leads to. Quint says which definition it is, but each instance has a copy of that.

use quint::tree::{Definition, Id, Link, Module, Node, Program};

/// The main module and all that it imports, or one instance and all that it imports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct World(usize);

impl World {
    pub const MAIN: Self = Self(0);
}

/// A module in one world.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub world: World,
    pub module: &'a Module,
}

pub struct Scopes<'a> {
    program: &'a Program,
    /// For each world but the main one: where its instance is declared.
    instances: Vec<(Scope<'a>, &'a Link)>,
}

/// `name` as the module behind `link` knows it, if the link brings it.
fn through<'n>(link: &Link, name: &'n str) -> Option<&'n str> {
    match (link.only.as_deref(), &link.alias) {
        (Some("*"), None) => Some(name),
        (Some(only), None) => Some(name).filter(|name| *name == only),
        (_, alias) => name.strip_prefix(alias.as_ref().unwrap_or(&link.module))?.strip_prefix("::"),
    }
}

impl<'a> Scopes<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self { program, instances: Vec::new() }
    }

    pub fn module(&self, name: &str) -> Option<&'a Module> {
        self.program.modules.iter().find(|module| module.name == name)
    }

    pub fn behind(&mut self, scope: Scope<'a>, link: &'a Link) -> Option<Scope<'a>> {
        let module = self.module(&link.module)?;
        if link.overrides.is_none() {
            return Some(Scope { module, ..scope });
        }
        let known = self.instances.iter().position(|(at, each)| at.world == scope.world && each.id == link.id);
        let index = known.unwrap_or_else(|| {
            self.instances.push((scope, link));
            self.instances.len() - 1
        });
        Some(Scope { world: World(index + 1), module })
    }

    /// Each definition that `name` can mean within a module, with the scope of its body.
    pub fn find(&mut self, scope: Scope<'a>, name: &str) -> Vec<(Scope<'a>, &'a Definition)> {
        // A module sees what it exports too.
        let mut found = self.offered(scope, name);
        for link in &scope.module.imports {
            found.extend(self.imported(scope, link, through(link, name)));
        }
        found
    }

    fn imported(&mut self, scope: Scope<'a>, link: &'a Link, name: Option<&str>) -> Vec<(Scope<'a>, &'a Definition)> {
        let Some((name, inner)) = name.and_then(|name| Some((name, self.behind(scope, link)?))) else {
            return Vec::new();
        };
        self.offered(inner, name)
    }

    /// What a module defines or exports as `name`.
    fn offered(&mut self, inner: Scope<'a>, name: &str) -> Vec<(Scope<'a>, &'a Definition)> {
        let mut found = own(inner, name);
        for export in &inner.module.exports {
            let is_aliased = |import: &&Link| import.alias.as_ref() == Some(&export.module);
            let is_named = |import: &&Link| import.module == export.module;
            let imports = || inner.module.imports.iter();
            let plain = || imports().filter(is_named).find(|import| import.alias.is_none());
            if let Some(import) = imports().find(is_aliased).or_else(plain).or_else(|| imports().find(is_named)) {
                found.extend(self.imported(inner, import, through(export, name)));
            }
        }
        found
    }

    /// The expression that an instance gives a constant, and the scope of that.
    pub fn value_of(&self, world: World, constant: Id) -> Option<(Scope<'a>, Node)> {
        let (scope, link) = self.instances[world.0.checked_sub(1)?];
        link.overrides.iter().flatten().find(|(id, _)| *id == constant).map(|(_, value)| (scope, *value))
    }

    /// Where the instance is declared.
    pub fn around(&self, world: World) -> Option<Scope<'a>> {
        Some(self.instances[world.0.checked_sub(1)?].0)
    }

    /// With the qualifiers of its instances, as in `Left::count`.
    pub fn qualified(&self, world: World, name: &str) -> String {
        let Some(index) = world.0.checked_sub(1) else { return name.to_owned() };
        let (scope, link) = self.instances[index];
        let inner = link.alias.as_ref().map_or_else(|| name.to_owned(), |alias| format!("{alias}::{name}"));
        self.qualified(scope.world, &inner)
    }
}

fn own<'a>(scope: Scope<'a>, name: &str) -> Vec<(Scope<'a>, &'a Definition)> {
    scope.module.definitions.iter().filter(|each| each.name == name).map(|each| (scope, each)).collect()
}
