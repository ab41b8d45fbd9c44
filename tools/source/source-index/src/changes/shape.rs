//! What a field's declared type says about the ways in which it can change.

use super::library::{self, CELLS, lists};
use crate::tree::Flow;
use crate::{DeclarationKind, Language, Sources, Symbol, Syntax, tokens};

#[derive(Default)]
pub struct Shape<'a> {
    /// Those of its type. In Rust, also those of the types that it holds.
    pub words: Vec<&'a str>,
    /// After how many elements of elements a value is plain. None if that is not known.
    layers: Option<u8>,
    /// How many of Rust's cells it nests.
    pub cells: u8,
    pub has_collection: bool,
    /// It has a type that neither the library nor the sources declare.
    pub has_foreign_type: bool,
    /// Whether a copy of the field, or of a part of it, can still change it.
    is_shared: bool,
    shares_parts: bool,
}

/// The words of a type or of a first value, without their qualifiers. `?` is a value whose type is not known.
fn type_words(text: &str, language: Language) -> Vec<&str> {
    let value = text.strip_prefix("= ").map(|value| value.trim_start_matches("new "));
    let text = value.unwrap_or(text).trim_start_matches([':', ' ']);
    let is_literal = text.starts_with(|first: char| first.is_ascii_digit() || "-\"'`".contains(first));
    if is_literal || matches!(text, "true" | "false" | "True" | "False") {
        return vec![library::of(language).plain.split(' ').next().unwrap_or_default()];
    }
    let text = match value {
        Some(_) if text.starts_with("errors.New(") => return vec!["error"],
        Some(_) if language == Language::Go => {
            text.trim_start_matches("make(").split(['{', ',']).next().unwrap_or(text)
        }
        Some(_) if text.starts_with(['[', '{']) => return vec!["[", "?"],
        Some(_) if !text.contains('(') && !text.starts_with(char::is_uppercase) || text == "None" => return vec!["?"],
        Some(_) if text.starts_with("defaultdict(int") => return vec!["defaultdict", "int"],
        Some(_) if !text.contains('(') => text.split('.').next().unwrap_or(text),
        Some(_) => text.split('(').next().unwrap_or(text),
        None => text,
    };
    let words = tokens::words(text);
    let is_noise = |at: usize| {
        let is_qualifier = words[at + 1..].starts_with(&["."]) || words[at + 1..].starts_with(&[":", ":"]);
        let is_mark = !words[at].starts_with(char::is_alphabetic) && !matches!(words[at], "*" | "&" | "[");
        let is_generic = words[at] == "[" && at > 0 && (language == Language::Python || words[at - 1] == "map");
        is_qualifier
            || is_mark
            || is_generic
            || matches!(words[at], "const" | "static")
            || words[..at].ends_with(&["'"])
    };
    (0..words.len()).filter(|at| !is_noise(*at)).map(|at| words[at]).collect()
}

/// An enumeration, or another name for a plain type.
fn is_plain_type(declared: Syntax<'_>) -> bool {
    let kind = declared.kind();
    let Some(body) = declared.children().filter(|each| each.text() != ";").last() else { return false };
    let mut heading = declared.tokens().take_while(|token| token.index < body.index).map(Syntax::text);
    let is_plain = |token: Syntax<'_>| {
        lists(library::of(token.file.language).plain, token.text()) || token.text().starts_with(['"', '\'', '|'])
    };
    match declared.file.language {
        Language::Rust => kind == "type_item" && body.tokens().all(is_plain),
        Language::Csharp => kind == "EnumDeclaration",
        _ if kind.starts_with("type_") && body.tokens().all(is_plain) => true,
        Language::Python => heading.any(|word| word == "enum" || word.ends_with("Enum")),
        _ => heading.any(|word| word == "enum"),
    }
}

