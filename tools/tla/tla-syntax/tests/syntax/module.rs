use crate::{NOISE, seeded};
use proptest::prelude::*;
use tla_syntax::module::{check_expression, end_of_first_module, scan, without_empty_lines};

#[derive(Clone, Debug)]
enum Piece {
    Code(String),
    /// Space or comment.
    Gap(String),
}

fn block_comment() -> impl Strategy<Value = String> {
    let prose = r#"(====|---- MODULE X|\\\* |[a-z"é𝔸 \t\n]){0,6}"#;
    prose.prop_map(|text| format!("(*{text}*)")).prop_recursive(3, 8, 3, move |inner| {
        (prose, prop::collection::vec(inner, 0..3)).prop_map(|(text, inner)| format!("(*{text}{}*)", inner.concat()))
    })
}

fn gap() -> impl Strategy<Value = Piece> {
    prop_oneof!["[ \t\n]{1,4}", block_comment(), r#"\\\*(\(\*|\*\)|====|[a-z"é \t]){0,6}\n"#].prop_map(Piece::Gap)
}

fn code() -> impl Strategy<Value = Piece> {
    let operators = prop::sample::select(vec!["/\\", "\\/", "//", "/\\*", "==", "\\in", "*", "(x)", "----", "<<"]);
    let string = r#""(\(\*|\*\)|\\\\\*|\\"|====|[a-zé]){0,4}""#;
    prop_oneof!["[a-z][a-z0-9_]{0,3}", operators.prop_map(str::to_owned), string].prop_map(Piece::Code)
}

/// One to three modules with prose around them, and a nested module in each.
fn file() -> impl Strategy<Value = Vec<Piece>> {
    let body =
        || prop::collection::vec((gap(), code()), 0..8).prop_map(|pairs| pairs.into_iter().flat_map(<[_; 2]>::from));
    let module = (r#"(\(\*|--- |[a-z" \t\n]){0,6}"#, body(), body(), gap()).prop_map(|(prose, outer, inner, last)| {
        let code = |text: &str| {
            text.split(' ').flat_map(|word| [Piece::Gap(" ".into()), Piece::Code(word.into())]).collect::<Vec<_>>()
        };
        let start = [vec![Piece::Gap(prose)], code("---- MODULE M ----")].concat();
        let nested = [code("---- MODULE Inner ----"), inner.collect(), code("====")].concat();
        [start, outer.collect(), nested, vec![last], code("====")].concat()
    });
    prop::collection::vec(module, 1..4).prop_map(|modules| modules.concat())
}

fn text_of(pieces: &[Piece]) -> String {
    pieces.iter().map(|(Piece::Code(text) | Piece::Gap(text))| &**text).collect()
}

/// The line and column, as SANY counts them, of each visible character of code.
fn layout(pieces: &[Piece]) -> Vec<(usize, usize, char)> {
    let (mut line, mut column, mut characters) = (1, 0, Vec::new());
    for piece in pieces {
        let (Piece::Code(text) | Piece::Gap(text)) = piece;
        for character in text.chars() {
            match character {
                '\n' => (line, column) = (line + 1, 0),
                '\t' => column += 8 - column % 8,
                _ => column += character.len_utf16(),
            }
            if matches!(piece, Piece::Code(_)) && !character.is_whitespace() {
                characters.push((line, column, character));
            }
        }
    }
    characters
}

fn code_of(pieces: &[Piece]) -> String {
    scan(&text_of(pieces)).unwrap().code
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn exactly_the_code_is_kept_in_its_place(pieces in file()) {
        prop_assert_eq!(layout(&[Piece::Code(code_of(&pieces))]), layout(&pieces));
    }

    #[test]
    fn removing_comments_twice_changes_nothing_more(pieces in file()) {
        let code = code_of(&pieces);
        prop_assert_eq!(&scan(&code).unwrap().code, &code);
    }

    #[test]
    fn any_edit_of_code_shows(pieces in file(), index: prop::sample::Index) {
        let mut edited = pieces.clone();
        let is_word = |piece: &&mut Piece| matches!(piece, Piece::Code(text) if text.starts_with(char::is_lowercase));
        let mut words: Vec<_> = edited.iter_mut().filter(is_word).collect();
        prop_assume!(!words.is_empty());
        if let Piece::Code(word) = index.get_mut(&mut words) {
            word.push('z');
        }
        prop_assert_ne!(without_empty_lines(&code_of(&edited)).0, without_empty_lines(&code_of(&pieces)).0);
    }

    #[test]
    fn without_layout_comment_lines_do_not_show(pieces in file(), comment in block_comment()) {
        let code = code_of(&pieces);
        let commented = scan(&code.replace('\n', &format!("\n{}\n", comment.replace("MODULE", "")))).unwrap().code;
        prop_assert_eq!(without_empty_lines(&commented).0, without_empty_lines(&code).0);
    }

    #[test]
    fn no_text_panics(text in NOISE) {
        let _ = (scan(&text), check_expression(&text), tla_syntax::pluscal::find(&text), tla_syntax::pluscal::labels(&text, 1..9));
        if let Ok(module) = scan(&format!("---- MODULE M ----{text}\n====")) {
            prop_assert!(module.code[end_of_first_module(&module.code)..].starts_with("===="));
        }
    }
}

#[test]
fn imports_come_from_code_alone() {
    let text = "EXTENDS Prose\n---- MODULE M ----\nEXTENDS A, (* B, *) C\nI == INSTANCE D WITH x <- \"INSTANCE E\", y <- F\n\
                ---- MODULE Inner ----\nEXTENDS A, G\n====\nLOCAL INSTANCE Inner\n====\nINSTANCE H";
    let module = scan(text).unwrap();
    let imports: Vec<_> =
        module.imports.iter().map(|each| (&*each.text, each.position.line, each.position.column)).collect();
    assert_eq!(imports, [("A", 3, 9), ("C", 3, 21), ("D", 4, 15), ("G", 6, 12)]);
}

#[test]
fn errors_give_the_place_and_the_cause() {
    for (text, expected) in [
        ("A == 1", "M.tla:1:1: there is no line like"),
        ("\n---- MODULE M ----\nA == 1", "M.tla:2:1: this module never ends"),
        ("---- MODULE ----\n====", "M.tla:1:13: MODULE needs a name"),
        ("---- MODULE M ----\nA == \"a\n====", "M.tla:2:6: this string does not end"),
        ("---- MODULE M ----\nA == \"\\q\"\n====", "M.tla:2:6: this string has an escape"),
        ("---- MODULE M ----\nA == \"\u{fffd}\"\n====", "M.tla:2:6: this is not valid UTF-8"),
    ] {
        let error = scan(text).unwrap_err().in_file("M.tla").to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}
