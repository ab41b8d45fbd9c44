//! One file for each language.

mod cpp;
mod go;
mod java;
mod python;
mod rust;
mod typescript;

use crate::grammar::Grammar;
use source_places::Language;

#[cfg(test)]
pub static ALL: [&Grammar; 7] = [
    &cpp::GRAMMAR,
    &go::GRAMMAR,
    &java::GRAMMAR,
    &python::GRAMMAR,
    &rust::GRAMMAR,
    &typescript::GRAMMAR,
    &typescript::TSX,
];

pub fn grammar(language: Language, path: &str) -> Option<&'static Grammar> {
    Some(match language {
        Language::Cpp => &cpp::GRAMMAR,
        Language::Go => &go::GRAMMAR,
        Language::Java => &java::GRAMMAR,
        Language::Python => &python::GRAMMAR,
        Language::Rust => &rust::GRAMMAR,
        Language::Typescript if path.ends_with(".tsx") => &typescript::TSX,
        Language::Typescript => &typescript::GRAMMAR,
        Language::Csharp => return None,
    })
}
