//! Lets a target's attributes hold any TLA+ expression, by defining each at the end of the root module.

use crate::jvm::Jvm;
use crate::sany::{self, Parsed};
use anyhow::Result;
use diagnostics::Diagnostic;
use diagnostics::text::shortened;
use std::collections::BTreeSet;
use tla_model::model::{Extent, Source};
use tla_model::source_map::SourceMap;

/// An expression may use these even if the model does not extend their module.
const STANDARD_OPERATORS: [(&str, &str); 4] = [
    ("Integers", "Int Nat + - -. * ^ % .. < > \\leq \\geq \\div"),
    ("Sequences", "Seq Len Append Head Tail SubSeq SelectSeq \\o"),
    ("FiniteSets", "Cardinality IsFiniteSet"),
    ("TLC", ":> @@ Permutations SortSeq ToString TLCGet"),
];

struct Expression {
    attribute: &'static str,
    text: String,
}

#[derive(Default)]
pub struct Expressions {
    /// How many definitions of such a name the module may have already.
    earlier: usize,
    defined: Vec<Expression>,
    instances: BTreeSet<&'static str>,
    /// The names that the expressions use as model values. The cfg must assign each to itself.
    pub model_values: BTreeSet<String>,
}

fn definition_name(index: usize) -> String {
    format!("FormalAttribute{}", index + 1)
}

impl Expressions {
    /// For a module that has been prepared, and so may have expressions of its own.
    pub fn after_those_of(root: &Source) -> Self {
        Self { earlier: root.additions.len(), ..Self::default() }
    }

    /// Returns the name of a new definition of `text`.
    pub fn define(&mut self, attribute: &'static str, text: &str) -> String {
        self.defined.push(Expression { attribute, text: text.to_owned() });
        definition_name(self.earlier + self.defined.len() - 1)
    }

    pub fn is_empty(&self) -> bool {
        self.defined.is_empty()
    }

    /// Adds the definitions to `sources[root]`, and parses it.
    ///
    /// Only SANY knows which names in an expression are free. A free name in `constants` is a model value. Elsewhere it
    /// must be one of `known_values`, so that a misspelt name is an error.
    pub fn add_to(
        &mut self,
        jvm: &Jvm,
        sources: &mut [Source],
        root: usize,
        known_values: &BTreeSet<String>,
    ) -> Result<Result<Parsed, Vec<Diagnostic>>> {
        if let Err(error) = self.defined.iter().try_for_each(Expression::check_is_self_contained) {
            return Ok(Err(vec![error]));
        }
        let original = sources[root].clone();
        loop {
            sources[root] = self.appended_to(&original);
            jvm.write_sources(&sources[root..=root])?;
            let parsed = sany::parse(jvm, &[&original.module])?;
            let mut has_learned = false;
            for error in &parsed.errors {
                let (Some(symbol), Some(span)) = (error.unknown_symbol(), &error.span) else { continue };
                let is_constant = |each: &Extent| each.contains(span.line) && each.name.starts_with("`constants");
                if let Some((module, _)) =
                    STANDARD_OPERATORS.iter().find(|(_, all)| all.split(' ').any(|op| op == symbol))
                {
                    has_learned |= self.instances.insert(module);
                } else if tla_syntax::is_identifier(symbol)
                    && (known_values.contains(symbol) || sources[root].additions.iter().any(is_constant))
                {
                    has_learned |= self.model_values.insert(symbol.to_owned());
                }
            }
            if parsed.errors.is_empty() {
                return Ok(Ok(parsed));
            } else if !has_learned {
                return Ok(Err(parsed.error_diagnostics(SourceMap::exact(sources))));
            }
        }
    }

    fn appended_to(&self, original: &Source) -> Source {
        let (body, end) = original.code.split_at(tla_syntax::module::end_of_first_module(&original.code));
        let mut source = Source { code: format!("{}\n", body.trim_end()), ..original.clone() };
        let mut append = |name: String, text: String| {
            let first = source.code.lines().count() as u32 + 1;
            source.additions.push(Extent { name, lines: (first, first + text.lines().count() as u32 - 1) });
            source.code += &text;
        };
        for module in &self.instances {
            append(format!("module {module}, which an attribute needs"), format!("LOCAL INSTANCE {module}\n"));
        }
        for value in &self.model_values {
            append(format!("model value {value}"), format!("CONSTANT {value}\n"));
        }
        for (index, expression) in self.defined.iter().enumerate() {
            // On lines of its own, so that an aligned list in it keeps its columns.
            append(
                expression.describe(),
                format!("{} == (\n{}\n)\n", definition_name(self.earlier + index), expression.text),
            );
        }
        source.code += end;
        source
    }
}

impl Expression {
    fn describe(&self) -> String {
        format!("`{}` entry {:?}", self.attribute, shortened(&self.text, 80))
    }

    /// Text that closes our parenthesis, or opens a comment, could change the definitions around it.
    fn check_is_self_contained(&self) -> Result<(), Diagnostic> {
        tla_syntax::module::check_expression(&self.text)
            .map_err(|error| Diagnostic::error(format!("{}: {}", self.describe(), error.message)))
    }
}
