//! The names that a premise is about, found among a program's declarations.

use super::program::{Field, Program, Syntax, among};
use crate::Task;
use crate::premise::{Premise, Rule};
use link_table::Language;

pub struct Subject<'a> {
    pub premise: &'a Premise,
    pub rule: Rule,
    /// The type whose methods reach the storage through their receiver.
    pub owner: &'a str,
    /// The field that is the gate or the guard. It is empty for Java's `this`.
    pub storage: &'a str,
    /// The function that the premise is bound to, or else the field.
    pub function: Option<Syntax<'a>>,
    pub field: Option<Field<'a>>,
    /// Whether Java takes the guard with `synchronized`.
    pub is_monitor: bool,
}

fn last_name(written: &str) -> &str {
    written.rsplit(['.', ':']).next().unwrap_or(written)
}

impl<'a> Subject<'a> {
    pub fn find(program: &Program<'a>, task: &'a Task<'a>) -> Result<Self, String> {
        let (premise, member) = (&task.premise, &task.source.member);
        let rule = premise.rule().ok_or("this kind is only for C#")?;
        let is_linked =
            |each: Syntax<'_>| each.file.path == member.location.path && each.node.byte_range() == member.bytes;
        if rule == Rule::GuardedField {
            let linked = |field: &&Field<'_>| is_linked(field.declaration) && field.name == task.source.name;
            let field = program.fields.iter().find(linked).ok_or("the link selects no named field of a type")?;
            return Self::of_field(program, premise, *field);
        }
        let function = program.functions.iter().copied().find(|function| is_linked(*function));
        let owner = function.ok_or("the link selects no function with a body")?.owner();
        let storage = last_name(&premise.storage);
        if !program.declares(owner, storage) {
            return Err(format!("`storage` is `{storage}`, which is no field of the type that has this function"));
        }
        Ok(Self { premise, rule, owner, storage, function, field: None, is_monitor: false })
    }

    fn of_field(program: &Program<'a>, premise: &'a Premise, field: Field<'a>) -> Result<Self, String> {
        let (rule, owner, guard) = (Rule::GuardedField, field.owner, &premise.guard);
        let mut subject =
            Self { premise, rule, owner, storage: "", function: None, field: Some(field), is_monitor: true };
        if field.declaration.has_modifier("static") || owner.is_empty() {
            return Err("a static field, or one of a type without a name, is outside the rule".to_owned());
        }
        if premise
            .requires_guard
            .iter()
            .flat_map(|name| program.functions_named(name))
            .any(|each| each.has_modifier("async"))
        {
            return Err("a function in `requires_guard` must not be async".to_owned());
        }
        if let Some(name) = premise.requires_guard.iter().find(|name| program.functions_named(name).next().is_none()) {
            return Err(format!("`requires_guard` has `{name}`, and no function has that name"));
        }
        if program.language == Language::Java && guard == "this" {
            return Ok(subject);
        }
        let wraps = |each: &Field<'_>| {
            let inner = each.declaration.get("type").and_then(|all| all.get("type_arguments")?.first());
            program.language == Language::Rust && inner.is_some_and(|inner| inner.base_type() == owner)
        };
        let fits = |each: &&Field<'_>| each.name == last_name(guard) && (each.owner == owner || wraps(each));
        let found: Vec<_> = program.fields.iter().filter(fits).collect();
        let ([lock], ..2) = (&found[..], guard.matches('.').count()) else {
            return Err(format!("the guard `{guard}` is not one field beside `{}`, or a mutex around it", field.name));
        };
        let declaration = lock.declaration;
        let written = declaration.text_of("type");
        let base = declaration.get("type").map_or("", Syntax::base_type);
        let is_look_alike = |base| {
            program.fields.iter().any(|each| each.owner == base)
                || program.functions.iter().any(|each| each.owner() == base)
        };
        (subject.owner, subject.storage) = (lock.owner, lock.name);
        subject.is_monitor = program.language == Language::Java && !among(base, "Lock ReentrantLock");
        let (is_lock, wanted) = match program.language {
            Language::Go => (among(written, "sync.Mutex sync.RWMutex"), "a sync.Mutex or sync.RWMutex"),
            Language::Rust => (base == "Mutex" && !is_look_alike(base), "std's Mutex"),
            _ => (
                declaration.has_modifier("final") && (subject.is_monitor || !is_look_alike(base)),
                "final, and a monitor or the JDK's lock",
            ),
        };
        if is_lock { Ok(subject) } else { Err(format!("the guard `{guard}` must be {wanted}")) }
    }

    pub fn gate(&self) -> &'a str {
        last_name(&self.premise.gate)
    }

    pub fn effect(&self) -> &'a str {
        last_name(&self.premise.effect)
    }

    /// The effect, as a path from the receiver or from the file's scope.
    pub fn effect_path(&self) -> Vec<&'a str> {
        let names = self.premise.effect.split(['.', ':']).filter(|name| !name.is_empty());
        names.skip_while(|name| among(name, "self this Self")).collect()
    }

    pub fn requires_guard(&self, name: &str) -> bool {
        self.premise.requires_guard.iter().any(|each| each == name)
    }
}