/// Whether code computes with it or sets it as one does with a number, a Boolean or a string.
fn is_used_as_plain(place: Syntax<'_>) -> bool {
    let is_plain = |each: Syntax<'_>| lists("integer float number string true false", each.kind());
    place.parent().is_some_and(|parent| {
        let is_operation = lists("*assignment *assignment_expression *_operator binary_expression", parent.kind());
        let is_search =
            parent.children().any(|each| matches!(each.text(), "in" | "not in" | "*" | "%" | "or" | "??" | "||"));
        let is_ordered = parent.children().any(|each| matches!(each.text(), "++" | "--" | "/" | "//"));
        is_ordered || (is_operation && !is_search && place.flow() != Flow::Same && parent.children().any(is_plain))
    })
}

impl<'a> Shape<'a> {
    /// `places` are where the code uses the field.
    pub fn of(sources: &Sources<'a>, field: Symbol<'a>, mut places: impl Iterator<Item = Syntax<'a>>) -> Self {
        let (language, library) = (field.file.language, library::of(field.file.language));
        let text = field.declaration.value_type.as_deref().unwrap_or("= None");
        let mut shape = Self { words: type_words(text, language), ..Self::default() };
        let (mut layers, mut has_plain, mut has_object, mut at) = (0_u8, false, false, 0);
        let own_count = shape.words.len();
        while let Some(&word) = shape.words.get(at) {
            at += 1;
            let is_type = |each: &&Symbol<'_>| each.kind() == DeclarationKind::Type && each.file.language == language;
            let declared = sources.named(word).iter().find(is_type).map(|each| each.syntax());
            let is_counter = lists(library.counters, word);
            match declared {
                Some(declared) if is_plain_type(declared) => has_plain = true,
                Some(_) if language != Language::Rust => has_object = true,
                Some(declared) => {
                    has_object = true;
                    let held = declared.tokens().map(Syntax::text);
                    for word in held.filter(|word| word.starts_with(char::is_uppercase)) {
                        let is_new = !shape.words.contains(&word);
                        shape.words.extend(is_new.then_some(word));
                    }
                }
                None if language == Language::Rust && lists(CELLS, word) => shape.cells = shape.cells.saturating_add(1),
                None if language == Language::Rust && lists("Arc Rc Weak Box Self mut &", word) => {}
                None if lists(library.plain, word) => has_plain = true,
                None if is_counter || lists(library.containers, word) || matches!(word, "[" | "*" | "&") => {
                    (layers, has_plain) = (layers.saturating_add(1), has_plain || is_counter);
                    shape.has_collection |= at <= own_count;
                }
                None => (has_object, shape.has_foreign_type) = (true, true),
            }
        }
        let is_untyped =
            text.starts_with('=') && layers == 0 && matches!(language, Language::Python | Language::Typescript);
        shape.layers = match is_untyped && places.any(is_used_as_plain) {
            true => Some(0),
            false => Some(layers).filter(|_| (has_plain || shape.cells > 0) && !has_object),
        };
        let is_pointer = |word: &&str| matches!(*word, "*" | "span") || word.ends_with("_ptr");
        let first = shape.words.first().copied().unwrap_or_default();
        (shape.is_shared, shape.shares_parts) = match language {
            Language::Rust => (shape.words.contains(&"mut"), false),
            Language::Cpp => (text.ends_with('*') || is_pointer(&first), shape.words.iter().any(is_pointer)),
            Language::Go => {
                let is_struct =
                    sources.named(first).iter().any(|each| each.syntax().tokens().any(|it| it.text() == "struct"));
                (!is_struct && !lists(library.counters, first), true)
            }
            _ => (true, true),
        };
        shape.is_shared &= !(language == Language::Go && text.starts_with('[') && !text.starts_with("[]"));
        shape
    }

    /// Whether a copy of a value that lies `depth` elements or guards deep can change the field.
    pub fn is_reference_at(&self, depth: u8) -> bool {
        let is_shared = if depth == 0 { self.is_shared } else { self.shares_parts };
        depth < self.cells || (is_shared && (self.layers.is_none_or(|layers| depth < layers) || self.has("mut")))
    }

    /// Whether each type in it is the library's.
    pub fn is_known(&self) -> bool {
        self.layers.is_some()
    }

    /// Whether it is one plain value, perhaps in a cell.
    pub fn is_scalar(&self) -> bool {
        self.layers == Some(0)
    }

    pub fn has(&self, word: &str) -> bool {
        self.words.contains(&word)
    }
}
