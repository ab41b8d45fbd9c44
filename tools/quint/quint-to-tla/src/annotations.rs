//! Quint's types as Apalache's annotations.

use model_values::quint::{Row, Type};

/// None if Apalache has no such type, and must infer one.
pub fn annotation(of_type: &Type) -> Option<String> {
    Writer::default().of(of_type)
}

#[derive(Default)]
struct Writer<'a> {
    variables: Vec<&'a str>,
}

impl<'a> Writer<'a> {
    fn variable(&mut self, name: &'a str) -> String {
        let index = self.variables.iter().position(|known| *known == name).unwrap_or_else(|| {
            self.variables.push(name);
            self.variables.len() - 1
        });
        ('a'..='z').nth(index).map_or_else(|| format!("a{index}"), String::from)
    }

    fn row(&mut self, row: &'a Row, field: fn(&str, String) -> String, separator: &str) -> Option<String> {
        let mut parts: Vec<_> =
            row.fields.iter().map(|(name, of)| Some(field(name, self.of(of)?))).collect::<Option<_>>()?;
        parts.extend(row.rest.as_ref().map(|rest| self.variable(rest)));
        Some(parts.join(separator))
    }

    fn of(&mut self, of_type: &'a Type) -> Option<String> {
        Some(match of_type {
            Type::Bool => "Bool".to_owned(),
            Type::Int => "Int".to_owned(),
            Type::Str | Type::Opaque(_) => "Str".to_owned(),
            Type::Variable(name) => self.variable(name),
            Type::Set(of) => format!("Set({})", self.of(of)?),
            Type::List(of) => format!("Seq({})", self.of(of)?),
            Type::Map(keys, values) => format!("({} -> {})", self.of(keys)?, self.of(values)?),
            Type::Operator(parameters, result) => {
                let parameters: Vec<_> = parameters.iter().map(|each| self.of(each)).collect::<Option<_>>()?;
                format!("(({}) => {})", parameters.join(", "), self.of(result)?)
            }
            Type::Tuple(Row { rest: Some(_), .. }) => return None,
            Type::Tuple(row) if row.fields.is_empty() => "UNIT".to_owned(),
            Type::Tuple(row) => {
                let mut items: Vec<_> = row.fields.iter().collect();
                items.sort_by_key(|(name, _)| name.parse::<usize>().ok());
                let items: Vec<_> = items.into_iter().map(|(_, of)| self.of(of)).collect::<Option<_>>()?;
                format!("<<{}>>", items.join(", "))
            }
            Type::Record(row) => format!("{{ {} }}", self.row(row, |name, of| format!("{name}: {of}"), ", ")?),
            Type::Sum(row) => format!("({})", self.row(row, |tag, of| format!("{tag}({of})"), " | ")?),
        })
    }
}
