//! Bindings from text to verdict, with the real grammars. e2e/tests/test_bindings.py adds SANY, Roslyn and Bazel.

mod braces;
mod formatting;
mod pairing;
mod repairs;
mod selectors;
mod unparsed;
mod writes;

use link_resolver::Binding;
use link_resolver::model::Action;
use link_resolver::request::Settings;
use link_resolver::tla::{self, Declaration, Outline};
use link_table::{EndpointKind, Language, LinkTable};
use serde_json::Value;
use source_index::{SourceSet, Sources};
use source_syntax::Indexer;
use verdicts::finding::Finding;
use verdicts::policy::{Terms, judge};
use verdicts::result::CheckResult;

/// Each file's path and text.
type Files<'a> = &'a [(&'a str, &'a str)];

fn index(files: Files<'_>) -> [SourceSet; 1] {
    let (mut set, mut indexer) = (SourceSet::new(Vec::new(), Vec::new()), Indexer::new(&["GUARDED_BY".to_owned()]));
    for (path, text) in files {
        match indexer.index(Language::of_path(path).unwrap(), path, (*text).to_owned()) {
            Ok(file) => set.files.push(file),
            Err(error) => set.errors.push(error),
        }
    }
    [serde_json::from_str(&serde_json::to_string(&set).unwrap()).unwrap()]
}

/// A model with one annotation on each endpoint. `x` is a variable, and `A(a, b)` an action.
struct Fixture {
    outline: Outline,
    text: String,
    settings: Settings,
}

impl Fixture {
    fn new(annotated: &[(&str, Value)]) -> Self {
        let (mut outline, mut text) = (Outline { path: "M.tla".to_owned(), ..Outline::default() }, String::new());
        for ((head, annotation), index) in annotated.iter().zip(1..) {
            let name = head.split('(').next().unwrap().to_owned();
            let is_action = name.starts_with(char::is_uppercase);
            let comment = if annotation.is_null() { String::new() } else { format!("(* @link {annotation} *)") };
            text += &format!("{comment}\n{head}\n");
            if is_action {
                outline.actions.insert(name.clone(), Action { choices: Vec::new(), has_own_steps: true });
            }
            let kind = if is_action { EndpointKind::Action } else { EndpointKind::Variable };
            let (arity, line) = (head.matches([',', '(']).count(), 2 * index);
            outline.declarations.push(Declaration {
                name,
                kind,
                arity,
                parameters: head.split(['(', ',', ')']).skip(1).take(arity).map(|it| it.trim().to_owned()).collect(),
                line,
                column: 1,
                last_line: line,
                sha256: String::new(),
            });
        }
        let next = Action { choices: outline.actions.keys().cloned().collect(), has_own_steps: false };
        outline.actions.insert("Next".to_owned(), next);
        Self { outline, text, settings: Settings { label: "//:links".to_owned(), ..Settings::default() } }
    }

    fn with<T>(&self, files: Files<'_>, read: impl FnOnce(&Binding<'_>) -> T) -> T {
        let (sets, model) = (index(files), tla::read(&self.outline, "M.tla", self.text.clone()));
        read(&Binding::resolve(&self.settings, &model, &Sources::new(&sets), &sets[0].errors))
    }

    fn resolve(&self, files: Files<'_>) -> LinkTable {
        self.with(files, |binding| binding.tables().0)
    }

    /// As the binding's test would find it.
    fn result(&self, files: Files<'_>) -> CheckResult {
        let mut finding = Finding::default();
        self.resolve(files).report(&mut finding);
        judge(
            &Terms { accept: self.settings.accept.clone(), ..Terms::new("//:links_test", "tla_binding", "pass") },
            finding,
        )
    }

    /// Each as `kind id`.
    fn problems(&self, files: Files<'_>) -> Vec<String> {
        let problems = self.resolve(files).problems.into_iter();
        problems.map(|each| format!("{} {}", each.kind.name(), each.id.unwrap_or_default()).trim().to_owned()).collect()
    }
}

fn bind(id: &str, source: Value) -> Value {
    serde_json::json!({"bind": [{"id": id, "source": source}]})
}
